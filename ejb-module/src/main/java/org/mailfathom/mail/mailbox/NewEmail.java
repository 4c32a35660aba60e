package org.mailfathom.mail.mailbox;

import com.google.common.hash.HashCode;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.ThreadId;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.platform.blobs.BlobBatch;

/** A new mail, parsed and compressed. That is done before the transaction, which then stays short. */
@SuppressWarnings("ArrayRecordComponent")
record NewEmail(
        EmailId id,
        String sha256,
        long sizeBytes,
        @Nullable Long gmailId,
        Instant receivedAt,
        ParsedMail mail,
        @Nullable String parentMessageId,
        Instant sentAt,
        List<ThreadId> links,
        ThreadClues clues,
        boolean mayBeReturned,
        byte[] content,
        @Nullable Long largeBlob) {
    static NewEmail of(String accountId, EmailId id, HashCode hash, DownloadedMail download, BlobBatch blobs)
            throws IOException {
        DerivedEmailData derived =
                DerivedEmailData.of(accountId, id, download.bytes(), download.headersOnly(), download.receivedAt());
        byte[] inline = RawMailStore.inline(download.bytes());
        return new NewEmail(
                id,
                hash.toString(),
                download.headersOnly() ? download.sizeBytes() : download.bytes().size(),
                download.gmailId(),
                download.receivedAt().equals(Instant.EPOCH) ? derived.sentAt() : download.receivedAt(),
                derived.mail(),
                derived.parentMessageId(),
                derived.sentAt(),
                derived.links(),
                derived.clues(),
                derived.mayBeReturned(),
                derived.packWith(inline),
                inline == null ? RawMailStore.storeLarge(blobs, download.bytes()) : null);
    }
}
