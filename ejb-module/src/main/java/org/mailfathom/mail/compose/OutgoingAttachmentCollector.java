package org.mailfathom.mail.compose;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.mail.mime.InlineInvitation;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.reading.VisibleAttachments;
import org.mailfathom.platform.attachments.AttachmentCandidate;
import org.mailfathom.platform.attachments.Attachments;
import org.mailfathom.platform.blobs.AttachedFile;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Refusal;

/** Collects the files to attach to a mail. Attachments of stored mail are copied, since that mail may be deleted before this one is sent. */
@Component
public final class OutgoingAttachmentCollector {
    public static final int MAX_BYTES = 25 << 20;
    public static final int MAX_FILES = 100;

    @Inject
    VisibleAttachments stored;

    @Inject
    RawMailStore rawMail;

    @Inject
    Attachments attachments;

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
        parsed.files().forEach((index, file) -> all.add(stored.candidate(stored.of(email, index, file))));
        if (parsed.invitation() != null) {
            try (InputStream raw = rawMail.open(email)) {
                InlineInvitation.of(raw)
                        .ifPresent(event -> all.add(stored.candidate(stored.of(email, InlineInvitation.INDEX, event))));
            } catch (NoSuchFileException deletedMeanwhile) {
                throw EmailId.notFound();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return all;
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

    private static AttachedFile withoutEncodedWords(AttachedFile file) {
        // Clients decode an encoded word in a file's name, which would then not be the name that was reviewed.
        return new AttachedFile(file.fileName().replace("=?", "=_"), file.mediaType(), file.content());
    }
}
