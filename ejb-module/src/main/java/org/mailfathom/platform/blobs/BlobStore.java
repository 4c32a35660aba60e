package org.mailfathom.platform.blobs;

import com.google.common.io.ByteSource;
import com.google.common.primitives.Longs;
import jakarta.annotation.Priority;
import jakarta.inject.Inject;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.mailfathom.platform.background.Service;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.HomeEncryption;
import org.mailfathom.platform.encryption.DataKey;
import org.mailfathom.platform.encryption.Encryption;
import org.mailfathom.platform.s3.S3Exception;

/**
 * Stores bytes that rows name by a number. A blob is durable before its row commits, and never changes. It belongs to that one
 * row: a row gets an id only from the {@link BlobBatch} that stored it. {@link BlobSweeper} removes the blobs that no row names.
 */
@Component
@Priority(Service.STORAGE)
public final class BlobStore implements Service, Closeable {
    private static final int RESTORED_AT_ONCE_BYTES = 8 << 20;

    final BlobBackends backends;
    final OpenBatches openBatches = new OpenBatches();

    private final Database database;
    private final SortedMap<Long, byte[]> restored = new TreeMap<>();
    private long restoredBytes;

    @Inject
    public BlobStore(Settings settings, Database database) {
        this(
                BlobBackends.of(
                        settings.home(), settings.database(), settings.storage(), settings.isShared(), database),
                HomeEncryption.of(settings),
                database);
    }

    private BlobStore(BlobBackends stored, Encryption encryption, Database database) {
        this.backends = encryption instanceof DataKey key
                ? new BlobBackends(
                        new EncryptedSmallBlobs(stored.small(), key),
                        new EncryptedLargeBlobs(stored.large(), key),
                        stored.pending(),
                        stored.bucket())
                : stored;
        this.database = database;
    }

    /**
     * Reads and writes the bytes as they are stored, encrypted or not. It is for a backup or a restore, which must work even if the
     * rest of the configuration does not on this machine.
     */
    public static BlobStore ofHome(Home home, Database database) {
        return new BlobStore(
                BlobBackends.of(home, SettingsFile.databaseOf(home), SettingsFile.storageOf(home), false, database),
                Encryption.NONE,
                database);
    }

    /** Refuses to start where the large blobs cannot be found, or are another home's. */
    @Override
    public void start() throws IOException {
        if (backends.bucket() instanceof S3LargeBlobs bucket) {
            bucket.ownedDirectory();
        } else if (database.call(S3Directory::hasObjects)) {
            throw new S3Exception(
                    "This home has large blobs in a bucket, but no storage.s3. Put those keys back. To leave the bucket, then run: mfctl s3 download");
        }
    }

    /** A view of the same blobs that encrypts and decrypts. Close only the store itself. */
    BlobStore under(DataKey key) {
        return new BlobStore(backends, key, database);
    }

    public BlobBatch begin() {
        return new BlobBatch(backends, openBatches.add());
    }

    /** Reads small blobs, and leaves out those that are missing or damaged. A transaction may be open. */
    public Map<Long, byte[]> readAll(Collection<Long> ids) {
        try {
            return ids.isEmpty() ? Map.of() : backends.small().read(ids);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads one small blob. Empty if it is missing or damaged. */
    public Optional<byte[]> read(long id) {
        return Optional.ofNullable(readAll(List.of(id)).get(id));
    }

    /** Streams any blob, outside a transaction. Opening a lost one throws {@link NoSuchFileException}. */
    public ByteSource source(long id) {
        return BlobIds.isLarge(id)
                ? backends.large().source(id)
                : new ByteSource() {
                    @Override
                    public InputStream openStream() throws IOException {
                        return new ByteArrayInputStream(BlobStore.this.read(id).orElseThrow(() -> missing(id)));
                    }
                };
    }

    /** Of every stored blob, named or not, in rising order. */
    public long[] ids() throws IOException {
        long[] ids = Longs.concat(backends.large().ids(), backends.small().ids());
        Arrays.sort(ids);
        return ids;
    }

    /** Fills a new store with another's blobs. Small ones must come in rising order, and are durable once it is closed. */
    public synchronized void restore(long id, ByteSource bytes) throws IOException {
        if (BlobIds.isLarge(id)) {
            try (OutputStream out = backends.large().create(id)) {
                bytes.copyTo(out);
            }
        } else {
            byte[] blob = bytes.read();
            restored.put(id, blob);
            restoredBytes += blob.length;
            if (restoredBytes >= RESTORED_AT_ONCE_BYTES) {
                writeRestored();
            }
        }
    }

    @Override
    public void close(Database closing) throws IOException {
        close();
    }

    @Override
    public synchronized void close() throws IOException {
        SmallBlobs small = backends.small();
        S3LargeBlobs bucket = backends.bucket();
        try (small;
                bucket) {
            writeRestored();
        }
    }

    static NoSuchFileException missing(long id) {
        return new NoSuchFileException("blob " + Long.toHexString(id));
    }

    private void writeRestored() throws IOException {
        if (!restored.isEmpty()) {
            backends.small().restore(restored);
            restored.clear();
            restoredBytes = 0;
        }
    }
}
