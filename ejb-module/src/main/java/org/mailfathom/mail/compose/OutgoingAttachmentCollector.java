package org.mailfathom.mail.compose;

import com.google.common.io.ByteSource;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.mailfathom.mail.AttachmentId;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.mail.mime.Attachment;
import org.mailfathom.mail.mime.InlinePartExtractor;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.attachments.AttachmentCandidate;
import org.mailfathom.platform.attachments.AttachmentSource;
import org.mailfathom.platform.attachments.Attachments;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.blobs.StoredFile;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Database;

/** Collects the files to attach to a mail. Attachments of stored mail are copied, since that mail may be deleted before this one is sent. */
@Component
public final class OutgoingAttachmentCollector implements AttachmentSource {
    public static final int MAX_BYTES = 25 << 20;
    public static final int MAX_FILES = 100;

    @Inject
    EmailContentStore contents;

    @Inject
    Database database;

    @Inject
    RawMailStore rawMail;

    @Inject
    FileStore files;

    @Inject
    Attachments attachments;

    @Override
    public Optional<AttachmentCandidate> find(String attachmentId) {
        return AttachmentId.parse(attachmentId).map(this::stored);
    }

    /** Resolves the attachmentIds that the calling credential gave, of any app. */
    List<AttachmentCandidate> named(List<String> ids) {
        return attachments.named(ids);
    }

    /** Resolves one attachmentId for another use, such as an import of contacts. */
    public AttachedFile one(String id) {
        return gather(named(List.of(id))).getFirst();
    }

    /** All that a forward carries. It drops the original's layout, so inline pictures and an invitation become attachments. */
    List<AttachmentCandidate> allOf(Email email, ParsedMail parsed) {
        List<AttachmentCandidate> all = new ArrayList<>();
        for (Attachment attachment : parsed.attachments()) {
            int index = all.size();
            all.add(new AttachmentCandidate(attachment.sizeBytes(), true, () -> copyOf(email, index, attachment)));
        }
        ByteSource mail = rawMail.load(List.of(email.key())).stream()
                .findFirst()
                .orElseThrow(EmailId::notFound)
                .bytes();
        try (InputStream raw = mail.openStream()) {
            for (InlinePartExtractor.InlineFile inline : InlinePartExtractor.list(raw)) {
                all.add(new AttachmentCandidate(inline.file().sizeBytes(), true, () -> copyOf(email, mail, inline)));
            }
            return all;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private AttachedFile copyOf(Email email, int index, Attachment attachment) throws IOException {
        String id = new AttachmentId(email.id(), index).value();
        StoredFile content = files.storeOnce(id, attachment, out -> rawMail.copyAttachment(email, index, out));
        return attached(attachment.fileName(), rawMail.fullTypeOf(email, index, attachment), content);
    }

    private AttachedFile copyOf(Email email, ByteSource mail, InlinePartExtractor.InlineFile inline)
            throws IOException {
        // The description keeps it apart from the attachment with that index, and the id lets an erasure find it.
        StoredFile content = files.storeOnce(new AttachmentId(email.id(), inline.index()).value(), inline, out -> {
            try (InputStream raw = mail.openStream()) {
                InlinePartExtractor.copy(raw, inline.index(), out);
            }
        });
        return attached(inline.file().fileName(), inline.file().mediaType(), content);
    }

    static List<AttachmentCandidate> kept(List<AttachedFile> attached) {
        return attached.stream().map(AttachmentCandidate::of).toList();
    }

    /** Checks the limits first, and then copies the files. */
    static List<AttachedFile> gather(List<AttachmentCandidate> wanted) {
        long bytes = wanted.stream().mapToLong(AttachmentCandidate::sizeBytes).sum();
        if (bytes > MAX_BYTES || wanted.size() > MAX_FILES) {
            throw Refusal.of(
                    Refusal.Code.LIMIT_EXCEEDED,
                    "A mail carries at most " + MAX_FILES + " attachments, of 25 MB (" + MAX_BYTES
                            + " bytes) together. These are " + wanted.size() + ", of " + bytes + " bytes.");
        }
        return wanted.stream()
                .map(AttachmentCandidate::file)
                .map(OutgoingAttachmentCollector::withoutEncodedWords)
                .toList();
    }

    private AttachmentCandidate stored(AttachmentId id) {
        Caller.credential().require(MailPermissions.MAIL_READ);
        return database.call(transaction -> {
            Email email = VisibleEmail.find(
                            transaction, id.email(), MailScope.ofCaller().accounts())
                    .orElseThrow(Attachments::notFound)
                    .email();
            Attachment attachment = contents.parsed(transaction, email).attachments().stream()
                    .skip(id.index())
                    .findFirst()
                    .orElseThrow(Attachments::notFound);
            return new AttachmentCandidate(attachment.sizeBytes(), true, () -> copyOf(email, id.index(), attachment));
        });
    }

    private static AttachedFile attached(String fileName, String mediaType, StoredFile content) {
        return new AttachedFile(fileName, Attachments.typeOrDefault(mediaType), content);
    }

    private static AttachedFile withoutEncodedWords(AttachedFile file) {
        // Clients decode an encoded word in a file's name, which would then not be the name that was reviewed.
        return new AttachedFile(file.fileName().replace("=?", "=_"), file.mediaType(), file.content());
    }
}
