package org.mailfathom.mail.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.mailfathom.mail.imap.MailFlags;

/**
 * One mail as Apple Mail stores it: a line with its length, its bytes, and a property list. A {@code .partial.emlx} has
 * its attachments in files of their own, which are put back.
 */
final class EmlxFile {
    private static final Pattern LENGTH_LINE = Pattern.compile("(\\d{1,10}) *\r?\n");
    private static final int MAX_PLIST_BYTES = 1 << 16;

    private static final int READ = 1;
    private static final int DELETED = 1 << 1;
    private static final int ANSWERED = 1 << 2;
    private static final int FLAGGED = 1 << 4;
    private static final int FORWARDED = 1 << 8;

    private final ByteSource mail;
    private final Document plist;
    private final int missingAttachments;

    EmlxFile(Path file) throws IOException {
        ByteSource whole = MoreFiles.asByteSource(file);
        long size = whole.size();
        Matcher length =
                LENGTH_LINE.matcher(whole.slice(0, 32).asCharSource(ISO_8859_1).read());
        if (!length.lookingAt()) {
            throw new IOException("it does not begin with its length");
        }
        // The stated length is wrong once a program has changed the line ends, so the list is looked for from the end.
        long tailAt = Math.max(length.end(), size - MAX_PLIST_BYTES);
        String tail =
                whole.slice(tailAt, MAX_PLIST_BYTES).asCharSource(ISO_8859_1).read();
        int listAt = tail.lastIndexOf("<?xml");
        boolean hasList = listAt >= 0
                && tail.indexOf("<plist", listAt) > 0
                && tail.strip().endsWith("</plist>");
        long statedEnd = length.end() + Long.parseLong(length.group(1));
        long end = hasList ? tailAt + listAt : size;
        plist = Jsoup.parse(hasList ? tail.substring(listAt) : "", Parser.xmlParser());
        ByteSource stored = whole.slice(
                length.end(), (end - statedEnd == 1 || (!hasList && statedEnd < end) ? statedEnd : end) - length.end());
        var partial = new PartialEmlx(file, stored);
        mail = String.valueOf(file.getFileName()).contains(".partial.") ? partial.restore() : stored;
        missingAttachments = partial.missing();
    }

    static boolean beginsWith(LookaheadLineReader lines) throws IOException {
        return LENGTH_LINE.matcher(lines.peek(0)).matches()
                && (MboxSyntax.isHeader(lines.peek(1)) || MboxSyntax.isSeparator(lines, 1));
    }

    ByteSource mail() {
        return mail;
    }

    /** How many attachments Apple Mail never downloaded. */
    int missingAttachments() {
        return missingAttachments;
    }

    boolean isDeleted() {
        return has(DELETED);
    }

    /** Mail with no flags counts as read, as an .eml does. */
    MailFlags flags() {
        return MailSourceFile.flagsOf(
                has(READ) || number("flags").isEmpty(),
                has(FLAGGED),
                (has(ANSWERED) ? MailSourceFile.ANSWERED : "") + " "
                        + (has(FORWARDED) ? MailSourceFile.FORWARDED : ""));
    }

    Optional<Instant> receivedAt() {
        return number("date-received")
                .filter(seconds -> seconds > 0 && seconds < 1L << 33)
                .map(Instant::ofEpochSecond);
    }

    private boolean has(int flag) {
        return (number("flags").orElse(0L) & flag) != 0;
    }

    private Optional<Long> number(String key) {
        return plist.select("plist > dict > key").stream()
                .filter(element -> element.text().equals(key))
                .findFirst()
                .map(Element::nextElementSibling)
                .map(value -> Longs.tryParse(value.text().replaceFirst("\\..*", "")));
    }
}
