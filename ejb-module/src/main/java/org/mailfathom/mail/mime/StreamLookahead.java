package org.mailfathom.mail.mime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;

/** Reads the start of a stream, and can then give the whole stream again. */
final class StreamLookahead {
    private static final int FIRST_BUFFER_BYTES = 3 * 1024;

    private final byte[] start;
    private final InputStream rest;
    private final boolean whole;

    StreamLookahead(InputStream stream, int bytes) throws IOException {
        start = readUpTo(stream, bytes);
        rest = stream;
        whole = start.length < bytes;
    }

    /** Like {@link InputStream#readNBytes(int)}, whose first buffer is several times the size of a usual text. */
    static byte[] readUpTo(InputStream stream, int limit) throws IOException {
        byte[] bytes = new byte[Math.min(limit, FIRST_BUFFER_BYTES)];
        int length = stream.readNBytes(bytes, 0, bytes.length);
        while (length == bytes.length && length < limit) {
            bytes = Arrays.copyOf(bytes, (int) Math.min(limit, 2L * length));
            length += stream.readNBytes(bytes, length, bytes.length - length);
        }
        return length == bytes.length ? bytes : Arrays.copyOf(bytes, length);
    }

    byte[] bytes() {
        return start;
    }

    /** One character for each byte. */
    String text() {
        return new String(start, ISO_8859_1);
    }

    boolean isWhole() {
        return whole;
    }

    /** The stream again, from the given byte of its start. It can be read only once. */
    InputStream from(int offset) {
        var seen = new ByteArrayInputStream(start, offset, start.length - offset);
        return whole ? seen : new SequenceInputStream(seen, rest);
    }
}
