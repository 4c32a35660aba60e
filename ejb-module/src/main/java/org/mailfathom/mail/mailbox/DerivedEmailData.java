package org.mailfathom.mail.mailbox;

import static java.util.Objects.requireNonNullElse;

import com.google.common.io.ByteSource;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.ThreadId;
import org.mailfathom.mail.mime.MailParser;
import org.mailfathom.mail.mime.ParsedHeaders;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.platform.core.Json;

/** All that is derived from a mail's bytes, ready to be stored. Both ingest and re-derivation use it. */
@SuppressWarnings("ArrayRecordComponent")
record DerivedEmailData(
        ParsedMail mail,
        @Nullable String messageId,
        @Nullable String parentMessageId,
        Instant sentAt,
        List<ThreadId> links,
        ThreadClues clues,
        byte[] listFields,
        byte[] parsed,
        boolean mayBeReturned) {
    static DerivedEmailData of(String accountId, EmailId id, ByteSource bytes, boolean headersOnly, Instant receivedAt)
            throws IOException {
        ParsedMail mail;
        try (InputStream raw = bytes.openBufferedStream()) {
            mail = MailParser.parse(raw);
        }
        if (headersOnly) {
            mail = mail.withHeadersOnly();
        }
        ParsedHeaders parsedHeaders = mail.envelope();
        return new DerivedEmailData(
                mail,
                parsedHeaders.messageId(),
                parsedHeaders.inReplyTo() != null || parsedHeaders.references().isEmpty()
                        ? parsedHeaders.inReplyTo()
                        : parsedHeaders.references().getLast(),
                requireNonNullElse(parsedHeaders.sentAt(), receivedAt),
                ThreadAssigner.linksOf(accountId, id, parsedHeaders),
                ThreadClues.of(parsedHeaders),
                Json.store(EmailListFields.of(mail)),
                Json.store(mail),
                ReturnedMailQueue.isCandidate(mail));
    }

    /** The email's blob. {@code raw} is null for a large mail. */
    byte[] packWith(byte @Nullable [] raw) {
        return StoredContent.of(listFields, parsed, raw).pack();
    }
}
