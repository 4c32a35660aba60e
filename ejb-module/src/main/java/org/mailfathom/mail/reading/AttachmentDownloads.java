package org.mailfathom.mail.reading;

import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import java.util.Optional;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.platform.access.Admits;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.core.DownloadableFile;
import org.mailfathom.platform.database.Database;

/**
 * Serves the attachment that a link names. The email is looked up each time, so a link stops working once it is gone.
 */
@Stateless
public class AttachmentDownloads {

    @Inject
    EmailContentStore contents;

    @Inject
    Database database;

    @Inject
    RawMailStore rawStore;

    @Inject
    AttachmentLinks links;

    /** Empty for any failure, so that the bearer learns nothing about the cause. */
    @Admits(Caller.Unprivileged.TICKET_BEARER)
    public Optional<DownloadableFile> open(String ticket) {
        return links.verify(ticket)
                .flatMap(access -> database.call(transaction ->
                        VisibleAttachment.find(transaction, contents, access.attachment(), access.accounts())))
                .map(found -> new DownloadableFile(
                        found.attachment().fileName(),
                        found.attachment().mediaType(),
                        found.attachment().sizeBytes(),
                        out -> rawStore.copyAttachment(found.email(), found.index(), out)));
    }
}
