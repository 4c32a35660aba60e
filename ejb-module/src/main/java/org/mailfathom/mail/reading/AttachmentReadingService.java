package org.mailfathom.mail.reading;

import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.AttachmentId;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.attachments.AttachedFileTexts;
import org.mailfathom.platform.attachments.Attachments;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.TextPage;
import org.mailfathom.platform.database.ServerKey;
import org.mailfathom.platform.documents.ExtractedText;
import org.mailfathom.platform.documents.OcrReader;

/** Reads one attachment as text, a page at a time. It holds no transaction, since it may wait for the parser's process. */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class AttachmentReadingService {
    /** {@code limitation} says why the text is not all that the file holds. Only an inner file has a {@code downloadUrl}. */
    public record Page(
            String attachmentId,
            String fileName,
            String text,
            int totalCharacters,
            @Nullable String limitation,
            @Nullable String downloadUrl,
            @Nullable String nextCursor,
            String notice) {}

    private record NamedText(String fileName, ExtractedText read) {}

    @Inject
    VisibleAttachments mailFiles;

    @Inject
    InnerAttachments inner;

    @Inject
    AttachmentTextStore texts;

    @Inject
    OcrReader ocr;

    @Inject
    ServerKey serverKey;

    @Inject
    AttachmentLinks links;

    @Inject
    Attachments attachments;

    @Inject
    AttachedFileTexts otherTexts;

    @Requires(MailPermissions.MAIL_READ)
    public Page read(String attachmentId, @Nullable String cursor) {
        NamedText found =
                AttachmentId.parse(attachmentId).map(this::ofMail).orElseGet(() -> ofAnotherApp(attachmentId));
        ExtractedText read = found.read();
        // No other tool gives a link to an inner file.
        String downloadUrl = AttachmentId.parse(attachmentId)
                .filter(id -> !id.path().isEmpty())
                .map(id -> links.link(id, Caller.credential()))
                .orElse(null);
        if (read.text().isEmpty()) {
            String advice = AttachmentId.parse(attachmentId).isPresent()
                    ? " For the file itself, ask get_email_content for a download link."
                    : "";
            throw Refusal.of(
                    Refusal.Code.NO_TEXT,
                    read.legibility().explanation()
                            + (downloadUrl == null ? advice : " For 10 minutes, the file itself is at " + downloadUrl));
        }
        TextPage page = TextPage.of(read.text(), serverKey.cipher(), "attachment " + attachmentId, cursor);
        return new Page(
                attachmentId,
                found.fileName(),
                page.text(),
                read.text().length(),
                read.legibility().explanation(),
                downloadUrl,
                page.nextCursor(),
                EmailSummary.UNTRUSTED);
    }

    private NamedText ofMail(AttachmentId id) {
        InnerAttachments.Found found = mailFiles
                .findOutermost(id, MailScope.ofCaller().accounts())
                .flatMap(outer -> inner.find(outer, id.path()))
                .orElseThrow(Attachments::notFound);
        return new NamedText(
                found.file().attachment().fileName(),
                withOcr(found.file(), inner.wholeText(found)).withNotes(id.value()));
    }

    /** A short scan is read while the call waits. That of an inner file is stored only when its container's turn comes. */
    private ExtractedText withOcr(VisibleAttachment file, ExtractedText known) {
        try {
            ExtractedText read = known.files().isEmpty() ? ocr.recognizeIfShort(file.bytes(), known) : known;
            if (!read.equals(known) && file.id().path().isEmpty()) {
                texts.storeRecognized(file.email(), file.id().index(), read);
            }
            return read;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private NamedText ofAnotherApp(String attachmentId) {
        AttachedFile file = attachments.named(attachmentId).file();
        return new NamedText(file.fileName(), otherTexts.of(file));
    }
}
