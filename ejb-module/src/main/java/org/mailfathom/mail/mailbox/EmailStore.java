package org.mailfathom.mail.mailbox;

import jakarta.inject.Inject;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.ParallelMapper;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/**
 * Stores downloaded mail, once for each set of bytes. An email and its placements commit together. It writes in JDBC
 * batches, since ingest is the hot path and {@code mfctl import} runs it with no container.
 */
@Component
public final class EmailStore {
    /** How many emails an ordinary transaction handles. */
    public static final int MAX_BATCH_SIZE = 500;

    /** Of a larger mail only the headers are mirrored, and nothing is imported. */
    public static final long MAX_MAIL_BYTES = 250L << 20;

    private final Database database;
    private final FreshEmails freshEmails;
    private final RawMailStore rawStore;
    private final ParallelMapper parallelMapper;

    @Inject
    public EmailStore(
            Database database, RawMailStore rawStore, ParallelMapper parallelMapper, FreshEmails freshEmails) {
        this.freshEmails = freshEmails;
        this.parallelMapper = parallelMapper;
        this.database = database;
        this.rawStore = rawStore;
    }

    /** Stores what the sync has downloaded from its queue. */
    public void store(String accountId, Map<PendingDownload, DownloadedMail> downloads) throws IOException {
        prepare(accountId, new RefetchedMailVerifier(database, rawStore).verify(downloads))
                .commit(
                        (transaction, keys) -> {
                            place(transaction, keys);
                            return Stream.concat(
                                            keys.values().stream(),
                                            keys.keySet().stream()
                                                    .map(PendingDownload::storedKey)
                                                    .filter(Objects::nonNull))
                                    .toList();
                        },
                        true);
    }

    /** Begins to parse those of the mails that are not stored yet. */
    public <P> EmailBatch<P> prepare(String accountId, Map<P, DownloadedMail> downloads) throws IOException {
        return new EmailBatch<>(database, rawStore, parallelMapper, freshEmails, accountId, downloads);
    }

    /** On Gmail: places the mail that is already stored under another label, and gives back the rest. */
    public List<PendingDownload> placeKnownGmail(String accountId, List<PendingDownload> placements) {
        return database.call(transaction -> {
            EmailRevisions.lock(transaction, accountId);
            Map<Long, Long> keysByGmailId = new HashMap<>();
            transaction.forEachAmong(
                    "select gmail_id, id, account_id from email where gmail_id = any(?)",
                    row -> {
                        if (row.getString(3).equals(accountId)) {
                            keysByGmailId.put(row.getLong(1), row.getLong(2));
                        }
                    },
                    placements.stream()
                            .map(PendingDownload::fingerprint)
                            .filter(Objects::nonNull)
                            .toList());
            Map<PendingDownload, Long> known = new HashMap<>();
            for (PendingDownload placement : placements) {
                if (placement.storedKey() == null && keysByGmailId.get(placement.fingerprint()) instanceof Long key) {
                    known.put(placement, key);
                }
            }
            place(transaction, known);
            EmailRevisions.touchPlacements(transaction, accountId, known.values());
            return placements.stream()
                    .filter(placement -> !known.containsKey(placement))
                    .toList();
        });
    }

    private static void place(Transaction transaction, Map<PendingDownload, Long> emailKeys) {
        transaction.batch(
                "update placement set email_id = ?, urgency = null" + PendingDownload.KEY,
                emailKeys.entrySet(),
                placed -> Transaction.values(
                        placed.getValue(),
                        placed.getKey().folderId(),
                        placed.getKey().uidValidity(),
                        placed.getKey().uid()));
    }
}
