package org.mailfathom.platform.blobs;

import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.util.List;
import java.util.ServiceLoader;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.database.Database;

/** Moves one kind of bytes out of the tables in which schema version 10 kept them. Their readers look in both places meanwhile. Implementations are found by {@link ServiceLoader}, since {@code mfctl} runs them with no container. */
public interface BlobMigration {
    /**
     * Moves some of them, and says whether there were any. One transaction names the new blobs and deletes the old rows, so a
     * kill loses nothing. The caller closes the batch.
     */
    boolean moveSome(Settings settings, Database database, BlobBatch batch) throws IOException;

    /** Deletes all plain files that are left, once nothing is left to move. Only on a stopped home. */
    default void deleteOldFiles(Home home) throws IOException {}

    /** New instances, which may remember how far they have got. */
    static List<BlobMigration> all() {
        return ImmutableList.copyOf(ServiceLoader.load(BlobMigration.class, BlobMigration.class.getClassLoader()));
    }
}
