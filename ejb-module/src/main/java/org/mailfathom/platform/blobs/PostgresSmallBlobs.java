package org.mailfathom.platform.blobs;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/** Keeps each small blob as a row, which it writes by SQL since they come in thousands. */
final class PostgresSmallBlobs implements SmallBlobs {
    private static final int DELETED_AT_ONCE = 2_000;

    private final Database database;
    private final BlobIds ids = new BlobIds();

    PostgresSmallBlobs(Database database) {
        this.database = database;
    }

    @Override
    public int maxStreamBytes() {
        return 1 << 20;
    }

    @Override
    public List<Long> write(List<byte[]> blobs, Consumer<List<Long>> beforeWriting) {
        List<Long> given = ids.newSmall(blobs);
        beforeWriting.accept(given);
        insert(Streams.zip(given.stream(), blobs.stream(), Map::entry).toList());
        return given;
    }

    @Override
    public void restore(SortedMap<Long, byte[]> blobs) {
        insert(blobs.entrySet());
    }

    @Override
    public Map<Long, byte[]> read(Collection<Long> wanted) {
        Map<Long, byte[]> found = HashMap.newHashMap(wanted.size());
        database.run(transaction -> transaction.forEach(
                "select id, bytes from blob_small where id = any(?)",
                row -> found.put(row.getLong(1), row.getBytes(2)),
                wanted));
        return found;
    }

    @Override
    public long[] ids() {
        LongStream.Builder all = LongStream.builder();
        database.run(transaction -> transaction.forEach("select id from blob_small", row -> all.add(row.getLong(1))));
        return all.build().toArray();
    }

    /** The bytes stay in PostgreSQL's files until a vacuum has freed them, and they are written over. */
    @Override
    public void remove(long[] dead, boolean thorough) {
        for (List<Long> some : Lists.partition(Longs.asList(dead), DELETED_AT_ONCE)) {
            database.run(transaction -> transaction.update("delete from blob_small where id = any(?)", some));
        }
    }

    @Override
    public void close() {}

    private void insert(Collection<Map.Entry<Long, byte[]>> blobs) {
        database.run(transaction -> transaction.batch(
                "insert into blob_small (id, bytes) values (?, ?)",
                blobs,
                blob -> Transaction.values(blob.getKey(), blob.getValue())));
    }
}
