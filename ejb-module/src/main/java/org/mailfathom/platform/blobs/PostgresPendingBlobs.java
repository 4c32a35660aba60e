package org.mailfathom.platform.blobs;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.LongStream;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.LeaseFence;

/** The pending blobs of all nodes. Those of a node that has died expire. */
record PostgresPendingBlobs(Database database) implements PendingBlobs {
    private static final Logger LOG = Logger.getLogger(PostgresPendingBlobs.class.getName());

    /** Far longer than any batch is open, since a blob that expires early is lost. */
    private static final String LIFETIME = "interval '6 hours'";

    @Override
    public void add(UUID batch, List<Long> ids) {
        byte[] packed = new byte[ids.size() * Long.BYTES];
        ids.forEach(ByteBuffer.wrap(packed)::putLong);
        database.run(transaction -> transaction.update(
                "insert into blob_pending (batch, first_id, ids, added_at) values (?, ?, ?, clock_timestamp())",
                batch.toString(),
                ids.getFirst(),
                packed));
    }

    /** It works without a lease, and never fails, since the batch's rows may have committed. */
    @Override
    public void end(UUID batch) {
        try {
            LeaseFence.NONE.run(() -> database.run(
                    transaction -> transaction.update("delete from blob_pending where batch = ?", batch.toString())));
        } catch (RuntimeException e) {
            LOG.log(Level.FINE, "A batch of blobs stays pending until it expires", e);
        }
    }

    @Override
    public long[] ids() {
        LongStream.Builder ids = LongStream.builder();
        database.run(transaction -> {
            transaction.update(
                    "delete from blob_pending where batch in (select batch from blob_pending group by batch having max(added_at) < clock_timestamp() - "
                            + LIFETIME + ")");
            transaction.forEach("select ids from blob_pending", row -> {
                for (ByteBuffer packed = ByteBuffer.wrap(row.getBytes(1)); packed.hasRemaining(); ) {
                    ids.add(packed.getLong());
                }
            });
        });
        return ids.build().toArray();
    }
}
