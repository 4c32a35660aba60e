package org.mailfathom.mail.mailbox;

import com.github.luben.zstd.ZstdException;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.database.Transaction;

/**
 * An email's content as schema version 10 stored it, until {@link EmailContentMigration} has moved it. Its text and its bytes
 * are each under zstd.
 *
 * @param contentBlob is set if it has moved, and then nothing else is
 */
@SuppressWarnings("ArrayRecordComponent")
record Schema10EmailRows(
        long key,
        @Nullable Long contentBlob,
        byte @Nullable [] outline,
        byte @Nullable [] text,
        byte @Nullable [] bytes) {

    /** It is one statement, so that it sees each email either before its move or after it. */
    static List<Schema10EmailRows> load(Transaction transaction, Collection<Long> keys) {
        return transaction.listAmong(
                """
                select e.id, e.content_blob, e.outline, t.compressed, b.compressed from email e
                left join email_text t on t.email_id = e.id left join email_bytes b on b.email_id = e.id
                where e.id = any(?)""",
                row -> new Schema10EmailRows(
                        row.getLong(1),
                        row.getObject(2, Long.class),
                        row.getBytes(3),
                        row.getBytes(4),
                        row.getBytes(5)),
                keys);
    }

    static void delete(Transaction transaction, Collection<Long> keys) {
        transaction.update("delete from email_text where email_id = any(?)", keys);
        transaction.update("delete from email_bytes where email_id = any(?)", keys);
    }

    StoredContent content() {
        return StoredContent.of(outline, unlessDamaged(text), unlessDamaged(bytes));
    }

    private static byte @Nullable [] unlessDamaged(byte @Nullable [] compressed) {
        try {
            return compressed == null ? null : MailCompression.decompress(compressed);
        } catch (ZstdException | ArithmeticException | IllegalArgumentException damaged) {
            return null;
        }
    }
}
