package org.mailfathom.mail.reading;

import java.util.List;
import java.util.Optional;
import org.mailfathom.mail.AttachmentId;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.mail.mime.Attachment;
import org.mailfathom.platform.database.Transaction;

/** An attachment of an email that tools may see. */
record VisibleAttachment(Email email, int index, Attachment attachment) {
    static Optional<VisibleAttachment> find(
            Transaction transaction, EmailContentStore contents, AttachmentId id, List<String> accountIds) {
        return VisibleEmail.find(transaction, id.email(), accountIds)
                .map(VisibleEmail::email)
                .flatMap(email -> contents.parsed(transaction, email).attachments().stream()
                        .skip(id.index())
                        .findFirst()
                        .map(attachment -> new VisibleAttachment(email, id.index(), attachment)));
    }
}
