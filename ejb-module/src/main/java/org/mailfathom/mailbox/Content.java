package org.mailfathom.mailbox;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.AttachmentId;
import org.mailfathom.mime.Invitation;

/**
 * An email as it is read, or the part of it that one result has room for.
 *
 * @param toAddresses those that the summary has no room for
 * @param quotedTextFolded history or a signature was left out of the text
 * @param truncated the next result goes on with this email
 * @param limitations why some of the mail cannot be shown at all
 */
public record Content(
        Summary summary,
        @Nullable String internetMessageId,
        @Nullable Instant sentAt,
        List<String> replyToAddresses,
        List<String> toAddresses,
        List<String> ccAddresses,
        SenderVerification senderVerification,
        String text,
        @Nullable Boolean quotedTextFolded,
        boolean hiddenTextRemoved,
        String sanitizedHtml,
        @Nullable Invitation invitation,
        List<File> attachments,
        List<String> limitations,
        @Nullable Boolean truncated) {

    /**
     * One attachment.
     *
     * @param textUnavailable why there is no text, where it was asked for
     */
    public record File(
            AttachmentId attachmentId,
            String fileName,
            String mediaType,
            long sizeBytes,
            @Nullable String downloadUrl,
            @Nullable String text,
            @Nullable String textUnavailable) {

        File withText(Optional<String> found) {
            return new File(
                    attachmentId,
                    fileName,
                    mediaType,
                    sizeBytes,
                    downloadUrl,
                    found.orElse(null),
                    found.isPresent() ? null : "Text is not read from this kind of file. Ask for a download link.");
        }
    }
}
