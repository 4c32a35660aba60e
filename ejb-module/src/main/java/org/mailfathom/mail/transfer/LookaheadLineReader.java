package org.mailfathom.mail.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a stream as lines, with lookahead. Unlike a {@code BufferedReader}, it keeps the line ends, maps each byte to
 * one character, and returns a very long line in pieces.
 */
final class LookaheadLineReader {
    private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

    private final InputStream in;
    private final byte[] buffer;
    private final List<String> ahead = new ArrayList<>();
    private int start;
    private int end;
    private long position;

    LookaheadLineReader(InputStream in) {
        this(in, newBuffer());
    }

    /** The readers of many small files can take turns with one buffer. */
    LookaheadLineReader(InputStream in, byte[] buffer) {
        this.in = in;
        this.buffer = buffer;
    }

    static byte[] newBuffer() {
        return new byte[1 << 16];
    }

    static boolean isBlank(String line) {
        return line.equals("\n") || line.equals("\r\n");
    }

    /** Skips a byte order mark and blank lines, which an editor may have put before the first line. */
    LookaheadLineReader skippingPreamble() throws IOException {
        if (peek(0).startsWith(BYTE_ORDER_MARK)) {
            ahead.set(0, peek(0).substring(BYTE_ORDER_MARK.length()));
        }
        while (isBlank(peek(0))) {
            take();
        }
        return this;
    }

    /** Empty past the end. */
    String peek(int offset) throws IOException {
        while (ahead.size() <= offset) {
            ahead.add(read());
        }
        return ahead.get(offset);
    }

    String take() throws IOException {
        return ahead.isEmpty() ? read() : ahead.removeFirst();
    }

    /** How many bytes have been taken. */
    long position() {
        return position - ahead.stream().mapToInt(String::length).sum();
    }

    private String read() throws IOException {
        int scanned = start;
        while (true) {
            while (scanned < end) {
                if (buffer[scanned++] == '\n') {
                    return cut(scanned);
                }
            }
            if (end - start == buffer.length) {
                // A CR LF stays in one piece.
                return cut(buffer[end - 1] == '\r' ? end - 1 : end);
            }
            System.arraycopy(buffer, start, buffer, 0, end - start);
            end -= start;
            scanned = end;
            start = 0;
            int count = in.read(buffer, end, buffer.length - end);
            if (count < 0) {
                return cut(end);
            }
            end += count;
        }
    }

    private String cut(int until) {
        var line = new String(buffer, start, until - start, ISO_8859_1);
        position += until - start;
        start = until;
        return line;
    }
}
