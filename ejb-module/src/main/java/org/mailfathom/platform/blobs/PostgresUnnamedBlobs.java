package org.mailfathom.platform.blobs;

import static java.util.stream.Collectors.joining;

import java.util.stream.LongStream;
import org.mailfathom.platform.database.Transaction;

/** Has PostgreSQL find the blobs that no row names, since it may hold more blobs than a node has memory for their ids. */
final class PostgresUnnamedBlobs {
    private PostgresUnnamedBlobs() {}

    /** Those in its own tables and those in the bucket, in rising order. */
    static long[] ids(Transaction transaction) {
        String unnamed = BlobColumns.all().stream()
                .map(column -> "not exists (select 1 from %s named where named.%s = stored.id)"
                        .formatted(column.table(), column.name()))
                .collect(joining(" and "));
        LongStream.Builder ids = LongStream.builder();
        transaction.forEach(
                "select distinct id from (select id from blob_small union all select id from blob_piece union all select id from blob_object) stored where "
                        + unnamed + " order by id",
                row -> ids.add(row.getLong(1)));
        return ids.build().toArray();
    }
}
