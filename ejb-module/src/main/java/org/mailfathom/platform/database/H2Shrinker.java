package org.mailfathom.platform.database;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.h2.message.DbException;
import org.h2.mvstore.MVStoreException;

/**
 * Keeps H2's file near the size of its rows, in small steps. Whoever commits does work in proportion to what they wrote, so the
 * file stays small under any load, and with no server. {@link #step} does the rest.
 *
 * <p>H2's own compaction is not used. It prefers old chunks however full they are, and stops every commit while it works.
 */
final class H2Shrinker {
    private static final Logger LOG = Logger.getLogger(H2Shrinker.class.getName());

    /** About what one step moves, and what one of its commits holds. */
    static final long STEP_BYTES = 512 * 1024;

    private static final long MAX_STEP_BYTES = 2 << 20;
    private static final long MIN_NEW_CHUNK_BYTES = 32 * 1024;

    /** Commits that together wrote this much are followed by a look at the file. */
    private static final long BUSY_BYTES = 256 * 1024;

    private static final Duration QUIET_AFTER = Duration.ofSeconds(3);

    /** A step writes before it frees. */
    private static final long MIN_FREE_DISK_BYTES = 40_000_000;

    private static final int MAX_FRUITLESS_STEPS = 12;

    /** How much may be unused: each figure is a share of the live bytes, or the minimum if that is more. */
    enum Tolerance {
        /** Pages that are about to die are not worth moving, and the next commits fill the gaps. */
        BUSY(0.40, 2 << 20, 0.35, 4 << 20),
        QUIET(0.25, 512 << 10, 0.15, 512 << 10);

        private final double deadShare;
        private final long minDeadBytes;
        private final double freeShare;
        private final long minFreeBytes;

        Tolerance(double deadShare, long minDeadBytes, double freeShare, long minFreeBytes) {
            this.deadShare = deadShare;
            this.freeShare = freeShare;
            this.minDeadBytes = minDeadBytes;
            this.minFreeBytes = minFreeBytes;
        }

        long deadBytes(long liveBytes) {
            return Math.max(minDeadBytes, (long) (deadShare * liveBytes));
        }

        long freeBytes(long liveBytes) {
            return Math.max(minFreeBytes, (long) (freeShare * liveBytes));
        }
    }

    final H2Store store;

    private final DiskSpace disk;
    private final H2PageMover mover;
    private final Lock working = new ReentrantLock();
    private final AtomicLong committedBytes = new AtomicLong();
    private volatile long busyAt = System.nanoTime();

    private long leastUnusedBytes = Long.MAX_VALUE;
    private int fruitlessSteps;
    private long lastLiveBytes;

    H2Shrinker(H2Store store, DiskSpace disk) {
        this.store = store;
        this.disk = disk;
        this.mover = new H2PageMover(store);
    }

    /** A failure is only logged, since the commit has succeeded. */
    void afterCommit(long writtenBytes) {
        if (committedBytes.addAndGet(writtenBytes) < BUSY_BYTES || !working.tryLock()) {
            return;
        }
        try {
            busyAt = System.nanoTime();
            tryAgain();
            long until = store.journal.bytesWritten() + 2 * committedBytes.getAndSet(0);
            boolean more = true;
            while (more && store.journal.bytesWritten() < until) {
                more = step(Tolerance.BUSY);
            }
        } catch (MVStoreException | DbException e) {
            LOG.log(store.maps.isClosed() ? Level.FINE : Level.WARNING, "Shrinking the database's file failed", e);
        } finally {
            working.unlock();
        }
    }

    /** See {@link H2DatabaseFile#shrink}. */
    boolean step(boolean idle) {
        boolean quiet = idle && System.nanoTime() - busyAt > QUIET_AFTER.toNanos();
        if (step(quiet ? Tolerance.QUIET : Tolerance.BUSY)) {
            return true;
        }
        if (quiet && (store.journal.journalBytes() > BUSY_BYTES / 2 || store.journal.isFileLongerThanNeeded())) {
            store.checkpoint(BUSY_BYTES);
        }
        return false;
    }

