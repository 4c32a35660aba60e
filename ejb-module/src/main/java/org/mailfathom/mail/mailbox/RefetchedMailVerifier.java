package org.mailfathom.mail.mailbox;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.mailfathom.platform.blobs.BlobBatch;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/** Compares the mail that a rewind has downloaded again with the stored copies, and replaces the damaged ones. */
record RefetchedMailVerifier(Database database, RawMailStore rawStore) {
    /** Returns the downloads that must still be stored: new mail, and mail that differs from the stored email. */
    Map<PendingDownload, DownloadedMail> verify(Map<PendingDownload, DownloadedMail> downloads) throws IOException {
        List<Long> keys = downloads.keySet().stream()
                .map(PendingDownload::storedKey)
                .filter(Objects::nonNull)
                .toList();
        if (keys.isEmpty()) {
            return downloads;
        }
        Map<Long, RawMail> stored = Maps.uniqueIndex(rawStore.load(keys), RawMail::key);
        Map<PendingDownload, DownloadedMail> others = new LinkedHashMap<>();
        List<PendingDownload> same = new ArrayList<>();
        for (var fetched : downloads.entrySet()) {
            if (stored.get(fetched.getKey().storedKey()) instanceof RawMail mail
                    && isSameMail(mail, fetched.getValue())) {
                same.add(fetched.getKey());
            } else {
                others.put(fetched.getKey(), fetched.getValue());
            }
        }
        database.run(transaction -> {
            transaction.batch(
                    "update placement set urgency = null" + PendingDownload.KEY,
                    same,
                    placement -> Transaction.values(placement.folderId(), placement.uidValidity(), placement.uid()));
            // Gmail's other labels hold the same bytes, and would each count against its download limit.
            transaction.update(
                    "update placement set urgency = null where email_id = any(?)",
                    same.stream()
                            .filter(placement ->
                                    requireNonNull(downloads.get(placement)).gmailId() != null)
                            .map(PendingDownload::storedKey)
                            .toList());
        });
        return others;
    }

    private boolean isSameMail(RawMail mail, DownloadedMail download) throws IOException {
        if (download.bytes().hash(Hashing.sha256()).toString().equals(mail.sha256())) {
            if (!mail.examine().isAsStored()) {
                repair(mail, download.bytes());
            }
            return true;
        }
        // Exchange renders a mail's bytes anew for each fetch. The email keeps its first bytes, and so its id.
        String messageId = DerivedEmailData.of(mail.accountId(), mail.id(), download.bytes(), false, mail.receivedAt())
                .messageId();
        return mail.examine().isAsStored()
                && !database.call(transaction -> transaction.numbers(
                                "select id from email where id = ? and message_id = ?", mail.key(), messageId))
                        .isEmpty();
    }

    private void repair(RawMail mail, ByteSource bytes) throws IOException {
        byte[] inline = RawMailStore.inline(bytes);
        DerivedEmailData derived = DerivedEmailData.of(
                mail.accountId(), mail.id(), bytes, bytes.size() != mail.sizeBytes(), mail.receivedAt());
        try (BlobBatch blobs = rawStore.begin()) {
            long content = blobs.store(List.of(derived.packWith(inline))).getFirst();
            Map<Long, Long> large =
                    inline == null ? Map.of(mail.key(), RawMailStore.storeLarge(blobs, bytes)) : Map.of();
            database.run(transaction -> {
                EmailRevisions.lock(transaction, mail.accountId());
                EmailContentStore.replace(transaction, Map.of(mail.key(), content));
                transaction.update("delete from large_email where email_id = ?", mail.key());
                RawMailStore.addLarge(transaction, large);
                transaction.update("delete from attachment_text where email_id = ?", mail.key());
                EmailRevisions.touch(transaction, mail.accountId(), List.of(mail.key()));
            });
        }
    }
}
