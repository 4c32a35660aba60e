package org.mailfathom.platform.blobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteSource;
import com.google.common.primitives.Longs;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.S3Settings;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.s3.S3Bucket;
import org.mailfathom.platform.s3.S3Exception;

/**
 * Keeps each large blob as an object in a bucket. Every object has a row, and the bucket is never listed, so a sweep deletes only
 * what this database has uploaded. Blobs from before the bucket stay where they are, until they are moved.
 */
final class S3LargeBlobs implements LargeBlobs, Closeable {
    private final S3Bucket bucket;
    private final Database database;
    private final Home home;
    private final LargeBlobs local;
    private volatile @Nullable S3Directory owned;

    S3LargeBlobs(S3Settings settings, Database database, Home home, LargeBlobs local) {
        this.bucket = new S3Bucket(settings);
        this.database = database;
        this.home = home;
        this.local = local;
    }

    @Override
    public OutputStream create(long id) throws IOException {
        String key = ownedDirectory().keyOf(id);
        update("insert into blob_object (id, whole) values (?, false)", id);
        return bucket.create(
                key,
                upload -> update("update blob_object set upload = ? where id = ?", upload, id),
                () -> update("update blob_object set whole = true, upload = null where id = ?", id));
    }

    @Override
    public ByteSource source(long id) {
        return new ByteSource() {
            @Override
            public InputStream openStream() throws IOException {
                return directoryWith(id).orElse(null) instanceof S3Directory directory
                        ? bucket.read(directory.keyOf(id))
                        : local.source(id).openStream();
            }
        };
    }

    @Override
    public long[] ids() throws IOException {
        return LongStream.concat(LongStream.of(objectIds()), LongStream.of(local.ids()))
                .distinct()
                .toArray();
    }

    @Override
    public void delete(long id) throws IOException {
        local.delete(id);
        deleteObject(id);
    }

    @Override
    public void close() {
        bucket.close();
    }

    /** The first call checks that this database may write and delete in its directory, and that the bucket has its objects. */
    S3Directory ownedDirectory() throws IOException {
        if (owned instanceof S3Directory checked) {
            return checked;
        }
        S3Directory directory = S3Directory.of(database, home);
        String place = database.call(transaction -> S3Directory.placeOf(transaction, home));
        String address = bucket.addressOf(directory.name());
        if (!place.equals(directory.owner())) {
            throw new S3Exception(
                    address + " belongs to " + directory.owner() + ", and this is " + place
                            + ". If that has moved here, run: mfctl s3 claim. If this is a copy, make it with mfctl backup and restore, or each would delete the other's mail.");
        }
        try {
            bucket.read(directory.markerKey()).close();
        } catch (NoSuchFileException absent) {
            if (database.call(S3Directory::hasObjects)) {
                throw new S3Exception(
                        "There is no " + address
                                + ", where this home's large blobs should be. Put storage.s3.endpoint, bucket and prefix back as they were, or copy that directory there.");
            }
        }
        try (OutputStream marker = bucket.create(directory.markerKey(), upload -> {}, () -> {})) {
            marker.write((place + "\n").getBytes(UTF_8));
        }
        owned = directory;
        return directory;
    }

    long[] localIds() throws IOException {
        return local.ids();
    }

    long[] objectIds() {
        return Longs.toArray(database.call(transaction -> transaction.numbers("select id from blob_object")));
    }

    /** At each step of a move, {@link #source} finds a whole copy. So a move that was killed can simply be repeated. */
    void moveToBucket(long id) throws IOException {
        if (directoryWith(id).isEmpty()) {
            deleteObject(id);
            copy(local, this, id);
            database.run(Transaction::flushToDisk);
        }
        local.delete(id);
    }

    void moveFromBucket(long id) throws IOException {
        if (directoryWith(id).isPresent()) {
            local.delete(id);
            copy(this, local, id);
            update("update blob_object set whole = false where id = ?", id);
            database.run(Transaction::flushToDisk);
        }
        deleteObject(id);
    }

    /** Only once it has no objects. */
    void deleteDirectory() throws IOException {
        bucket.delete(ownedDirectory().markerKey());
        database.run(S3Directory::abandon);
        owned = null;
    }

    /** The stream is not closed if reading fails, since closing it would mark a part as the whole. */
    private static void copy(LargeBlobs from, LargeBlobs to, long id) throws IOException {
        try (InputStream in = from.source(id).openStream()) {
            OutputStream out = to.create(id);
            in.transferTo(out);
            out.close();
        }
    }

    private Optional<S3Directory> directoryWith(long id) {
        return database.call(transaction -> transaction
                        .numbers("select 1 from blob_object where id = ? and whole", id)
                        .isEmpty()
                ? Optional.empty()
                : S3Directory.find(transaction));
    }

    private void deleteObject(long id) throws IOException {
        Optional<String> upload = database.call(transaction -> transaction.first(
                "select coalesce(upload, '') from blob_object where id = ?", row -> row.getString(1), id));
        if (upload.isPresent()) {
            String key = ownedDirectory().keyOf(id);
            if (!upload.get().isEmpty()) {
                bucket.abort(key, upload.get());
            }
            bucket.delete(key);
            update("delete from blob_object where id = ?", id);
        }
    }

    private void update(String sql, Object... parameters) {
        database.run(transaction -> transaction.update(sql, parameters));
    }
}
