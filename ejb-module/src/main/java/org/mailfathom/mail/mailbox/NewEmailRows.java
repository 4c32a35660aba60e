package org.mailfathom.mail.mailbox;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.ThreadId;
import org.mailfathom.platform.database.Transaction;

/** Gives new emails their keys, revisions and threads, and inserts them. The caller has locked their account. */
final class NewEmailRows {

    /** Each value of {@code email_id_blocks} is followed by this many keys. */
    private static final int KEYS_PER_BLOCK = 999;

    private record Row(NewEmail email, long contentBlob, long key) {}

    private record Threaded(Row row, long revision, ThreadAssigner.MailThread thread) {}

    private final Transaction transaction;
    private final String accountId;
    private final List<Row> rows = new ArrayList<>();

    NewEmailRows(Transaction transaction, String accountId) {
        this.transaction = transaction;
        this.accountId = accountId;
    }

    void add(NewEmail email, long contentBlob) {
        long previousKey = rows.size() % KEYS_PER_BLOCK == 0
                ? transaction.numbers("select nextval('email_id_blocks')").getFirst()
                : rows.getLast().key();
        rows.add(new Row(email, contentBlob, previousKey + 1));
    }

    /** Also hands the emails to the indexer. Returns their keys. */
    Map<EmailId, Long> insert(FreshEmails freshEmails, EmailContentStore contents) {
        if (rows.isEmpty()) {
            return Map.of();
        }
        var unlinked = new UnlinkedReplies(
                transaction,
                accountId,
                contents,
                rows.stream().map(NewEmailRows::arrivalOf).toList());
        List<Threaded> threaded = assignThreads(unlinked.pairs());
        transaction.batch("""
                insert into email (id, account_id, public_id, sha256, size_bytes, gmail_id, thread_key, thread_id, message_id, parent_message_id,
                    sent_at, received_at, content_blob, revision, content_revision) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""", threaded, this::valuesOf);
        unlinked.save();
        Map<EmailId, Long> keys = new HashMap<>();
        Map<Long, Long> large = new HashMap<>();
        List<Long> returned = new ArrayList<>();
        for (Row row : rows) {
            keys.put(row.email().id(), row.key());
            if (row.email().largeBlob() instanceof Long blobId) {
                large.put(row.key(), blobId);
            }
            if (row.email().mayBeReturned()) {
                returned.add(row.key());
            }
        }
        RawMailStore.addLarge(transaction, large);
        new ReturnedMailQueue(transaction).add(returned);
        freshEmails.add(threaded.stream().map(this::entryOf).toList());
        return keys;
    }

    private static UnlinkedReplies.Arrival arrivalOf(Row row) {
        NewEmail email = row.email();
        return new UnlinkedReplies.Arrival(
                new UnlinkedReplies.Member(
                        row.key(), email.sentAt().toEpochMilli(), email.links().getFirst()),
                email.clues(),
                email.mail());
    }

    private List<Threaded> assignThreads(List<UnlinkedReplies.Pair> pairs) {
        long revision = EmailRevisions.reserve(transaction, accountId, rows.size());
        List<ThreadId> links = new ArrayList<>();
        rows.forEach(row -> links.addAll(row.email().links()));
        var threads = new ThreadAssigner(transaction, links, pairs);
        List<Threaded> threaded = new ArrayList<>();
        for (Row row : rows) {
            threaded.add(new Threaded(
                    row, ++revision, threads.join(row.key(), row.email().links())));
        }
        EmailRevisions.touch(transaction, accountId, threads.save());
        return threaded;
    }

    private @Nullable Object[] valuesOf(Threaded threaded) {
        NewEmail email = threaded.row().email();
        return Transaction.values(
                threaded.row().key(),
                accountId,
                email.id().value(),
                email.sha256(),
                email.sizeBytes(),
                email.gmailId(),
                threaded.thread().key(),
                threaded.thread().id().value(),
                email.mail().envelope().messageId(),
                email.parentMessageId(),
                email.sentAt().toEpochMilli(),
                email.receivedAt().toEpochMilli(),
                threaded.row().contentBlob(),
                threaded.revision(),
                threaded.revision());
    }

    private FreshEmails.Entry entryOf(Threaded threaded) {
        NewEmail email = threaded.row().email();
        return new FreshEmails.Entry(
                threaded.row().key(),
                threaded.revision(),
                accountId,
                threaded.thread().key(),
                email.sizeBytes(),
                email.receivedAt(),
                email.mail());
    }
}
