package org.mailfathom.platform.blobs;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.encryption.DataKey;
import org.mailfathom.platform.encryption.DecryptionException;

/**
 * Encrypts or decrypts every blob of a stopped home. A blob never changes, so each is stored again, and its row gets the new id.
 * A blob is known to be encrypted when the key opens it, so a conversion that was killed can be run again, in either direction.
 */
public final class BlobConversion {
    private static final int ROWS_AT_ONCE = 500;
    private static final int READ_AT_ONCE = 25;
    private static final int WRITTEN_AT_ONCE_BYTES = 8 << 20;

    /** The space of the old blobs is freed whenever so much has been stored again, or a tenth of the blobs if that is more. */
    private static final long SWEEP_AFTER_BYTES = 256 << 20;

    private record Row(long blobId, List<Object> primaryKey) {}

    private final Settings settings;
    private final Database database;
    private final BlobStore stored;
    private final DataKey key;
    private final BlobStore decrypted;
    private final boolean encrypting;
    private long unsweptBytes;
    private long unsweptBlobs;
    private long lostBlobs;

    /** {@code stored} is {@link BlobStore#ofHome}. */
    public BlobConversion(Settings settings, Database database, BlobStore stored, DataKey key, boolean encrypting) {
        this.settings = settings;
        this.database = database;
        this.stored = stored;
        this.key = key;
        this.decrypted = stored.under(key);
        this.encrypting = encrypting;
    }

    /**
     * Leaves no byte in the other form, and returns how many blobs are missing or damaged.
     *
     * @param progress gets how many blobs are done, and of how many
     */
    public long run(BiConsumer<Long, Long> progress) throws IOException {
        stored.start();
        for (BlobMigration migration : BlobMigration.all()) {
            for (boolean more = true; more; ) {
                try (BlobBatch batch = target().begin()) {
                    more = migration.moveSome(settings, database, batch);
                }
            }
            database.run(Transaction::flushToDisk);
            migration.deleteOldFiles(settings.home());
        }
        long total = BlobColumns.namedIds(database).length;
        long done = 0;
        for (BlobColumns.Column column : BlobColumns.all()) {
            List<String> primaryKey = primaryKeyOf(column.table());
            for (List<Row> rows : Lists.partition(rowsOf(column, primaryKey), ROWS_AT_ONCE)) {
                convert(column, primaryKey, rows);
                done += rows.size();
                progress.accept(done, total);
                if (unsweptBytes > SWEEP_AFTER_BYTES && unsweptBlobs > total / 10) {
                    sweep(false);
                }
            }
        }
        sweep(true);
        return lostBlobs;
    }

    private void convert(BlobColumns.Column column, List<String> primaryKey, List<Row> rows) throws IOException {
        try (BlobBatch batch = target().begin()) {
            Map<Long, Long> newIds = new HashMap<>();
            Map<Boolean, List<Long>> byIsLarge =
                    rows.stream().map(Row::blobId).collect(Collectors.partitioningBy(BlobIds::isLarge));
            convertSmall(requireNonNull(byIsLarge.get(false)), batch, newIds);
            for (long id : requireNonNull(byIsLarge.get(true))) {
                convertLarge(id, batch).ifPresent(newId -> newIds.put(id, newId));
            }
            database.run(transaction -> transaction.batch(
                    "update %s set %s = ? where %s = ?"
                            .formatted(column.table(), column.name(), String.join(" = ? and ", primaryKey)),
                    rows.stream()
                            .filter(row -> newIds.containsKey(row.blobId()))
                            .toList(),
                    row -> Stream.concat(Stream.of(requireNonNull(newIds.get(row.blobId()))), row.primaryKey().stream())
                            .toArray()));
            unsweptBlobs += newIds.size();
        }
    }

    /** Each write to the disk is of many blobs, and yet few megabytes are in memory. */
    private void convertSmall(List<Long> ids, BlobBatch batch, Map<Long, Long> newIds) throws IOException {
        Map<Long, byte[]> due = new LinkedHashMap<>();
        long dueBytes = 0;
        for (Iterator<List<Long>> parts = Iterators.partition(ids.iterator(), READ_AT_ONCE); parts.hasNext(); ) {
            List<Long> part = parts.next();
            Map<Long, byte[]> found = stored.readAll(part);
            lostBlobs += part.size() - found.size();
            for (Map.Entry<Long, byte[]> blob : found.entrySet()) {
                Optional<byte[]> opened = key.decrypt(blob.getValue());
                if (opened.isPresent() != encrypting) {
                    due.put(blob.getKey(), opened.orElse(blob.getValue()));
                    dueBytes += blob.getValue().length;
                }
            }
            if (dueBytes > WRITTEN_AT_ONCE_BYTES || !parts.hasNext()) {
                Iterator<Long> given = batch.store(List.copyOf(due.values())).iterator();
                due.keySet().forEach(id -> newIds.put(id, given.next()));
                unsweptBytes += dueBytes;
                due.clear();
                dueBytes = 0;
            }
        }
    }

    /** Empty if it is as it should be, or is lost.  */
    private OptionalLong convertLarge(long id, BlobBatch batch) throws IOException {
        try {
            if (isEncrypted(id) == encrypting) {
                return OptionalLong.empty();
            }
            return OptionalLong.of(batch.store(out ->
                    unsweptBytes += (encrypting ? stored : decrypted).source(id).copyTo(out)));
        } catch (NoSuchFileException | DecryptionException lost) {
            lostBlobs++;
            return OptionalLong.empty();
        }
    }

    private boolean isEncrypted(long largeId) throws IOException {
        try {
            return decrypted.source(largeId).slice(0, 1).read().length > 0;
        } catch (DecryptionException plain) {
            return false;
        }
    }

    private void sweep(boolean thorough) throws IOException {
        BlobSweeper.sweep(stored, database, thorough);
        unsweptBytes = 0;
        unsweptBlobs = 0;
    }

    private BlobStore target() {
        return encrypting ? decrypted : stored;
    }

    /** In the order of their blobs, so that one pack after another becomes free. */
    private List<Row> rowsOf(BlobColumns.Column column, List<String> primaryKey) {
        List<Row> rows = database.call(transaction -> transaction.list(
                "select %1$s, %2$s from %3$s where %1$s is not null"
                        .formatted(column.name(), String.join(", ", primaryKey), column.table()),
                row -> {
                    ImmutableList.Builder<Object> values = ImmutableList.builder();
                    for (String name : primaryKey) {
                        values.add(row.getObject(name));
                    }
                    return new Row(row.getLong(1), values.build());
                }));
        return rows.stream().sorted(Comparator.comparingLong(Row::blobId)).toList();
    }

    private List<String> primaryKeyOf(String table) {
        List<String> columns = database.call(transaction -> transaction.list("""
                select lower(used.column_name) from information_schema.table_constraints primary_key
                join information_schema.key_column_usage used
                on used.constraint_schema = primary_key.constraint_schema and used.constraint_name = primary_key.constraint_name
                where primary_key.table_schema = current_schema and lower(primary_key.table_name) = ?
                and primary_key.constraint_type = 'PRIMARY KEY' order by used.ordinal_position""", row -> row.getString(1), table));
        Preconditions.checkState(!columns.isEmpty(), "The table %s names blobs, and needs a primary key", table);
        return columns;
    }
}
