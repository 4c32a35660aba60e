package org.mailfathom.platform.blobs;

import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.logging.Logger;
import org.mailfathom.platform.background.BackgroundTask;
import org.mailfathom.platform.cluster.NodeLeases;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;

/** Runs every {@link BlobMigration} to its end, in the background. */
@Component
public final class BlobMigrator extends BackgroundTask {
    private static final Logger LOG = Logger.getLogger(BlobMigrator.class.getName());

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    BlobStore blobs;

    @Inject
    NodeLeases leases;

    private final Queue<BlobMigration> unfinished = new ArrayDeque<>();
    private boolean begun;

    public BlobMigrator() {
        super("Moving stored data into the blob store", Duration.ofSeconds(1));
    }

    @Override
    protected boolean runOnce() throws IOException {
        if (!leases.holds(NodeLeases.SERVER)) {
            return false;
        }
        if (unfinished.isEmpty()) {
            unfinished.addAll(BlobMigration.all());
        }
        for (; !unfinished.isEmpty(); unfinished.remove()) {
            try (BlobBatch batch = blobs.begin()) {
                if (unfinished.element().moveSome(settings, database, batch)) {
                    if (!begun) {
                        LOG.info("Stored data is moving into the blob store. The server works as usual meanwhile");
                    }
                    begun = true;
                    return true;
                }
            }
        }
        if (begun) {
            begun = false;

            LOG.info("All stored data has moved into the blob store");
        }
        pause(Duration.ofDays(1));
        return true;
    }
}
