package org.mailfathom.mail.reading;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import org.mailfathom.mail.AttachmentId;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.mail.mime.Attachment;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.attachments.AttachmentCandidate;
import org.mailfathom.platform.attachments.AttachmentSource;
import org.mailfathom.platform.attachments.Attachments;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.DownloadableFile;
import org.mailfathom.platform.database.Database;

/** Finds the file that any attachmentId of a mail names, and offers it to the tools of every app. */
@Component
public final class VisibleAttachments implements AttachmentSource {
    @Inject
    EmailContentStore contents;

    @Inject
    Database database;

    @Inject
    RawMailStore rawStore;

    @Inject
    FileStore files;

    @Inject
    InnerAttachments inner;

    @Override
    public Optional<AttachmentCandidate> find(String attachmentId) {
        return ofCaller(attachmentId).map(this::candidate);
    }

    @Override
    public Optional<DownloadableFile> open(String attachmentId) {
        return ofCaller(attachmentId).map(VisibleAttachment::asDownload);
    }

    private Optional<VisibleAttachment> ofCaller(String attachmentId) {
        return AttachmentId.parse(attachmentId).map(id -> {
            Caller.credential().require(MailPermissions.MAIL_READ);
            return find(id, MailScope.ofCaller().accounts()).orElseThrow(Attachments::notFound);
        });
    }

    public Optional<VisibleAttachment> find(AttachmentId id, List<String> accountIds) {
        return id.path().isEmpty()
                ? findOutermost(id, accountIds)
                : findOutermost(id, accountIds)
                        .flatMap(outer -> inner.find(outer, id.path()))
                        .map(InnerAttachments.Found::file);
    }

    /** The attachment that the id names, or within which it names a file. */
    Optional<VisibleAttachment> findOutermost(AttachmentId id, List<String> accountIds) {
        return database.call(transaction -> VisibleEmail.find(transaction, id.email(), accountIds)
                .map(VisibleEmail::email)
                .flatMap(email -> Optional.ofNullable(
                                contents.parsed(transaction, email).files().get(id.index()))
                        .map(attachment -> of(email, id.index(), attachment))));
    }

    /** The file with this index of an email that the caller is known to see. */
    public VisibleAttachment of(Email email, int index, Attachment attachment) {
        return new VisibleAttachment(
                email,
                new AttachmentId(email.id(), index),
                attachment,
                out -> rawStore.copyAttachment(email, index, out));
    }

    /** Its bytes are copied when they are asked for, since the mail may be deleted while they are still needed. */
    public AttachmentCandidate candidate(VisibleAttachment found) {
        Attachment attachment = found.attachment();
        AttachmentId id = found.id();
        return new AttachmentCandidate(attachment.sizeBytes(), true, () -> {
            String type = id.path().isEmpty()
                    ? rawStore.fullTypeOf(found.email(), id.index(), attachment)
                    : attachment.mediaType();
            Object description = id.path().isEmpty() ? attachment : List.of(id.path(), attachment);
            return new AttachedFile(
                    attachment.fileName(),
                    Attachments.typeOrDefault(type),
                    files.storeOnce(id.outermost().value(), description, found.bytes()));
        });
    }
}
