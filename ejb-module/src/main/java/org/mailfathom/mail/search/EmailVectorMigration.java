package org.mailfathom.mail.search;

import com.google.auto.service.AutoService;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.blobs.BlobBatch;
import org.mailfathom.platform.blobs.BlobMigration;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.embedding.EmbeddingModelIdentity;
import org.mailfathom.platform.embedding.PassageDigest;

/** Moves the vectors that schema version 10 kept in the rows of {@code email_vectors}. */
@AutoService(BlobMigration.class)
public final class EmailVectorMigration implements BlobMigration {
    private static final int BATCH_SIZE = 500;

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record OldRow(
            long key, long profileId, @Nullable Long digest, byte[] vectors) {}

    @Override
    public boolean moveSome(Settings settings, Database database, BlobBatch batch) throws IOException {
        List<Long> keys = database.call(
                transaction -> transaction.numbers("select email_id from email_vectors limit ?", BATCH_SIZE));
        move(keys, settings, database, batch);
        return !keys.isEmpty();
    }

    static boolean isDone(Transaction transaction) {
        return transaction.numbers("select email_id from email_vectors limit 1").isEmpty();
    }

    /** Several threads and nodes may move the same emails at once. */
    static void move(Collection<Long> keys, Settings settings, Database database, BlobBatch batch) throws IOException {
        List<OldRow> rows = database.call(transaction -> transaction.list(
                """
                select v.email_id, v.profile_id, v.digest, v.vectors, e.account_id, p.provider
                from email_vectors v join email e on e.id = v.email_id join embedding_profile p on p.id = v.profile_id
                where v.email_id = any(?)""",
                row -> new OldRow(row.getLong(1), row.getLong(2), digestOf(row, settings), row.getBytes(4)),
                keys));
        if (rows.isEmpty()) {
            return;
        }
        Iterator<Long> blobIds =
                batch.store(Lists.transform(rows, OldRow::vectors)).iterator();
        List<Map.Entry<OldRow, Long>> stored =
                rows.stream().map(row -> Map.entry(row, blobIds.next())).toList();
        database.run(transaction -> {
            transaction.numbers(
                    "select email_id from email_vectors where email_id = any(?) order by email_id for update", keys);
            transaction.batch(
                    """
                    insert into email_embedding (email_id, profile_id, blob_id, digest, whole)
                    select v.email_id, v.profile_id, ?, cast(? as bigint), true from email_vectors v where v.email_id = ? and v.profile_id = ?
                    and not exists (select 1 from email_embedding n where n.email_id = v.email_id and n.profile_id = v.profile_id)""",
                    stored,
                    row -> Transaction.values(
                            row.getValue(),
                            row.getKey().digest(),
                            row.getKey().key(),
                            row.getKey().profileId()));
            transaction.update("delete from email_vectors where email_id = any(?)", keys);
        });
    }

    private static @Nullable Long digestOf(ResultSet row, Settings settings) throws SQLException {
        return row.getString("provider").equals(EmbeddingModelIdentity.LOCAL.provider())
                ? null
                : PassageDigest.within(
                        EmailVectorRepository.companyOf(row.getString("account_id"), settings),
                        row.getString("digest"));
    }
}
