package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files that were pasted into a plain text by uuencode, in either of its two encodings (POSIX, uuencode).
 *
 * @param rest the text without them. A block that is damaged or has no end stays in it
 */
@SuppressWarnings("ArrayRecordComponent")
record UuencodedFiles(byte[] rest, List<File> files) {
    private static final Pattern BEGIN = Pattern.compile("begin(-base64)? ++[0-7]{3,6} ++(\\S.*)", Pattern.UNIX_LINES);

    /** Short lines could else unfold into a file many times the size of the mail. */
    private static final int MAX_STRIPPED_BLANKS = 16 << 10;

    private static final CharMatcher UU = CharMatcher.inRange(' ', '`');
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]*+={0,2}");

    @SuppressWarnings("ArrayRecordComponent")
    record File(String name, byte[] bytes) {}

    static UuencodedFiles in(byte[] bytes, String charset) {
        String text = new String(bytes, ISO_8859_1);
        List<File> files = new ArrayList<>();
        var rest = new ByteArrayOutputStream(0);
        int copied = 0;
        for (int at = text.indexOf("begin");
                at >= 0 && files.size() < MimeParserLimits.MAX_PARTS;
                at = text.indexOf("begin", Math.max(at + 1, copied))) {
            if (at > 0 && text.charAt(at - 1) != '\n') {
                continue;
            }
            Matcher begin = BEGIN.matcher(text).region(at, text.length());
            var content = new ByteArrayOutputStream();
            int end = begin.lookingAt() ? decode(text, begin.end() + 1, begin.group(1) != null, content) : -1;
            if (end >= 0) {
                byte[] name = Arrays.copyOfRange(bytes, begin.start(2), begin.end(2));
                files.add(new File(CharsetDecoding.decodeHeader(name, charset), content.toByteArray()));
                rest.write(bytes, copied, at - copied);
                copied = end;
            }
        }
        if (files.isEmpty()) {
            return new UuencodedFiles(bytes, files);
        }
        rest.write(bytes, copied, bytes.length - copied);
        return new UuencodedFiles(rest.toByteArray(), files);
    }

    /** Returns where the block ends, or -1 if it is none. */
    private static int decode(String text, int from, boolean base64, ByteArrayOutputStream content) {
        var lines = new StringBuilder();
        int start = from;
        boolean closed = false;
        while (start < text.length()) {
            int lineEnd = text.indexOf('\n', start);
            int next = lineEnd < 0 ? text.length() : lineEnd + 1;
            String line = text.substring(start, next).stripTrailing();
            if (line.equals(base64 ? "====" : "end")) {
                // The line of no bytes before the end tells a block from prose in capitals.
                if (!base64 && !closed) {
                    return -1;
                }
                content.writeBytes(base64 ? EncodedWordDecoder.base64(lines.toString()) : uudecode(lines));
                return next;
            }
            if (base64 ? !BASE64.matcher(line).matches() : (!UU.matchesAllOf(line) || line.startsWith(" "))) {
                return -1;
            }
            closed = line.isEmpty() || line.equals("`");
            if (base64) {
                lines.append(line);
            } else if (!closed) {
                // Blanks stand for zero bits, and relays strip them from the end of a line.
                int length = 1 + ((((line.charAt(0) - ' ') & 0x3F) + 2) / 3 * 4);
                lines.append(Strings.padEnd(line, length, ' '), 0, length).append('\n');
            }
            if (lines.length() > (next - from) + MAX_STRIPPED_BLANKS) {
                return -1;
            }
            start = next;
        }
        return -1;
    }

    private static byte[] uudecode(CharSequence lines) {
        byte[] block = ("begin 644 file\n" + lines + "`\nend\n").getBytes(ISO_8859_1);
        try {
            return TransferEncoding.uudecode(new ByteArrayInputStream(block)).readAllBytes();
        } catch (IOException e) {
            throw new IllegalStateException("Lines that were checked could not be decoded", e);
        }
    }
}
