package org.mailfathom.platform.blobs;

import java.io.IOException;
import org.mailfathom.platform.database.Database;

/** Sweeps with no container. */
public final class Sweeps {
    private Sweeps() {}

    public static void thoroughly(BlobStore blobs, Database database) throws IOException {
        BlobSweeper.sweep(blobs, database, true);
    }
}
