package org.mailfathom.mail.mime;

import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeUtility;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.apache.james.mime4j.codec.Base64InputStream;
import org.apache.james.mime4j.codec.QuotedPrintableInputStream;

/** Undoes a Content-Transfer-Encoding (RFC 2045 §6) as a stream. An unknown one is taken to be none. */
final class TransferEncoding {
    private static final int MAX_RUN_BYTES = 64 * 1024;

    private TransferEncoding() {}

    static InputStream decode(MimeEntity entity, Consumer<ParseLimitation> limitations) {
        InputStream body = entity.body();
        String name = ParameterizedHeader.parse(entity.headers().first("content-transfer-encoding"))
                .value();
        InputStream decoded = switch (name.replace("\"", "").toLowerCase(Locale.ROOT)) {
            case "base64" -> new Base64InputStream(body);
            case "quoted-printable" ->
                new QuotedPrintableInputStream(new RunLimitingStream(body, b -> b == ' ' || b == '\t' || b == '\r'));
            case "uuencode", "x-uuencode", "x-uue" -> uudecode(body);
            default -> body;
        };
        return new FailureTolerantInputStream(decoded, e -> limitations.accept(ParseLimitation.DAMAGED));
    }

    static InputStream uudecode(InputStream body) {
        try {
            return MimeUtility.decode(new BufferedInputStream(new RunLimitingStream(body, b -> b != '\n')), "uuencode");
        } catch (MessagingException e) {
            return body;
        }
    }

    /** The decoders hold a run of blanks, or a line, in memory until it ends. This stream fails if one is too long. */
    private static final class RunLimitingStream extends InputStream {
        private final InputStream source;
        private final IntPredicate inRun;
        private int run;

        RunLimitingStream(InputStream source, IntPredicate inRun) {
            this.source = source;
            this.inRun = inRun;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            if (run > MAX_RUN_BYTES) {
                throw new IOException("An encoded line is far too long");
            }
            int count = source.read(buffer, offset, length);
            for (int i = 0; i < count; i++) {
                run = inRun.test(buffer[offset + i]) ? run + 1 : 0;
            }
            return count;
        }
    }
}
