package org.mailfathom.platform.search;

import com.google.common.collect.Maps;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.lucene.util.IOUtils;
import org.mailfathom.platform.background.BackgroundTask;
import org.mailfathom.platform.cluster.NodeLeases;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.DiskSpace;

/** Keeps every index in step with the database. One thread serves them all, in turn. */
@Component
public final class BackgroundIndexer extends BackgroundTask {
    /** Nothing wakes it for what another node has changed. */
    private static final Duration SHARED_CHECK_INTERVAL = Duration.ofMillis(500);

    private final Home home;
    private final SearchIndexes indexes;
    private final Map<SearchIndex, IndexUpdater> updaters;

    @Inject
    public BackgroundIndexer(Settings settings, SearchIndexes indexes, Database database, NodeLeases leases) {
        super("Indexing", settings.isShared() ? SHARED_CHECK_INTERVAL : IndexUpdater.COMMIT_INTERVAL, indexes.changed);
        this.home = settings.home();
        this.indexes = indexes;
        this.updaters = Maps.toMap(indexes.all(), index -> new IndexUpdater(index, database, leases));
    }

    @Override
    protected boolean runOnce() throws IOException {
        if (DiskSpace.of(home).isFull()) {
            pause(DISK_FULL_DELAY);
            return true;
        }
        Map<SearchIndex, IndexUpdater> inUse = Maps.filterKeys(updaters, indexes::isInUse);
        var anyChange = new AtomicBoolean();
        // An index that fails does not keep the others from their round.
        IOUtils.applyToAll(inUse.values(), updater -> anyChange.compareAndSet(false, updater.takeRound()));
        indexes.closeUnused();
        if (!anyChange.get()
                && inUse.entrySet().stream()
                        .anyMatch(one -> one.getKey().store.hasUnpublished()
                                || one.getValue().isResting())) {
            pause(IndexUpdater.FLOOD_END_DELAY.dividedBy(12));
            return true;
        }
        return anyChange.get();
    }
}
