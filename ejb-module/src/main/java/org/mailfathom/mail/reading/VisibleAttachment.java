package org.mailfathom.mail.reading;

import org.mailfathom.mail.AttachmentId;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mime.Attachment;
import org.mailfathom.platform.core.DownloadableFile;
import org.mailfathom.platform.core.WritableBytes;

/** A file of an email that tools may see. Write its bytes outside a transaction. */
public record VisibleAttachment(Email email, AttachmentId id, Attachment attachment, WritableBytes bytes) {
    DownloadableFile asDownload() {
        return new DownloadableFile(attachment.fileName(), attachment.mediaType(), attachment.sizeBytes(), bytes);
    }
}
