package org.mailfathom.mail.mailbox;

import com.google.auto.service.AutoService;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.mailfathom.platform.blobs.BlobBatch;
import org.mailfathom.platform.blobs.BlobMigration;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.database.Database;

/** Moves what schema version 10 stored of each email in rows: its text, its list fields and, unless it is large, its bytes. */
@AutoService(BlobMigration.class)
public final class EmailContentMigration implements BlobMigration {
    /** The rows of one step are in memory together, and each may have a megabyte of text. */
    private static final int BATCH_SIZE = 200;

    private record Unmoved(long key, String accountId) {}

    @Override
    public boolean moveSome(Settings settings, Database database, BlobBatch batch) throws IOException {
        List<Unmoved> next = next(database);
        if (next.isEmpty()) {
            return false;
        }
        List<Schema10EmailRows> rows =
                database.call(transaction -> Schema10EmailRows.load(transaction, Lists.transform(next, Unmoved::key)));
        List<Long> keys = Lists.transform(rows, Schema10EmailRows::key);
        List<Long> blobIds =
                batch.store(rows.stream().map(row -> row.content().pack()).toList());
        database.run(transaction -> {
            EmailRevisions.lock(transaction, next.getFirst().accountId());
            // A re-derivation or a repair may have given some their content meanwhile.
            Set<Long> due =
                    Set.copyOf(transaction.numbers("select email_id from email_text where email_id = any(?)", keys));
            Map<Long, Long> moved = new HashMap<>();
            IntStream.range(0, keys.size())
                    .filter(number -> due.contains(keys.get(number)))
                    .forEach(number -> moved.put(keys.get(number), blobIds.get(number)));
            EmailContentStore.replace(transaction, moved);
        });
        return true;
    }

    /** The next emails of one account. */
    private static List<Unmoved> next(Database database) {
        List<Unmoved> found = database.call(transaction -> transaction.list(
                "select id, account_id from email where id = any(?) order by id",
                row -> new Unmoved(row.getLong(1), row.getString(2)),
                transaction.numbers("select email_id from email_text order by email_id limit ?", BATCH_SIZE)));
        return found.stream()
                .filter(email -> email.accountId().equals(found.getFirst().accountId()))
                .toList();
    }
}