    boolean step(Tolerance tolerance) {
        working.lock();
        try {
            var chunks = new H2Chunks(store.maps);
            long live = chunks.liveBytes();
            long excessDead = chunks.deadBytes() - tolerance.deadBytes(live);
            long excessFree = chunks.freeBytes() - tolerance.freeBytes(live);
            if (excessDead <= 0 && excessFree <= 0) {
                tryAgain();
                return false;
            }
            if (!isWorthAnotherStep(chunks, live) || store.isInOnePiece() || disk.freeBytes() < MIN_FREE_DISK_BYTES) {
                return false;
            }
            if (excessDead > 0) {
                emptySparseChunks(chunks);
            } else {
                moveEndIntoGaps(chunks);
            }
            return true;
        } finally {
            working.unlock();
        }
    }

    /** Moves the pages of those chunks, taking turns with the steps. */
    void empty(List<H2Chunks.Extent> chunks) {
        working.lock();
        try {
            tryAgain();
            mover.empty(chunks, STEP_BYTES);
        } finally {
            working.unlock();
        }
    }

    /** The first of the chunks, as many as one step moves. */
    static List<H2Chunks.Extent> oneStepOf(Stream<H2Chunks.Extent> chunks) {
        return firstOf(chunks, STEP_BYTES);
    }

    private static List<H2Chunks.Extent> firstOf(Stream<H2Chunks.Extent> chunks, long liveBytes) {
        List<H2Chunks.Extent> taken = new ArrayList<>();
        long bytes = 0;
        for (var next = chunks.iterator(); next.hasNext() && bytes < liveBytes; ) {
            taken.add(next.next());
            bytes += Math.max(taken.getLast().liveBytes(), H2Journal.BLOCK_BYTES);
        }
        return taken;
    }

    /** Each commit writes the inner pages above what it moves, so a large file, which has more of those, takes larger steps. */
    private void emptySparseChunks(H2Chunks chunks) {
        long bytes = Math.clamp(chunks.liveBytes() / 25, STEP_BYTES, MAX_STEP_BYTES);
        long version = store.maps.getCurrentVersion();
        Stream<H2Chunks.Extent> worthiest = chunks.live.stream()
                .filter(extent -> extent.liveShare() < 0.9 && mover.canEmpty(extent.chunk()))
                .sorted(Comparator.comparingDouble(extent -> -extent.worthOfEmptying(version)));
        // H2 counts pages as longer than they are, and the last chunk may take the step beyond its size.
        mover.empty(firstOf(worthiest, bytes), 2 * bytes);
    }

    /** H2 puts a new chunk into the first gap that holds it, and cuts the file after its last chunk. */
    private void moveEndIntoGaps(H2Chunks chunks) {
        long shortestEnd = chunks.fileBytes - chunks.freeBytes();
        // Half of a gap is left for the inner pages that come along.
        long fitting = Math.min(chunks.widestInnerGap() / 2, STEP_BYTES);
        boolean hasGaps = fitting >= MIN_NEW_CHUNK_BYTES;
        mover.empty(
                oneStepOf(chunks.live.reversed().stream().takeWhile(extent -> hasGaps && extent.end() > shortestEnd)),
                fitting);
        // This one frees what the last has emptied.
        store.commit();
    }

    /** A long statement keeps chunks from being freed, and gaps can be too narrow. Steps would then only write. */
    private boolean isWorthAnotherStep(H2Chunks chunks, long live) {
        long unused = 2 * chunks.deadBytes() + (chunks.liveEnd() + chunks.fileBytes) / 2 - live;
        if (Math.abs(live - lastLiveBytes) > Math.max(STEP_BYTES, live / 20)) {
            tryAgain();
        }
        lastLiveBytes = live;
        fruitlessSteps = unused < leastUnusedBytes ? 0 : Math.min(fruitlessSteps + 1, MAX_FRUITLESS_STEPS);
        leastUnusedBytes = Math.min(leastUnusedBytes, unused);
        return fruitlessSteps < MAX_FRUITLESS_STEPS;
    }

    private void tryAgain() {
        leastUnusedBytes = Long.MAX_VALUE;
    }
}
