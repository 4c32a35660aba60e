package org.mailfathom.platform.attachments;

import java.util.Optional;
import org.mailfathom.platform.core.DownloadableFile;

/** A bean by which an app's files can be attached in every other app. */
public interface AttachmentSource {
    /**
     * Finds a file for the calling credential. It is empty if the id does not have this source's shape. If it has, and the
     * caller may not see such a file, this throws {@link Attachments#notFound}.
     */
    Optional<AttachmentCandidate> find(String attachmentId);

    /** The same for a caller that only reads the file. A source whose files are not in the file store implements this, to spare the copy. */
    default Optional<DownloadableFile> open(String attachmentId) {
        return Optional.empty();
    }
}
