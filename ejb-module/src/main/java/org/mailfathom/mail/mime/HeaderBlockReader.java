package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.apache.james.mime4j.MimeException;
import org.apache.james.mime4j.io.BufferedLineReaderInputStream;
import org.apache.james.mime4j.io.LineReaderInputStream;
import org.apache.james.mime4j.stream.RawFieldParser;
import org.apache.james.mime4j.util.ByteArrayBuffer;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Texts;

/**
 * Reads the header fields at the start of a stream. Lines that are no field are passed over, and what is beyond the limits is
 * dropped. Mime4j's token stream would give up there, and takes several times as long, since it also interprets the fields.
 */
final class HeaderBlockReader {
    private final LineReaderInputStream lines;
    private final int maxBytes;
    private final List<MimeHeaders.Field> fields = new ArrayList<>();
    private final ByteArrayBuffer field = new ByteArrayBuffer(512);
    private long bytes;
    private boolean complete = true;

    /** {@code maxBytes} limits all fields together. A line of that length is damage. */
    HeaderBlockReader(InputStream raw, int maxBytes) {
        this.lines = new BufferedLineReaderInputStream(raw, 2048, maxBytes);
        this.maxBytes = maxBytes;
    }

    MimeEntity read(Consumer<ParseLimitation> limitations) {
        InputStream body = InputStream.nullInputStream();
        try {
            readFields();
            body = new FailureTolerantInputStream(lines, e -> limitations.accept(ParseLimitation.DAMAGED));
        } catch (IOException | RuntimeException e) {
            limitations.accept(ParseLimitation.DAMAGED);
            complete = false;
        }
        if (!complete) {
            limitations.accept(ParseLimitation.HEADERS_TOO_LONG);
        }
        return new MimeEntity(new MimeHeaders(List.copyOf(fields), complete), body);
    }

    private void readFields() throws IOException {
        int maxFieldBytes = Math.min(maxBytes, MimeParserLimits.MAX_HEADER_BYTES);
        var line = new ByteArrayBuffer(256);
        while (lines.readLine(line) >= 0 && lengthWithoutLineEnd(line) > 0) {
            if (line.byteAt(0) != ' ' && line.byteAt(0) != '\t') {
                endField();
            }
            int length = Math.min(line.length(), maxFieldBytes - field.length());
            complete &= length == line.length();
            field.append(line.buffer(), 0, length);
            line.clear();
        }
        endField();
    }

    private void endField() {
        String text = new String(field.buffer(), 0, lengthWithoutLineEnd(field), ISO_8859_1);
        field.clear();
        int colon = text.indexOf(':');
        String name = colon < 0 ? null : nameOf(text, colon);
        if (name == null) {
            return;
        }
        bytes += text.length();
        if (fields.size() < MimeParserLimits.MAX_HEADERS && bytes <= maxBytes) {
            fields.add(new MimeHeaders.Field(
                    name.toLowerCase(Locale.ROOT),
                    unfolded(text.substring(colon + 1).strip())));
        } else {
            complete = false;
        }
    }

    /** Null if it has none that is valid. */
    private static @Nullable String nameOf(String field, int colon) {
        String name = field.substring(0, colon);
        if (isName(name)) {
            return name;
        }
        try {
            // Blanks and comments may stand around a name.
            name = RawFieldParser.DEFAULT
                    .parseField(new ByteArrayBuffer(field.getBytes(ISO_8859_1), true))
                    .getName();
            return isName(name) ? name : null;
        } catch (MimeException noColon) {
            return null;
        }
    }

    private static boolean isName(String text) {
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c <= ' ' || c > '~' || c == '(') {
                return false;
            }
        }
        return true;
    }

    private static String unfolded(String value) {
        String joined = Texts.replaceCrLf(value, "");
        return joined.indexOf('\n') < 0 && joined.indexOf('\r') < 0
                ? joined
                : joined.replace("\r", "").replace("\n", "");
    }

    private static int lengthWithoutLineEnd(ByteArrayBuffer line) {
        int length = line.length();
        length -= length > 0 && line.byteAt(length - 1) == '\n' ? 1 : 0;
        return length > 0 && line.byteAt(length - 1) == '\r' ? length - 1 : length;
    }
}
