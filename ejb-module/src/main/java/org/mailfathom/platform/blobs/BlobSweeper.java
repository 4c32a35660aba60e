package org.mailfathom.platform.blobs;

import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.ObserverMethod;
import jakarta.inject.Inject;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.mailfathom.platform.background.BackgroundTask;
import org.mailfathom.platform.cluster.NodeLeases;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.BackupLock;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.erasure.CompactionEvent;

/** Removes the blobs that no row names, while the server runs: each hour, on request, and in each compaction. */
@Component
public final class BlobSweeper extends BackgroundTask {
    private static final Duration FIRST_DELAY = Duration.ofMinutes(10);
    private static final Duration INTERVAL = Duration.ofHours(1);
    private static final Duration BATCH_TIMEOUT = Duration.ofSeconds(10);

    /** Between two requested sweeps, it rests for this many times as long as the first took. */
    private static final int REST_FACTOR = 10;

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    BlobStore blobs;

    @Inject
    NodeLeases leases;

    private final Stopwatch sinceSwept = Stopwatch.createStarted();
    private Duration delay = FIRST_DELAY;
    private Duration rest = Duration.ZERO;
    private volatile boolean requested;
    private boolean thoroughSweepOwed;

    public BlobSweeper() {
        super("Freeing the space of blobs", Duration.ofSeconds(5));
    }

    /** Says that many blobs have lost their rows. */
    public void request() {
        requested = true;
        wake();
    }

    @Override
    protected boolean runOnce() throws IOException {
        if (sinceSwept.elapsed().compareTo(requested ? rest : delay) >= 0
                && leases.holds(NodeLeases.SERVER)
                && BackupLock.take(settings).orElse(null) instanceof Closeable noBackup) {
            try (noBackup) {
                requested = false;
                delay = INTERVAL;
                sinceSwept.reset().start();
                sweep(false);
                rest = sinceSwept.elapsed().multipliedBy(REST_FACTOR);
            }
        }
        return false;
    }

    /** The compaction holds the backup lock. This comes last, since other observers delete rows that name blobs. */
    void sweepThoroughly(@Observes @Priority(ObserverMethod.DEFAULT_PRIORITY + 1) CompactionEvent unused)
            throws IOException {
        sweep(true);
    }

    private synchronized void sweep(boolean thorough) throws IOException {
        thoroughSweepOwed |= thorough;
        thoroughSweepOwed = !sweep(blobs, database, thoroughSweepOwed);
        if (thoroughSweepOwed) {
            request();
        }
    }

    /**
     * The order matters: a blob that is listed and then not pending has had its row committed, if it ever gets one.
     *
     * @param thorough first waits for the open batches, since one may store a copy of what it read just before an erasure
     * @return false if such a batch stayed open for too long
     */
    @CanIgnoreReturnValue
    static boolean sweep(BlobStore blobs, Database database, boolean thorough) throws IOException {
        boolean complete = !thorough || blobs.openBatches.awaitClosed(BATCH_TIMEOUT);
        long[] listed = database.call(Transaction::isPostgres) ? database.call(PostgresUnnamedBlobs::ids) : blobs.ids();
        var alive = new BitSet(listed.length);
        LongConsumer keep = id -> {
            int at = Arrays.binarySearch(listed, id);
            if (at >= 0) {
                alive.set(at);
            }
        };
        if (listed.length > 0) {
            LongStream.of(blobs.backends.pending().ids()).forEach(keep);
            BlobColumns.forEachId(database, BlobColumns.all(), keep);
        }
        long[] dead = IntStream.range(0, listed.length)
                .filter(at -> !alive.get(at))
                .mapToLong(at -> listed[at])
                .toArray();
        if (dead.length > 0) {
            // Else a power cut could bring back rows whose blobs are gone.
            database.run(Transaction::flushToDisk);
        }
        for (long id : LongStream.of(dead).filter(BlobIds::isLarge).toArray()) {
            blobs.backends.large().delete(id);
        }
        blobs.backends
                .small()
                .remove(LongStream.of(dead).filter(id -> !BlobIds.isLarge(id)).toArray(), thorough);
        return complete;
    }
}
