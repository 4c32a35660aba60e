package org.mailfathom.platform.search;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.mailfathom.platform.cluster.NodeLeases;
import org.mailfathom.platform.database.Database;

/** Takes one index through the rounds of background indexing, and decides when searches see its changes and when they are committed. */
final class IndexUpdater {
    /** A commit only saves work after a crash, so it can be rare. */
    static final Duration COMMIT_INTERVAL = Duration.ofSeconds(20);

    /** A flood of changes has ended when there were fewer than {@link #MIN_FLOOD_CHANGES} in this time. */
    static final Duration FLOOD_END_DELAY = Duration.ofMillis(600);

    /** While more documents are known to be on their way, a pause is more likely a stall than the end. */
    private static final Duration ARRIVAL_END_DELAY = Duration.ofSeconds(2);

    private static final int MIN_FLOOD_CHANGES = 200;
    private static final int MIN_CHANGES_FOR_COLLECTION = 4_000;

    /** Each publication writes a segment, and small ones cost much in merging. So a flood is published at its start, and then only now and then. */
    private static final Duration FLOOD_PUBLISH_INTERVAL = Duration.ofSeconds(10);

    /** Saves that follow each other closely are indexed together. A search does not wait for that, since it catches up by itself. */
    private static final Duration SAVES_INTERVAL = Duration.ofMillis(500);

    private final SearchIndex index;
    private final Database database;
    private final NodeLeases leases;
    private final Stopwatch sinceCommit = Stopwatch.createStarted();
    private final Stopwatch sincePublished = Stopwatch.createStarted();
    private final Stopwatch sinceFlood = Stopwatch.createStarted();
    private final Stopwatch sinceFloodEnd = Stopwatch.createUnstarted();
    private int recentChanges;
    private long floodChanges;
    private boolean flooded;

    /** The flood is that of a first sync or an import, whose end the type can tell. */
    private boolean arriving;

    private boolean resting;
    private long restingUntil = System.nanoTime();

    IndexUpdater(SearchIndex index, Database database, NodeLeases leases) {
        this.database = database;
        this.index = index;
        this.leases = leases;
    }

    /** Whether it has left out its last round, which is then still due. */
    boolean isResting() {
        return resting;
    }

    /** Indexes one batch of each of this node's partitions, and says whether there was any. */
    boolean takeRound() throws IOException {
        resting = System.nanoTime() - restingUntil < 0;
        if (resting) {
            return false;
        }
        index.store.reopenIfLost();
        List<String> partitions =
                index.type().partitions().stream().filter(leases::holds).toList();
        int changes = 0;
        for (String partition : index.behind(partitions)) {
            changes += index.indexNextChanges(partition);
        }
        if (changes > 0 && changes < MIN_FLOOD_CHANGES && index.type().isWrittenByMembers()) {
            restingUntil = System.nanoTime() + SAVES_INTERVAL.toNanos();
        }

        // A store also publishes by itself, when its memory is full.
        if (isPublicationDue(changes, partitions) || !index.store.hasUnpublished()) {
            index.store.publish();
            sincePublished.reset().start();
            if (sinceCommit.elapsed().compareTo(COMMIT_INTERVAL) >= 0) {
                index.store.commit();
                sinceCommit.reset().start();
            }
        }
        floodChanges += flooded ? changes : 0;
        if (!flooded && floodChanges > 0) {
            releaseMemory();
        }
        return changes > 0;
    }

    /** Only a full collection returns the memory to the system, and the model and the reader of files need it next. */
    private void releaseMemory() throws IOException {
        index.store.releaseMemory();
        if (floodChanges >= MIN_CHANGES_FOR_COLLECTION) {
            System.gc();
        }
        floodChanges = 0;
    }

    private boolean isPublicationDue(int changes, List<String> partitions) {
        recentChanges += changes;
        if (recentChanges >= MIN_FLOOD_CHANGES) {
            recentChanges = 0;
            sinceFlood.reset().start();
            if (!flooded) {
                flooded = true;
                arriving = !isFullyStored(partitions);
                // After a short stall, it is the same flood that goes on.
                return !sinceFloodEnd.isRunning() || sinceFloodEnd.elapsed().compareTo(FLOOD_PUBLISH_INTERVAL) >= 0;
            }
        } else if (sinceFlood.elapsed().compareTo(arriving ? ARRIVAL_END_DELAY : FLOOD_END_DELAY) >= 0
                || (changes == 0 && arriving && isFullyStored(partitions))) {
            recentChanges = 0;
            sinceFlood.reset().start();
            if (flooded) {
                sinceFloodEnd.reset().start();
            }
            flooded = false;
            arriving = false;
        }
        return !flooded || sincePublished.elapsed().compareTo(FLOOD_PUBLISH_INTERVAL) >= 0;
    }

    private boolean isFullyStored(List<String> partitions) {
        return database.call(transaction -> index.type().isFullyStored(transaction, partitions));
    }
}
