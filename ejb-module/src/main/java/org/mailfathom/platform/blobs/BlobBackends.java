package org.mailfathom.platform.blobs;

import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.database.Database;

/** Where a home keeps its blobs. */
record BlobBackends(SmallBlobs small, LargeBlobs large, PendingBlobs pending) {
    static BlobBackends of(Settings settings, Database database) {
        Home home = settings.home();
        return new BlobBackends(new PackFiles(home), new LargeBlobFiles(home), new LocalPendingBlobs());
    }
}
