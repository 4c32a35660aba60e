package org.mailfathom.platform.attachments;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.mailfathom.platform.blobs.AttachedFile;

/**
 * A file that the caller may read, whose size is known, and whose bytes have not been copied yet.
 *
 * @param fromStoredMail whether its bytes are those of a mail in the mirror
 */
public record AttachmentCandidate(long sizeBytes, boolean fromStoredMail, Fetch fetch) {
    /** Copies the bytes into the file store, unless they are there. */
    public interface Fetch {
        AttachedFile file() throws IOException;
    }

    /** One whose bytes are in the file store already. */
    public static AttachmentCandidate of(AttachedFile file) {
        return new AttachmentCandidate(file.content().sizeBytes(), false, () -> file);
    }

    /** Call this outside a transaction, since it may copy the bytes. */
    public AttachedFile file() {
        try {
            return fetch.file();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
