package org.mailfathom.platform.database;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.FileStore;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;

/**
 * Takes the bytes of deleted rows out of H2's file and its journal, in small steps, while others read and write. They are in five
 * places: inner pages of indexes, H2's write buffers, dead pages, gaps between chunks, and the journal.
 */
final class H2Eraser {
    /** How long it waits for a statement or a transaction that keeps an old chunk. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final Duration RETRY_DELAY = Duration.ofMillis(50);

    private final H2Shrinker shrinker;
    private final H2Store store;
    private final MVStore maps;

    H2Eraser(H2Shrinker shrinker) {
        this.shrinker = shrinker;
        this.store = shrinker.store;
        this.maps = store.maps;
    }

    /** Covers all deletions that were committed before the call. False if a long transaction has kept it from ending. */
    boolean erase() throws IOException {
        replaceStaleKeys();
        store.commit();
        if (!replaceChunksUpTo(discardWriteBuffers())) {
            return false;
        }
        long until = store.journal.bytesWritten() + maps.getFileStore().size();
        boolean more = true;
        while (more && store.journal.bytesWritten() < until) {
            more = shrinker.step(H2Shrinker.Tolerance.QUIET);
        }
        wipeGaps();
        if (!store.checkpoint(0)) {
            return false;
        }
        store.journal.sync();
        return true;
    }

    private void replaceStaleKeys() {
        for (String name : maps.getMapNames()) {
            if ((name.startsWith("index.") || name.startsWith("table."))
                    && maps.getMetaMap().get(DataUtils.META_NAME + name) instanceof String id
                    && maps.getMap(DataUtils.parseHexInt(id)) instanceof MVMap<?, ?> map) {
                new H2StaleKeys<>(store, map).replaceAll();
            }
        }
    }

    /** H2 pads a chunk with whatever its buffer held before. Returns the last version that may have such padding. */
    private long discardWriteBuffers() {
        var version = new AtomicLong();
        store.betweenCommits(() -> {
            for (int i = 0; i <= FileStore.PIPE_LENGTH; i++) {
                maps.getFileStore().getWriteBuffer();
            }
            version.set(maps.getCurrentVersion());
        });
        return version.get();
    }

    /** In the order of the file, so that each new chunk can take the place of those before it. */
    private boolean replaceChunksUpTo(long version) {
        var sinceProgress = Stopwatch.createStarted();
        for (List<H2Chunks.Extent> left = chunksUpTo(version); !left.isEmpty(); ) {
            if (sinceProgress.elapsed().compareTo(PATIENCE) > 0) {
                return false;
            }
            for (List<H2Chunks.Extent> rest = left; !rest.isEmpty(); ) {
                List<H2Chunks.Extent> some = H2Shrinker.oneStepOf(rest.stream());
                shrinker.empty(some);
                rest = rest.subList(some.size(), rest.size());
            }
            store.commit();
            int before = left.size();
            left = chunksUpTo(version);
            if (left.size() < before) {
                sinceProgress.reset().start();
            } else {
                Uninterruptibles.sleepUninterruptibly(RETRY_DELAY);
            }
        }
        return true;
    }

    private List<H2Chunks.Extent> chunksUpTo(long version) {
        return new H2Chunks(maps)
                .all.stream()
                        .filter(extent -> extent.chunk().version <= version)
                        .toList();
    }

    /** What is behind the position and is freed later holds only newer chunks. */
    private void wipeGaps() {
        var position = new AtomicLong();
        while (position.get() < Long.MAX_VALUE) {
            store.betweenCommits(() -> position.set(wipeSomeFrom(position.get())));
            store.commit();
        }
    }

    /** Returns where to go on, or the largest number at the end of the file. */
    private long wipeSomeFrom(long position) {
        long left = H2Shrinker.STEP_BYTES;
        for (H2Chunks.Gap gap : new H2Chunks(maps).gaps()) {
            long start = Math.max(position, gap.position());
            long length = Math.min(left, gap.position() + gap.length() - start);
            if (length > 0) {
                H2Internals.write(maps, start, ByteBuffer.allocate((int) length));
                left -= length;
                if (left == 0) {
                    return start + length;
                }
            }
        }
        return Long.MAX_VALUE;
    }
}
