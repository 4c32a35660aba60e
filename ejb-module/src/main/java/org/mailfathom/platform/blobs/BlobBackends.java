package org.mailfathom.platform.blobs;

import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.DatabaseSettings;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.S3Settings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.database.Database;

/**
 * Where a home keeps its blobs.
 *
 * @param bucket the large blobs' bucket, if there is one
 */
record BlobBackends(
        SmallBlobs small,
        LargeBlobs large,
        PendingBlobs pending,
        @Nullable S3LargeBlobs bucket) {
    /** {@code shared} says whether other nodes write to the same database. */
    static BlobBackends of(
            Home home,
            @Nullable DatabaseSettings postgres,
            Settings.StorageSettings storage,
            boolean shared,
            Database database) {
        LargeBlobs local = localLargeBlobs(home, postgres, database);
        S3LargeBlobs bucket =
                storage.s3() instanceof S3Settings s3 ? new S3LargeBlobs(s3, database, home, local) : null;
        return new BlobBackends(
                postgres == null ? new PackFiles(home) : new PostgresSmallBlobs(database),
                bucket != null ? bucket : local,
                shared ? new PostgresPendingBlobs(database) : new LocalPendingBlobs(),
                bucket);
    }

    static LargeBlobs localLargeBlobs(Home home, @Nullable DatabaseSettings postgres, Database database) {
        return postgres == null ? new LargeBlobFiles(home) : new PostgresLargeBlobs(database);
    }

    /** A stream of more bytes than this becomes a large blob. A bucket is there to take the bulk, and so gets more of them. */
    int maxStreamBytes() {
        return Math.min(small.maxStreamBytes(), bucket != null ? 64 << 10 : Integer.MAX_VALUE);
    }
}
