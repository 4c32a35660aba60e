package org.mailfathom.mail.mailbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.mime.MailParser;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.platform.core.Json;

/**
 * What one blob holds of an email: its list fields, its parsed form and, unless it is large, its bytes. They are one zstd
 * frame, in which the parsed text costs next to nothing, since it repeats the bytes. The frame begins with their three lengths.
 */
public final class StoredContent {
    /** A larger mail's bytes are a blob of their own. */
    static final int MAX_INLINE_BYTES = 128 << 10;

    private static final int HEADER_BYTES = 3 * Integer.BYTES;
    private static final int ABSENT = -1;

    /**
     * In the frame, the JSON has the mail's own line ends in place of escaped ones, so that its text repeats the bytes across
     * lines too. Our JSON holds no CR of its own, so that can be undone.
     */
    private static final byte[] ESCAPED_LINE_END = {'\\', 'n'};

    private static final byte[] CR_LF = {'\r', '\n'};

    /** Stands in for content that is lost, so that its email is still listed. */
    private static final Supplier<ParsedMail> DAMAGED = Suppliers.memoize(() -> {
        try {
            return MailParser.parse(new ByteArrayInputStream(
                    "Subject: (damaged)\r\n\r\nThe stored copy of this email is damaged. A rewind of its account downloads it again."
                            .getBytes(UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    });

    private final byte[] plain;

    private StoredContent(byte[] plain) {
        this.plain = plain;
    }

    /** Each part is null where the content does not have it. The first two are JSON. */
    static StoredContent of(byte @Nullable [] listFields, byte @Nullable [] parsed, byte @Nullable [] raw) {
        List<byte @Nullable []> parts = Arrays.asList(listFields, parsed, raw);
        int size = HEADER_BYTES;
        for (byte[] part : parts) {
            size += part == null ? 0 : part.length;
        }
        ByteBuffer plain = ByteBuffer.allocate(size);
        for (byte[] part : parts) {
            plain.putInt(part == null ? ABSENT : part.length);
        }
        for (byte[] part : parts) {
            if (part != null) {
                plain.put(part);
            }
        }
        if (raw != null && endsLinesWithCrLf(raw)) {
            replacePairs(plain.array(), HEADER_BYTES, size - raw.length, ESCAPED_LINE_END, CR_LF);
        }
        return new StoredContent(plain.array());
    }

    /** For an email whose content is gone. */
    public static StoredContent lost() {
        return of(null, null, null);
    }

    static StoredContent unpack(byte @Nullable [] blob) {
        return blob == null ? lost() : new StoredContent(MailCompression.decompress(blob));
    }

    byte[] pack() {
        return MailCompression.compress(plain);
    }

    EmailListFields listFields() {
        return listFieldsJson() instanceof byte[] json
                ? Json.load(json, EmailListFields.class)
                : EmailListFields.of(parsed());
    }

    /** Parses the JSON anew for each call. */
    public ParsedMail parsed() {
        return parsedJson() instanceof byte[] json ? Json.load(json, ParsedMail.class) : DAMAGED.get();
    }

    byte @Nullable [] listFieldsJson() {
        return json(0);
    }

    byte @Nullable [] parsedJson() {
        return json(1);
    }

    byte @Nullable [] raw() {
        return part(2);
    }

    private byte @Nullable [] json(int number) {
        byte[] json = part(number);
        if (json != null) {
            replacePairs(json, 0, json.length, CR_LF, ESCAPED_LINE_END);
        }
        return json;
    }

    private static boolean endsLinesWithCrLf(byte[] raw) {
        int lineEnd = Bytes.indexOf(raw, (byte) '\n');
        return lineEnd > 0 && raw[lineEnd - 1] == '\r';
    }

    private static void replacePairs(byte[] bytes, int from, int to, byte[] pair, byte[] replacement) {
        byte first = pair[0];
        for (int at = from; at + 1 < to; at++) {
            if (bytes[at] == first && bytes[at + 1] == pair[1]) {
                bytes[at] = replacement[0];
                bytes[at + 1] = replacement[1];
            }
        }
    }

    private byte @Nullable [] part(int number) {
        IntBuffer lengths = ByteBuffer.wrap(plain).asIntBuffer();
        int start = HEADER_BYTES;
        for (int earlier = 0; earlier < number; earlier++) {
            start += Math.max(0, lengths.get(earlier));
        }
        return lengths.get(number) == ABSENT ? null : Arrays.copyOfRange(plain, start, start + lengths.get(number));
    }
}
