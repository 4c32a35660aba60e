package org.mailfathom.mailbox;

import static java.util.Objects.requireNonNullElse;

import com.google.common.io.ByteSource;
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

/** All that is made from a mail's bytes, ready for its rows. New mail and a re-derivation both come through here. */
@SuppressWarnings("ArrayRecordComponent")
record Derivation(
        @Nullable String messageId,
        @Nullable String parentMessageId,
        Instant sentAt,
        List<ThreadId> links,
        byte[] outline,
        byte[] packed,
        boolean mayBeReturned) {
    static Derivation of(String accountId, EmailId id, ByteSource bytes, boolean headersOnly, Instant receivedAt)
            throws IOException {
        ParsedMail mail;
        try (InputStream raw = bytes.openBufferedStream()) {
            mail = MailParser.parse(raw);
        }
        if (headersOnly) {
            mail = new ParsedMail(
                    mail.envelope(),
                    new Body("", List.of(), false),
                    List.of(),
                    null,
                    mail.authenticationResults(),
                    mail.traits(),
                    List.of(Limitation.TOO_LARGE));
        }
        Envelope envelope = mail.envelope();
        return new Derivation(
                envelope.messageId(),
                envelope.inReplyTo() != null || envelope.references().isEmpty()
                        ? envelope.inReplyTo()
                        : envelope.references().getLast(),
                requireNonNullElse(envelope.sentAt(), receivedAt),
                Threading.linksOf(accountId, id, envelope),
                Json.store(Outline.of(mail)),
                Derived.pack(mail),
                ReturnedMail.mayBe(mail));
    }
}
