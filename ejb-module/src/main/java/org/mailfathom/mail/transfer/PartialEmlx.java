package org.mailfathom.mail.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.binary.Base64InputStream;

/**
 * Puts the attachments back into a {@code Messages/12.partial.emlx}. Apple Mail empties such a part, gives it the header
 * {@code X-Apple-Content-Length}, and keeps its file in {@code Attachments/12/}, under IMAP's number of the part.
 * Old versions keep its encoded bytes in {@code Messages/12.2.emlxpart}. The mail is read line by line, since a
 * MIME library would not write its other bytes back as they were.
 */
final class PartialEmlx {
    private static final String MARK = "x-apple-content-length:";
    private static final String ENCODING = "content-transfer-encoding:";
    private static final int MAX_DEPTH = 32;
    private static final int MAX_PARTS = 2_000;
    private static final int MAX_HEADER_LENGTH = 1 << 20;
    private static final Pattern MULTIPART =
            Pattern.compile("(?is)content-type:\\s*multipart/.*?;\\s*boundary\\s*=\\s*(?:\"([^\"]*)\"|([^\\s;]*)).*");

    private final Path file;
    private final ByteSource stored;
    private final List<ByteSource> pieces = new ArrayList<>();
    private final Deque<String> boundaries = new ArrayDeque<>();
    private long copiedUpTo;
    private int parts;
    private int missing;

    PartialEmlx(Path file, ByteSource stored) {
        this.file = file;
        this.stored = stored;
    }

    ByteSource restore() throws IOException {
        try (InputStream in = stored.openStream()) {
            readPart(new LookaheadLineReader(in), "", true, 0);
        }
        pieces.add(stored.slice(copiedUpTo, Long.MAX_VALUE - copiedUpTo));
        return ByteSource.concat(pieces);
    }

    int missing() {
        return missing;
    }

    /** Reads up to the next boundary of a part around it. {@code prefix} is its number and a dot (RFC 9051 §6.4.5). */
    private void readPart(LookaheadLineReader lines, String prefix, boolean isMessage, int depth) throws IOException {
        long start = lines.position();
        List<String> fields = readFields(lines);
        boolean descends = depth < MAX_DEPTH && ++parts < MAX_PARTS;
        Optional<Matcher> multipart =
                fields.stream().map(MULTIPART::matcher).filter(Matcher::matches).findFirst();
        String number = isMessage ? prefix + "1" : prefix.substring(0, prefix.length() - 1);
        if (descends && multipart.isPresent()) {
            String boundary = "--"
                    + requireNonNullElse(
                            multipart.get().group(1), multipart.get().group(2));
            boundaries.push(boundary);
            skipBody(lines);
            for (int child = 1; lines.peek(0).stripTrailing().equals(boundary); child++) {
                lines.take();
                readPart(lines, prefix + child + ".", false, depth + 1);
            }
            boundaries.pop();
        } else if (descends && has(fields, MARK)) {
            skipBody(lines);
            fill(number, fields, start, lines.position());
        } else if (descends && isAttachedMail(fields)) {
            readPart(lines, number + ".", true, depth + 1);
        }
        skipBody(lines);
    }

    private void fill(String number, List<String> fields, long start, long end) throws IOException {
        String id = String.valueOf(file.getFileName()).replaceFirst("\\..*", "");
        Path encoded = file.resolveSibling(id + "." + number + ".emlxpart");
        Optional<Path> decoded = onlyFileIn(file.resolveSibling("../Attachments")
                .resolve(id)
                .resolve(number)
                .normalize());
        if (decoded.isEmpty() && !Files.isRegularFile(encoded)) {
            missing++;
            return;
        }
        boolean asItIs = decoded.isEmpty() || isAttachedMail(fields);
        ByteSource bytes = MoreFiles.asByteSource(decoded.orElse(encoded));
        String headers = fields.stream()
                        .filter(field -> !is(field, MARK) && (decoded.isEmpty() || !is(field, ENCODING)))
                        .collect(joining())
                + (asItIs ? "\n" : "Content-Transfer-Encoding: base64\n\n");
        pieces.add(stored.slice(copiedUpTo, start - copiedUpTo));
        pieces.add(ByteSource.wrap(headers.getBytes(ISO_8859_1)));
        pieces.add(asItIs ? bytes : inBase64(bytes));
        pieces.add(ByteSource.wrap(new byte[] {'\n'}));
        copiedUpTo = end;
    }

    /** Takes the empty line after them too. Each field has its line ends. */
    private List<String> readFields(LookaheadLineReader lines) throws IOException {
        List<StringBuilder> fields = new ArrayList<>();
        long limit = lines.position() + MAX_HEADER_LENGTH;
        while (!isAtBoundary(lines) && lines.position() < limit) {
            String line = lines.take();
            if (LookaheadLineReader.isBlank(line)) {
                break;
            }
            if (fields.isEmpty() || !(line.startsWith(" ") || line.startsWith("\t"))) {
                fields.add(new StringBuilder());
            }
            fields.getLast().append(line);
        }
        return fields.stream().map(StringBuilder::toString).toList();
    }

    private void skipBody(LookaheadLineReader lines) throws IOException {
        while (!isAtBoundary(lines)) {
            lines.take();
        }
    }

    private boolean isAtBoundary(LookaheadLineReader lines) throws IOException {
        String line = lines.peek(0).stripTrailing();
        // Apple Mail sometimes ends the last boundary with one hyphen.
        return lines.peek(0).isEmpty()
                || (line.startsWith("--")
                        && boundaries.stream()
                                .anyMatch(boundary -> line.startsWith(boundary)
                                        && line.substring(boundary.length()).matches("-{0,2}")));
    }

    private static boolean isAttachedMail(List<String> fields) {
        return fields.stream().anyMatch(field -> field.matches("(?is)content-type:\\s*message/rfc822.*"));
    }

    private static boolean has(List<String> fields, String name) {
        return fields.stream().anyMatch(field -> is(field, name));
    }

    private static boolean is(String field, String name) {
        return field.regionMatches(true, 0, name, 0, name.length());
    }

    /** Its name may differ from the one in the mail, since Apple Mail makes that fit for the disk. */
    private static Optional<Path> onlyFileIn(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return Optional.empty();
        }
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.filter(entry -> Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)
                            && Files.isReadable(entry)
                            && !String.valueOf(entry.getFileName()).matches("\\.DS_Store|\\._.*"))
                    .min(Comparator.naturalOrder());
        }
    }

    private static ByteSource inBase64(ByteSource bytes) {
        return new ByteSource() {
            @Override
            public InputStream openStream() throws IOException {
                return new Base64InputStream(bytes.openStream(), true, 76, new byte[] {'\n'});
            }
        };
    }
}
