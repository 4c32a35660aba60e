package org.mailfathom.mail.mailbox;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.ThreadId;
import org.mailfathom.platform.database.Transaction;

/**
 * A stored email: one set of bytes in one account. {@link EmailStore} writes these rows in batches.
 *
 * @param key by which rows and the index refer to it. No caller sees it, since it reveals how much mail there is
 * @param wasHidden it has once left a hidden folder
 * @param contentBlob holds its {@link StoredContent}, unless that has yet to move out of the old tables
 */
public record Email(
        long key,
        String accountId,
        EmailId id,
        String sha256,
        long sizeBytes,
        long threadKey,
        ThreadId threadId,
        Instant receivedAt,
        boolean wasHidden,
        long contentRevision,
        @Nullable Long contentBlob) {

    /** Reads by SQL, since every page of results does this, and an entity costs several times as much. */
    static List<Email> among(Transaction transaction, Collection<Long> keys) {
        return transaction.listAmong(
                "select id, account_id, public_id, sha256, size_bytes, thread_key, thread_id, received_at, was_hidden, content_revision, content_blob from email where id = any(?)",
                row -> new Email(
                        row.getLong(1),
                        row.getString(2),
                        new EmailId(row.getString(3)),
                        row.getString(4),
                        row.getLong(5),
                        row.getLong(6),
                        new ThreadId(row.getString(7)),
                        Instant.ofEpochMilli(row.getLong(8)),
                        row.getBoolean(9),
                        row.getLong(10),
                        row.getObject(11, Long.class)),
                keys);
    }
}
