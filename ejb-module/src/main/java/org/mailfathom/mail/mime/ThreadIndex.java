package org.mailfathom.mail.mime;

import java.nio.ByteBuffer;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * Outlook's Thread-Index header. It has 22 bytes that end in the conversation's GUID, and 5 more for each reply or
 * forward since its start (MS-OXOMSG §2.2.1.3).
 *
 * @param conversation the GUID's two halves, combined
 * @param depth 0 for the mail that began the conversation
 */
public record ThreadIndex(long conversation, int depth) {
    private static final int GUID_START = 6;
    private static final int HEADER_BYTES = 22;
    private static final int BYTES_PER_REPLY = 5;

    /** Null for a header that is missing or malformed. */
    static @Nullable ThreadIndex parse(String header) {
        if (header.isEmpty()) {
            return null;
        }
        ByteBuffer bytes;
        try {
            bytes = ByteBuffer.wrap(Base64.getMimeDecoder().decode(header));
        } catch (IllegalArgumentException malformed) {
            return null;
        }
        if (bytes.limit() < HEADER_BYTES) {
            return null;
        }
        long conversation = 31 * bytes.getLong(GUID_START) + bytes.getLong(GUID_START + Long.BYTES);
        return conversation == 0
                ? null
                : new ThreadIndex(conversation, (bytes.limit() - HEADER_BYTES) / BYTES_PER_REPLY);
    }
}
