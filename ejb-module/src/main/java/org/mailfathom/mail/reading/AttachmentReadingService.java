package org.mailfathom.mail.reading;

import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.AttachmentId;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.attachments.AttachedFileTexts;
import org.mailfathom.platform.attachments.Attachments;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.TextPage;
import org.mailfathom.platform.database.ServerKey;
import org.mailfathom.platform.documents.ExtractedText;

/** Reads one attachment as text, a page at a time. It holds no transaction, since it may wait for the parser's process. */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class AttachmentReadingService {
    /** {@code limitation} says why the text is not all that the file holds. */
    public record Page(
            String attachmentId,
            String fileName,
            String text,
            int totalCharacters,
            @Nullable String limitation,
            @Nullable String nextCursor,
            String notice) {}

    private record NamedText(String fileName, ExtractedText read) {}

    @Inject
    VisibleAttachments mailFiles;

    @Inject
    AttachmentTextStore texts;

    @Inject
    ServerKey serverKey;

    @Inject
    Attachments attachments;

    @Inject
    AttachedFileTexts otherTexts;

    @Requires(MailPermissions.MAIL_READ)
    public Page read(String attachmentId, @Nullable String cursor) {
        NamedText found =
                AttachmentId.parse(attachmentId).map(this::ofMail).orElseGet(() -> ofAnotherApp(attachmentId));
        ExtractedText read = found.read();
        if (read.text().isEmpty()) {
            throw Refusal.of(
                    Refusal.Code.NO_TEXT,
                    read.legibility().explanation()
                            + (AttachmentId.parse(attachmentId).isPresent()
                                    ? " For the file itself, ask get_email_content for a download link."
                                    : ""));
        }
        TextPage page = TextPage.of(read.text(), serverKey.cipher(), "attachment " + attachmentId, cursor);
        return new Page(
                attachmentId,
                found.fileName(),
                page.text(),
                read.text().length(),
                read.legibility().explanation(),
                page.nextCursor(),
                EmailSummary.UNTRUSTED);
    }

    private NamedText ofMail(AttachmentId id) {
        VisibleAttachment found =
                mailFiles.find(id, MailScope.ofCaller().accounts()).orElseThrow(Attachments::notFound);
        return new NamedText(found.attachment().fileName(), texts.of(found.email(), id.index(), found.attachment()));
    }

    private NamedText ofAnotherApp(String attachmentId) {
        AttachedFile file = attachments.named(attachmentId).file();
        return new NamedText(file.fileName(), otherTexts.of(file));
    }
}
