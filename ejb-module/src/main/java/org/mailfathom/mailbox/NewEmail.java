package org.mailfathom.mailbox;

import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.HashCode;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.EmailId;
import org.mailfathom.kernel.Json;
import org.mailfathom.kernel.ThreadId;
import org.mailfathom.mime.Body;
import org.mailfathom.mime.Envelope;
import org.mailfathom.mime.Limitation;
import org.mailfathom.mime.MailParser;
import org.mailfathom.mime.ParsedMail;

/** A mail made ready for its rows. Parsing and compressing are done before the transaction, which stays short. */
@SuppressWarnings("ArrayRecordComponent")
record NewEmail(
        EmailId id,
        String sha256,
        long sizeBytes,
        Wanted placement,
        Instant receivedAt,
        @Nullable String messageId,
        @Nullable String parentMessageId,
        Instant sentAt,
        List<ThreadId> links,
        byte[] outline,
        byte[] derived,
        byte @Nullable [] bytes) {

    static NewEmail of(String accountId, EmailId id, HashCode hash, Download download, RawStore rawStore)
            throws IOException {
        ParsedMail mail;
        try (InputStream raw = download.bytes().openBufferedStream()) {
            mail = MailParser.parse(raw);
        }
        if (download.headersOnly()) {
            mail = new ParsedMail(
                    mail.envelope(),
                    new Body("", List.of(), false),
                    List.of(),
                    null,
                    mail.authenticationResults(),
                    List.of(Limitation.TOO_LARGE));
        }
        Envelope envelope = mail.envelope();
        Instant listed = download.placement().receivedAt();
        Instant sentAt = requireNonNullElse(envelope.sentAt(), listed);
        return new NewEmail(
                id,
                hash.toString(),
                download.headersOnly()
                        ? download.placement().sizeBytes()
                        : download.bytes().size(),
                download.placement(),
                // Where the server has no date for it.
                listed.equals(Instant.EPOCH) ? sentAt : listed,
                envelope.messageId(),
                envelope.inReplyTo() != null || envelope.references().isEmpty()
                        ? envelope.inReplyTo()
                        : envelope.references().getLast(),
                sentAt,
                Threading.linksOf(accountId, id, envelope),
                Json.store(Outline.of(mail)),
                Derived.pack(mail),
                rawStore.prepare(accountId, hash.toString(), download.bytes()).orElse(null));
    }
}
