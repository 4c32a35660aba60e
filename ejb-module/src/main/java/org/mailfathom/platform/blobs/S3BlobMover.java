package org.mailfathom.platform.blobs;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.DatabaseSettings;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.S3Settings;
import org.mailfathom.platform.database.Database;

/** Moves the large blobs of a home, on which no server runs, into its bucket or out of it. */
public final class S3BlobMover implements Closeable {
    /** Is told how many blobs have moved, of how many. */
    public interface Progress {
        void show(long done, long total);
    }

    private final S3LargeBlobs blobs;

    public S3BlobMover(Home home, @Nullable DatabaseSettings postgres, S3Settings s3, Database database) {
        blobs = new S3LargeBlobs(s3, database, home, BlobBackends.localLargeBlobs(home, postgres, database));
    }

    /** Returns how many have moved. */
    public int upload(Progress progress) throws IOException {
        blobs.ownedDirectory();
        long[] ids = blobs.localIds();
        for (int done = 0; done < ids.length; done++) {
            blobs.moveToBucket(ids[done]);
            progress.show(done + 1L, ids.length);
        }
        return ids.length;
    }

    /** Leaves nothing in the bucket. Returns how many have moved. */
    public int download(Progress progress) throws IOException {
        blobs.ownedDirectory();
        long[] ids = blobs.objectIds();
        for (int done = 0; done < ids.length; done++) {
            blobs.moveFromBucket(ids[done]);
            progress.show(done + 1L, ids.length);
        }
        blobs.deleteDirectory();
        return ids.length;
    }

    @Override
    public void close() {
        blobs.close();
    }
}
