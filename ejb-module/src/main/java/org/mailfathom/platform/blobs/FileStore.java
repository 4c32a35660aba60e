package org.mailfathom.platform.blobs;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import com.google.common.io.ByteSource;
import com.google.common.io.CountingOutputStream;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.WritableBytes;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/** Stores uploaded and attached files as blobs. A file stays while something holds it, and is deleted if it has no holder after an hour. */
@Component
public final class FileStore {

    private static final Duration GRACE = Duration.ofHours(1);

    private static final String UNHELD =
            "not exists (select 1 from stored_file_holder h where h.file_id = stored_file.id)";

    @Inject
    Database database;

    @Inject
    Clock clock;

    @Inject
    BlobStore blobs;

    /** Call this outside a transaction. */
    public StoredFile store(WritableBytes bytes) throws IOException {
        String id = UUID.randomUUID().toString();
        var stored = new AtomicReference<StoredFile>();
        try (BlobBatch batch = blobs.begin()) {
            long blobId = batch.store(out -> {
                var counting = new CountingOutputStream(out);
                var hashing = new HashingOutputStream(Hashing.sha256(), counting);
                bytes.writeTo(hashing);
                stored.set(
                        new StoredFile(id, counting.getCount(), hashing.hash().toString()));
            });
            database.run(transaction -> transaction.update(
                    "insert into stored_file (id, created_at, blob_id) values (?, ?, ?)", id, clock.millis(), blobId));
        }
        return requireNonNull(stored.get());
    }

    /**
     * Stores a copy of something only once, however often it is asked for.
     *
     * @param originalId has no slash
     * @param description tells the original from a later one under the same id
     */
    public StoredFile storeOnce(String originalId, Object description, WritableBytes bytes) throws IOException {
        String name = originalId + "/"
                + Hashing.sha256().hashBytes(Json.store(description)).toString().substring(0, 8);
        Optional<StoredFile> known = database.call(transaction -> {
            transaction.update("update stored_file set created_at = ? where copy_of = ?", clock.millis(), name);
            return transaction.first(
                    "select id, size_bytes, sha256 from stored_file where copy_of = ?",
                    row -> new StoredFile(row.getString(1), row.getLong(2), row.getString(3)),
                    name);
        });
        if (known.isPresent()) {
            return known.get();
        }
        StoredFile file = store(bytes);
        database.run(transaction -> transaction.update(
                "update stored_file set copy_of = ?, size_bytes = ?, sha256 = ? where id = ?",
                name,
                file.sizeBytes(),
                file.sha256(),
                file.id()));
        return file;
    }

    /** Read it outside a transaction. */
    public ByteSource bytesOf(StoredFile file) {
        return new ByteSource() {
            @Override
            public InputStream openStream() throws IOException {
                return database.call(transaction -> transaction.first(
                                "select blob_id from stored_file where id = ?",
                                row -> row.getObject(1, Long.class) instanceof Long blobId
                                        ? blobs.source(blobId)
                                        : StoredFileMigration.piecesOf(database, file.id(), file.sizeBytes()),
                                file.id()))
                        .orElseThrow(() -> new IOException("The stored file " + file.id() + " is gone"))
                        .openStream();
            }

            @Override
            public long size() {
                return file.sizeBytes();
            }
        };
    }

    public boolean has(StoredFile file) {
        return !database.call(transaction -> transaction.numbers("select 1 from stored_file where id = ?", file.id()))
                .isEmpty();
    }

    /** From now on the holder holds these files, and no others. */
    public static void hold(Transaction transaction, String holder, Collection<StoredFile> files) {
        transaction.update("delete from stored_file_holder where holder = ?", holder);
        transaction.batch(
                "insert into stored_file_holder (holder, file_id) values (?, ?)",
                files.stream().map(StoredFile::id).distinct().toList(),
                id -> Transaction.values(holder, id));
    }

    /** Lets the hold expire at that time, or never if it is null. */
    public static void holdUntil(Transaction transaction, String holder, @Nullable Instant until) {
        transaction.update(
                "update stored_file_holder set held_until = ? where holder = ?", Transaction.millis(until), holder);
    }

    public void deleteUnheld() {
        long before = clock.instant().minus(GRACE).toEpochMilli();
        database.run(transaction -> transaction.update("delete from stored_file_holder where held_until < ?", before));
        database.call(transaction -> transaction.list(
                        "select id from stored_file where created_at < ? and " + UNHELD,
                        row -> row.getString(1),
                        before))
                .forEach(this::deleteUnlessHeld);
    }

    public void deleteUnlessHeld(String id) {
        database.run(transaction -> transaction.update("delete from stored_file where id = ? and " + UNHELD, id));
    }

    /** Deletes an erased holder's files at once, unless another holds them too. */
    public static void discard(Transaction transaction, String holder) {
        List<String> held = transaction.list(
                "select file_id from stored_file_holder where holder = ?", row -> row.getString(1), holder);
        hold(transaction, holder, List.of());
        transaction.update("delete from stored_file where id = any(?) and " + UNHELD, held);
    }

    /** Deletes the copies that {@link #storeOnce} made of the erased originals, and returns their holders. */
    public static Set<String> discardCopies(Transaction transaction, Predicate<String> isErasedOriginal) {
        List<String> copies = new ArrayList<>();
        transaction.forEach("select id, copy_of from stored_file where copy_of is not null", row -> {
            if (isErasedOriginal.test(row.getString(2).replaceFirst("/.*", ""))) {
                copies.add(row.getString(1));
            }
        });
        List<String> holders = transaction.list(
                "select holder from stored_file_holder where file_id = any(?)", row -> row.getString(1), copies);
        transaction.update("delete from stored_file_holder where file_id = any(?)", copies);
        transaction.update("delete from stored_file where id = any(?)", copies);
        return Set.copyOf(holders);
    }
}
