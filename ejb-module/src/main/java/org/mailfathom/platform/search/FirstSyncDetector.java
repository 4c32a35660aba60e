package org.mailfathom.platform.search;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.search.index.IndexProgress;

/**
 * Tells which partitions of an index are in their first sync: they are not fully stored, and have grown lately. One that has stalled,
 * as with a broken account, does not count. It is not thread-safe.
 */
final class FirstSyncDetector {
    private static final Duration STALLED_AFTER = Duration.ofSeconds(5);

    private record Seen(long revision, long atNanos) {}

    private final SearchIndex index;
    private final Database database;
    private final Map<String, Seen> seen = new HashMap<>();

    FirstSyncDetector(SearchIndex index, Database database) {
        this.index = index;
        this.database = database;
    }

    /** Those of the partitions that are not in it. */
    List<String> settledAmong(List<String> partitions) {
        IndexProgress progress = index.progress(partitions);
        seen.keySet().retainAll(Set.copyOf(partitions));
        return partitions.stream()
                .filter(partition -> !hasGrownLately(partition, progress.revisionOf(partition))
                        || database.call(transaction -> index.type().isFullyStored(transaction, List.of(partition))))
                .toList();
    }

    private boolean hasGrownLately(String partition, long revision) {
        long now = System.nanoTime();
        Seen last = seen.get(partition);
        if (last == null || last.revision() != revision) {
            last = new Seen(revision, now);
            seen.put(partition, last);
        }
        return now - last.atNanos() < STALLED_AFTER.toNanos();
    }
}
