package org.mailfathom.mail.outlook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteSource;
import com.google.common.io.CountingOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Base64;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.james.mime4j.codec.QuotedPrintableOutputStream;

/** An Outlook item as MIME. Its attached files are streamed from Outlook's file as it is written. */
public final class ConvertedMail {
    private static final byte[] LINE_END = {'\r', '\n'};

    /** A part's header lines, each with its line end, and then either its bytes or its parts. */
    sealed interface Part {
        String headers();
    }

    enum Encoding {
        QUOTED_PRINTABLE,
        BASE64,
        /** The bytes are MIME already, and begin with their own headers. */
        ENTITY
    }

    record Leaf(String headers, Encoding encoding, ByteSource bytes) implements Part {}

    record Multipart(String headers, String boundary, List<Part> parts) implements Part {}

    /** Headers that stand before those of another part: a mail's own, or those of an attached mail's part. */
    record Prefixed(String headers, Part rest) implements Part {}

    private final Part mail;
    private final byte[] buffer = new byte[1 << 15];
    private int lostAttachments;

    ConvertedMail(Part mail, int lostAttachments) {
        this.mail = mail;
        this.lostAttachments = lostAttachments;
    }

    /** Stops soon after {@code maxBytes}. An exception is always one of {@code out}, since damage only cuts an attachment short. */
    public void writeTo(OutputStream out, long maxBytes) throws IOException {
        write(mail, new CountingOutputStream(CloseShieldOutputStream.wrap(out)), maxBytes);
    }

    /** How many attachments are missing or cut short. It is known once the mail has been written. */
    public int lostAttachments() {
        return lostAttachments;
    }

    private void write(Part part, CountingOutputStream out, long maxBytes) throws IOException {
        if (out.getCount() > maxBytes) {
            return;
        }
        out.write(part.headers().getBytes(UTF_8));
        switch (part) {
            case Prefixed prefixed -> write(prefixed.rest(), out, maxBytes);
            case Multipart multipart -> {
                for (Part inner : multipart.parts()) {
                    out.write(("\r\n--" + multipart.boundary() + "\r\n").getBytes(UTF_8));
                    write(inner, out, maxBytes);
                }
                out.write(("\r\n--" + multipart.boundary() + "--\r\n").getBytes(UTF_8));
            }
            case Leaf leaf -> {
                try (OutputStream encoded = encoder(leaf.encoding(), out)) {
                    copy(leaf.bytes(), encoded, () -> out.getCount() <= maxBytes);
                }
                if (leaf.encoding() == Encoding.BASE64) {
                    out.write(LINE_END);
                }
            }
        }
    }

    private static OutputStream encoder(Encoding encoding, OutputStream out) throws IOException {
        OutputStream kept = CloseShieldOutputStream.wrap(out);
        return switch (encoding) {
            case QUOTED_PRINTABLE -> {
                out.write("Content-Transfer-Encoding: quoted-printable\r\n\r\n".getBytes(UTF_8));
                yield new QuotedPrintableOutputStream(kept, false);
            }
            case BASE64 -> {
                out.write("Content-Transfer-Encoding: base64\r\n\r\n".getBytes(UTF_8));
                yield Base64.getMimeEncoder().wrap(kept);
            }
            case ENTITY -> kept;
        };
    }

    private void copy(ByteSource bytes, OutputStream out, BooleanSupplier hasRoom) throws IOException {
        try (InputStream in = orLost(bytes::openStream, InputStream.nullInputStream())) {
            for (int read = 0; read >= 0 && hasRoom.getAsBoolean(); read = orLost(() -> in.read(buffer), -1)) {
                out.write(buffer, 0, read);
            }
        }
    }

    private <T> T orLost(OutlookItem.Reading<T> reading, T otherwise) {
        try {
            return OutlookItem.guarded(reading);
        } catch (IOException damage) {
            lostAttachments++;
            return otherwise;
        }
    }
}
