package org.mailfathom.mailbox;

import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import org.mailfathom.access.Admits;
import org.mailfathom.access.Caller;
import org.mailfathom.database.Database;
import org.mailfathom.mime.Attachment;
import org.mailfathom.mime.MailParser;

/** Serves the attachment that a link names. The mail is looked up anew each time, so a link dies with it. */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class AttachmentDownloads {

    /** Writes an attachment's bytes as they are decoded. */
    public interface Bytes {
        void writeTo(OutputStream out) throws IOException;
    }

    public record Opened(Attachment attachment, Bytes bytes) {}

    @Inject
    Database database;

    @Inject
    RawStore rawStore;

    @Inject
    AttachmentTickets tickets;

    /** Empty for every kind of failure alike. */
    @Admits(Caller.Unprivileged.TICKET_BEARER)
    public Optional<Opened> open(String ticket) {
        return tickets.admit(ticket)
                .flatMap(admission -> database.call(transaction -> {
                    int index = admission.attachment().index();
                    return VisibleEmail.find(transaction, admission.attachment().email(), admission.accounts())
                            .map(VisibleEmail::email)
                            .flatMap(email -> Derived.of(transaction, email).attachments().stream()
                                    .skip(index)
                                    .findFirst()
                                    .map(attachment -> new Opened(attachment, out -> copy(email, index, out))));
                }));
    }

    private void copy(Email email, int index, OutputStream out) throws IOException {
        try (InputStream raw = rawStore.open(email)) {
            MailParser.copyAttachment(raw, index, out);
        }
    }
}
