package org.mailfathom.platform.blobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Streams;
import com.google.common.io.ByteSource;
import com.google.common.primitives.Longs;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.database.BackupLock;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.DatabaseCopy;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.platform.maintenance.CompactionScheduler;

/** What every backend must do. This class runs on the home's files or on PostgreSQL, and its subclasses on S3. */
@Tag("store")
class BlobStoreTest {
    /** Three parts on S3, and eleven pieces on PostgreSQL. */
    static final int LARGE = (10 << 20) + 1;

    TestServer server;

    TestServer newServer() throws IOException {
        return new TestServer();
    }

    @BeforeEach
    void start() throws IOException {
        server = newServer();
        server.start();
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    @Test
    void blobsOfEverySizeComeBackAfterARestartAndUnderTheirIdsInAnotherStore() throws IOException {
        Map<Long, byte[]> stored = new TreeMap<>();
        List<byte[]> small = List.of(noise(0), noise(1), noise(9_000));
        try (BlobBatch batch = blobs().begin()) {
            Streams.forEachPair(batch.store(small).stream(), small.stream(), stored::put);
            for (int size : List.of(0, 64 << 10, (64 << 10) + 1, 1 << 20, (1 << 20) + 1, 5 << 20, LARGE)) {
                stored.put(batch.store(out -> out.write(noise(size))), noise(size));
            }
        }
        server.restart();
        assertHolds(blobs(), stored);
        assertThat(blobs().readAll(List.of(1L << 20))).isEmpty();
        assertThatThrownBy(() -> blobs().source(-1).read()).isInstanceOf(NoSuchFileException.class);

        try (TestServer other = newServer()) {
            other.start();
            for (long id : stored.keySet()) {
                other.bean(BlobStore.class).restore(id, blobs().source(id));
            }
            other.restart();
            assertHolds(other.bean(BlobStore.class), stored);
        }
    }

    @Test
    void aCompactionRemovesWhatIsNeitherNamedNorPending() throws IOException {
        Map<Long, byte[]> kept = new TreeMap<>();
        try (BlobBatch pending = blobs().begin()) {
            for (int size : List.of(100, 2 << 20)) {
                kept.put(storeNamed(server, size), noise(size));
                pending.store(out -> out.write(noise(size)));
            }
            try (BlobBatch failed = blobs().begin()) {
                assertThatThrownBy(() -> failed.store(out -> {
                            out.write(noise(LARGE));
                            throw new IOException("broken off");
                        }))
                        .hasMessage("broken off");
            }
            compact(server);
            assertThat(blobs().ids()).hasSize(4);
        }
        compact(server);
        assertHolds(blobs(), kept);
    }

    @Test
    void theNamedBlobsAreFoundWhereTheCapitalIHasAnotherSmallLetter() throws IOException {
        long id = storeNamed(server, 100);
        Database database = server.bean(Database.class);
        Locale usual = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag("tr"));
        try {
            BlobSweeper.sweep(blobs(), database, true);
            assertThat(BlobColumns.namedIds(database)).containsExactly(id);
            assertThat(database.call(DatabaseCopy::contentOf)).isEqualTo(DatabaseCopy.Content.OF_THIS_RELEASE);
        } finally {
            Locale.setDefault(usual);
        }
        assertThat(blobs().ids()).containsExactly(id);
    }

    @Test
    void aThoroughSweepWaitsForABatchThatHasYetToStore() throws Exception {
        var sweep = new FutureTask<>(() -> BlobSweeper.sweep(blobs(), server.bean(Database.class), true));
        try (BlobBatch late = blobs().begin()) {
            Thread sweeping = Thread.ofPlatform().start(sweep);
            TestServer.eventually(() -> assertThat(sweeping.getStackTrace())
                    .anyMatch(frame -> frame.getClassName().equals(CountDownLatch.class.getName())));
            assertThat(late.store(List.of(noise(100)))).hasSize(1);
        }
        assertThat(sweep.get()).isTrue();
        assertThat(blobs().ids()).isEmpty();
    }

    @Test
    void theBatchOfAnotherNodeIsPendingUntilItEndsOrExpires() {
        assumeTrue(server.bean(Settings.class).database() != null);
        Database database = server.bean(Database.class);
        var node = new PostgresPendingBlobs(database);
        List<UUID> batches = Stream.generate(UUID::randomUUID).limit(3).toList();
        node.add(batches.get(0), List.of(1L, 2L));
        node.add(batches.get(1), List.of(-3L));
        database.run(
                transaction -> transaction.update("update blob_pending set added_at = added_at - interval '7 hours'"));
        node.add(batches.get(1), List.of(4L, 5L));
        node.add(batches.get(2), List.of(6L));
        node.end(batches.get(2));

        assertThat(new PostgresPendingBlobs(database).ids()).containsExactlyInAnyOrder(-3, 4, 5);
    }

    @Test
    void aBackupOnAnyNodeKeepsTheOthersFromSweeping(@TempDir Path otherHome) throws IOException {
        Settings settings = server.bean(Settings.class);
        Home backedUp = settings.database() == null ? server.home : new Home(otherHome);
        Closeable backup = BackupLock.take(backedUp, settings.database(), Duration.ofMinutes(1))
                .orElseThrow();
        try (backup) {
            assertThat(BackupLock.take(settings)).isEmpty();
        }
        BackupLock.take(settings).orElseThrow().close();
    }

    BlobStore blobs() {
        return server.bean(BlobStore.class);
    }

    static long storeNamed(TestServer on, int size) throws IOException {
        StoredFile file = on.bean(FileStore.class).store(out -> out.write(noise(size)));
        return on.bean(Database.class)
                .call(transaction -> transaction.numbers("select blob_id from stored_file where id = ?", file.id()))
                .getFirst();
    }

    static void compact(TestServer on) {
        on.bean(CompactionScheduler.class).schedule(Duration.ZERO);
        on.runJobs();
    }

    static void assertHolds(BlobStore store, Map<Long, byte[]> expected) throws IOException {
        assertThat(store.ids()).containsExactlyInAnyOrder(Longs.toArray(expected.keySet()));
        for (var blob : expected.entrySet()) {
            assertThat(store.source(blob.getKey()).contentEquals(ByteSource.wrap(blob.getValue())))
                    .as("a blob of %d bytes", blob.getValue().length)
                    .isTrue();
        }
    }

    static byte[] noise(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }
}
