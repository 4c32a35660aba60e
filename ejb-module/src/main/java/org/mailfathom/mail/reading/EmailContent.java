package org.mailfathom.mail.reading;

import com.google.common.base.Strings;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.AttachmentId;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.mail.mime.CalendarInvitation;
import org.mailfathom.platform.documents.ExtractionStatus;

/**
 * An email's content, or the part of it that fits into one result.
 *
 * @param toAddresses those that the summary does not list
 * @param bccAddresses only where the mail itself has the header, as the sender's own copy does
 * @param invitation the first of {@code invitations}
 * @param quotedTextFolded quoted history or a signature was left out of the text
 * @param truncated the next result continues this email
 * @param limitations why some of the mail cannot be shown at all
 */
public record EmailContent(
        EmailSummary summary,
        @Nullable String internetMessageId,
        @Nullable Instant sentAt,
        List<String> replyToAddresses,
        List<String> toAddresses,
        List<String> ccAddresses,
        List<String> bccAddresses,
        SenderVerification senderVerification,
        String text,
        @Nullable Boolean quotedTextFolded,
        boolean hiddenTextRemoved,
        String sanitizedHtml,
        @Nullable CalendarInvitation invitation,
        List<CalendarInvitation> invitations,
        List<File> attachments,
        List<File> inlineImages,
        List<String> limitations,
        @Nullable Boolean truncated) {

    /**
     * One attachment or inline image.
     *
     * @param textUnavailable why there is no text, or not all of it, where it was asked for
     */
    public record File(
            AttachmentId attachmentId,
            String fileName,
            String mediaType,
            long sizeBytes,
            @Nullable String downloadUrl,
            @Nullable String text,
            @Nullable String textUnavailable) {

        File withText(String piece, ExtractionStatus extractionStatus) {
            return new File(
                    attachmentId,
                    fileName,
                    mediaType,
                    sizeBytes,
                    downloadUrl,
                    piece,
                    Strings.emptyToNull(extractionStatus.explanation()));
        }
    }
}
