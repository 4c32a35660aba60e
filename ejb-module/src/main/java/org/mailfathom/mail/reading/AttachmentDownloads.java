package org.mailfathom.mail.reading;

import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import java.util.Optional;
import org.mailfathom.platform.access.Admits;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.core.DownloadableFile;

/**
 * Serves the attachment that a link names. The email is looked up each time, so a link stops working once it is gone.
 */
@Stateless
public class AttachmentDownloads {

    @Inject
    VisibleAttachments attachments;

    @Inject
    AttachmentLinks links;

    /** Empty for any failure, so that the bearer learns nothing about the cause. */
    @Admits(Caller.Unprivileged.TICKET_BEARER)
    public Optional<DownloadableFile> open(String ticket) {
        return links.verify(ticket)
                .flatMap(access -> attachments.find(access.attachment(), access.accounts()))
                .map(VisibleAttachment::asDownload);
    }
}
