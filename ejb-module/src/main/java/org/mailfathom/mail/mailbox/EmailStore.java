package org.mailfathom.mail.mailbox;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.mailfathom.mail.EmailId;
import org.mailfathom.platform.blobs.BlobBatch;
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
    /** No more than one block of {@code email_id_blocks}. */
    public static final int MAX_BATCH_SIZE = 500;

    /** Of a larger mail only the headers are mirrored, and nothing is imported. */
    public static final long MAX_MAIL_BYTES = 250L << 20;

    private final Database database;
    private final RawMailStore rawStore;
    private final ParallelMapper parallelMapper;

    @Inject
    public EmailStore(Database database, RawMailStore rawStore, ParallelMapper parallelMapper) {
        this.parallelMapper = parallelMapper;
        this.database = database;
        this.rawStore = rawStore;
    }

    /** Stores what the sync has downloaded. */
    public void store(String accountId, Map<PendingDownload, DownloadedMail> downloads) throws IOException {
        store(accountId, new RefetchedMailVerifier(database, rawStore).verify(downloads), (transaction, keys) -> {
            place(transaction, keys);
            return Stream.concat(
                            keys.values().stream(),
                            keys.keySet().stream()
                                    .map(PendingDownload::storedKey)
                                    .filter(Objects::nonNull))
                    .toList();
        });
    }

    /**
     * Stores the new mails, and returns how many those were.
     *
     * @param placing receives each download's email key, and returns the emails whose placements it has changed
     */
    <P> int store(
            String accountId,
            Map<P, DownloadedMail> downloads,
            BiFunction<Transaction, Map<P, Long>, List<Long>> placing)
            throws IOException {
        Map<P, EmailId> ids = new LinkedHashMap<>();
        Map<EmailId, Map.Entry<HashCode, DownloadedMail>> distinct = new LinkedHashMap<>();
        for (var download : downloads.entrySet()) {
            HashCode hash = download.getValue().bytes().hash(Hashing.sha256());
            EmailId id = EmailId.of(accountId, hash);
            ids.put(download.getKey(), id);
            distinct.putIfAbsent(id, Map.entry(hash, download.getValue()));
        }
        if (ids.isEmpty()) {
            return 0;
        }
        Map<EmailId, Long> known = database.call(transaction -> keysOf(transaction, distinct.keySet()));
        try (BlobBatch blobs = rawStore.begin()) {
            List<NewEmail> fresh = parallelMapper.map(
                    distinct.entrySet().stream()
                            .filter(mail -> !known.containsKey(mail.getKey()))
                            .toList(),
                    mail -> NewEmail.of(
                            accountId,
                            mail.getKey(),
                            mail.getValue().getKey(),
                            mail.getValue().getValue(),
                            blobs));
            List<Long> contentBlobs = blobs.store(Lists.transform(fresh, NewEmail::content));
            database.run(transaction -> {
                EmailRevisions.lock(transaction, accountId);
                Map<EmailId, Long> keys = new HashMap<>(known);
                Map<EmailId, Long> added = insert(transaction, accountId, fresh, contentBlobs);
                keys.putAll(added);
                Set<Long> changed = new HashSet<>(
                        placing.apply(transaction, Maps.transformValues(ids, id -> requireNonNull(keys.get(id)))));
                new ArrivalQueue(transaction).add(accountId, added.values());
                added.values().forEach(changed::remove);
                EmailRevisions.touchPlacements(transaction, accountId, changed);
            });
            return fresh.size();
        }
    }

    /** On Gmail: places the mail that is already stored under another label, and gives back the rest. */
    public List<PendingDownload> placeKnownGmail(String accountId, List<PendingDownload> placements) {
        return database.call(transaction -> {
            EmailRevisions.lock(transaction, accountId);
            Map<Long, Long> keysByGmailId = new HashMap<>();
            transaction.forEach(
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

    private static Map<EmailId, Long> keysOf(Transaction transaction, Set<EmailId> ids) {
        Map<EmailId, Long> keys = new HashMap<>();
        transaction.forEach(
                "select public_id, id from email where public_id = any(?)",
                row -> keys.put(new EmailId(row.getString(1)), row.getLong(2)),
                ids.stream().map(EmailId::value).toList());
        return keys;
    }

    private static Map<EmailId, Long> insert(
            Transaction transaction, String accountId, List<NewEmail> emails, List<Long> contentBlobs) {
        record Row(NewEmail email, long contentBlob, long key, long revision, ThreadAssigner.MailThread thread) {}

        if (emails.isEmpty()) {
            return Map.of();
        }
        long revision = EmailRevisions.reserve(transaction, accountId, emails.size());
        long key = transaction.numbers("select nextval('email_id_blocks')").getFirst();
        var threadAssigner = new ThreadAssigner(
                transaction,
                emails.stream()
                        .flatMap(email -> email.derived().links().stream())
                        .toList());
        List<Row> rows = new ArrayList<>();
        for (NewEmail email : emails) {
            key++;
            revision++;
            rows.add(new Row(
                    email,
                    contentBlobs.get(rows.size()),
                    key,
                    revision,
                    threadAssigner.join(key, email.derived().links())));
        }
        EmailRevisions.touch(transaction, accountId, threadAssigner.save());
        transaction.batch("""
                insert into email (id, account_id, public_id, sha256, size_bytes, gmail_id, thread_key, thread_id,
                    message_id, parent_message_id, sent_at, received_at, content_blob, revision, content_revision) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""", rows, row -> {
            NewEmail email = row.email();
            return Transaction.values(
                    row.key(),
                    accountId,
                    email.id().value(),
                    email.sha256(),
                    email.sizeBytes(),
                    email.gmailId(),
                    row.thread().key(),
                    row.thread().id().value(),
                    email.derived().messageId(),
                    email.derived().parentMessageId(),
                    email.derived().sentAt().toEpochMilli(),
                    email.receivedAt().toEpochMilli(),
                    row.contentBlob(),
                    row.revision(),
                    row.revision());
        });
        Map<Long, Long> large = new HashMap<>();
        for (Row row : rows) {
            if (row.email().largeBlob() instanceof Long blobId) {
                large.put(row.key(), blobId);
            }
        }
        RawMailStore.addLarge(transaction, large);
        new ReturnedMailQueue(transaction)
                .add(rows.stream()
                        .filter(row -> row.email().derived().mayBeReturned())
                        .map(Row::key)
                        .toList());
        return rows.stream().collect(toMap(row -> row.email().id(), Row::key));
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
