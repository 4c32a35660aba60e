package org.mailfathom.platform.database;

import static java.util.Objects.requireNonNull;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.h2.mvstore.Chunk;
import org.h2.mvstore.CursorPos;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.Page;
import org.jspecify.annotations.Nullable;

/**
 * Empties chunks of H2's file, by writing their live pages again. A page moves as it does when a row in it is changed, so no
 * statement waits. One thread at a time uses it.
 */
final class H2PageMover {
    /** A page that H2 counts as live. */
    private record CountedPage(int number, long position, int mapId, boolean pinned) {}

    private enum Outcome {
        MOVED,
        ALREADY_DEAD,
        /** It may be in the undo log of an open transaction, which only that transaction changes. */
        IN_USE
    }

    private final H2Store store;
    private final MVStore maps;

    /** For each chunk that no map leads to any more, the version at which that was found. */
    private final Map<Chunk<?>, Long> emptiedAt = new WeakHashMap<>();

    private long uncommittedBytes;

    H2PageMover(H2Store store) {
        this.store = store;
        this.maps = store.maps;
    }

    /** False for an emptied chunk, while statements that began before that are running. */
    boolean canEmpty(Chunk<?> chunk) {
        return !(emptiedAt.get(chunk) instanceof Long version) || H2Internals.oldestVersionInUse(maps) > version + 1;
    }

    /** Moves the chunks' pages into new chunks of about that size, and commits. */
    void empty(List<H2Chunks.Extent> chunks, long newChunkBytes) {
        List<Chunk<?>> miscounted = new ArrayList<>();
        for (H2Chunks.Extent extent : chunks) {
            Chunk<?> chunk = extent.chunk();
            boolean wasEmptied = emptiedAt.containsKey(chunk);
            if (!canEmpty(chunk)) {
                continue;
            }
            Set<Outcome> outcomes = EnumSet.noneOf(Outcome.class);
            store.keepingPages(() -> countedPagesOf(chunk).forEach(page -> outcomes.add(move(page, newChunkBytes))));
            if (outcomes.contains(Outcome.IN_USE)) {
                emptiedAt.remove(chunk);
            } else if (wasEmptied && !outcomes.contains(Outcome.MOVED)) {
                miscounted.add(chunk);
            } else {
                emptiedAt.put(chunk, maps.getCurrentVersion());
            }
        }
        if (!miscounted.isEmpty()) {
            correctCounts(miscounted);
        }
        commit();
    }

    /**
     * H2 counts a page as dead a commit or two after it has died, and a crash between the two leaves it counted for ever.
     * Whoever replaced these chunks' pages has ended, so what is still counted after two more commits is such a page.
     */
    private void correctCounts(List<Chunk<?>> chunks) {
        commit();
        commit();
        for (Chunk<?> chunk : chunks) {
            emptiedAt.remove(chunk);
            for (CountedPage page : countedPagesOf(chunk)) {
                maps.getFileStore()
                        .accountForRemovedPage(page.position(), maps.getCurrentVersion(), page.pinned(), page.number());
            }
        }
    }

    private void commit() {
        store.commit();
        uncommittedBytes = 0;
    }

    private List<CountedPage> countedPagesOf(Chunk<?> chunk) {
        List<CountedPage> pages = new ArrayList<>();
        store.betweenCommits(() -> {
            if (chunk.maxLenLive == 0) {
                return;
            }
            Map<String, String> fields = DataUtils.parseMap(chunk.asString());
            BitSet dead = BitSet.valueOf(HexFormat.of().parseHex(fields.getOrDefault("occupancy", "")));
            int count = number(fields, "pages");
            // H2 knows how many of the pages are of undo logs, and not which.
            int pinned = number(fields, "pinCount");
            LongBuffer contents = maps.getFileStore()
                    .readFully(null, chunk.block * H2Journal.BLOCK_BYTES + number(fields, "toc"), count * Long.BYTES)
                    .asLongBuffer();
            for (int i = dead.nextClearBit(0); i < count; i = dead.nextClearBit(i + 1)) {
                long entry = contents.get(i);
                pages.add(new CountedPage(
                        i,
                        DataUtils.composePagePos(chunk.id, entry),
                        DataUtils.getPageMapId(entry),
                        pages.size() < pinned));
            }
        });
        // Leaves come first, since each takes the pages above it along.
        pages.sort(Comparator.comparing(page -> !DataUtils.isLeafPosition(page.position())));
        return pages;
    }

    private static int number(Map<String, String> fields, String name) {
        return Integer.parseInt(fields.getOrDefault(name, "0"), 16);
    }

    private Outcome move(CountedPage page, long newChunkBytes) {
        if (uncommittedBytes >= newChunkBytes) {
            commit();
        }
        MVMap<?, ?> layout = H2Internals.layoutOf(maps);
        if (page.mapId() == layout.getId()) {
            var outcome = new AtomicReference<>(Outcome.IN_USE);
            store.betweenCommits(() -> outcome.set(move(layout, page.position())));
            return requireNonNull(outcome.get());
        }
        MVMap<?, ?> map = page.mapId() == maps.getMetaMap().getId() ? maps.getMetaMap() : maps.getMap(page.mapId());
        if (map == null || map.isClosed()) {
            return maps.getMapName(page.mapId()) == null ? Outcome.ALREADY_DEAD : Outcome.IN_USE;
        }
        if (H2Internals.isUndoLog(map)) {
            return map.isEmpty() ? Outcome.ALREADY_DEAD : Outcome.IN_USE;
        }
        return move(map, page.position());
    }

    /** Puts a value in its own place, if the way to it leads through the page. */
    private <K, V> Outcome move(MVMap<K, V> map, long position) {
        Page<K, V> page = H2Internals.readPage(map, position);
        // The keys of an inner page may have been deleted since.
        K key = page.isLeaf() ? page.getKey(0) : map.ceilingKey(page.getKey(0));
        var rewrite = new Rewrite<V>(position);
        if (key != null) {
            map.operate(key, null, rewrite);
        }
        if (!rewrite.foundPage) {
            return Outcome.ALREADY_DEAD;
        }
        uncommittedBytes += Math.min(DataUtils.getPageMaxLength(position), page.getMemory());
        return Outcome.MOVED;
    }

    private static final class Rewrite<V> extends MVMap.DecisionMaker<V> {
        private final long position;
        boolean foundPage;

        Rewrite(long position) {
            this.position = position;
        }

        @Override
        public MVMap.Decision decide(@Nullable V existing, @Nullable V provided, CursorPos<?, ?> leaf) {
            foundPage = false;
            for (CursorPos<?, ?> step = leaf; step != null; step = step.parent) {
                foundPage |= step.page.getPos() == position;
            }
            return decide(existing, provided);
        }

        @Override
        public MVMap.Decision decide(@Nullable V existing, @Nullable V provided) {
            return foundPage && existing != null ? MVMap.Decision.PUT : MVMap.Decision.ABORT;
        }

        @Override
        public <T extends V> T selectValue(T existing, T provided) {
            return existing;
        }
    }
}
