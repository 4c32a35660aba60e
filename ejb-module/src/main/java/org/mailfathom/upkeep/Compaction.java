package org.mailfathom.upkeep;

import jakarta.inject.Inject;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.config.DatabaseSettings;
import org.mailfathom.config.Home;
import org.mailfathom.config.Settings;
import org.mailfathom.database.DatabaseFile;
import org.mailfathom.database.Disk;
import org.mailfathom.database.Postgres;
import org.mailfathom.jobs.Holdup;
import org.mailfathom.jobs.Job;
import org.mailfathom.jobs.Work;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Directories;
import org.mailfathom.kernel.LockFile;
import org.mailfathom.mailbox.RawStore;
import org.mailfathom.search.Indexer;

/** Takes what has been deleted out of the home's files, and gives the room back. Its one chunk is the last request. */
@Component
public final class Compaction implements Work {

    /**
     * The inner pages of an index keep keys whose rows are gone, and H2 copies them along. These are the indexes that
     * hold a person's name or address.
     */
    private static final List<String> FRESH_INDEXES = List.of(
            "drop index if exists contact_by_name",
            "create index contact_by_name on contact (member_name, name_key, id)",
            "drop index if exists contact_address_by_key",
            "create unique index contact_address_by_key on contact_address (address_key, member_name, source)");

    private final Home home;
    private final @Nullable DatabaseSettings postgres;
    private final RawStore rawStore;
    private final Indexer indexer;

    @Inject
    public Compaction(Settings settings, RawStore rawStore, Indexer indexer) {
        this.home = settings.home();
        this.postgres = settings.database();
        this.rawStore = rawStore;
        this.indexer = indexer;
    }

    @Override
    public List<Long> next(Job job) {
        return job.doneKey() < job.lastKey() ? List.of(job.lastKey()) : List.of();
    }

    @Override
    public Job.Tally take(Job job, List<Long> keys) throws IOException, Holdup {
        Closeable noBackup = LockFile.take(home.backupLock()).orElseThrow(Compaction::busy);
        try (noBackup) {
            Directories.delete(home.snapshot());
            rawStore.deleteStrayFiles();
            indexer.tidy();
            if (postgres != null) {
                Postgres.vacuum(postgres);
                return Job.Tally.of(0);
            }
            DatabaseFile file = DatabaseFile.of(home);
            long needed = file.liveBytes();
            if (!Disk.of(home).hasRoomFor(needed)) {
                throw Holdup.failed("It needs about " + needed / 1_000_000
                        + " MB more on the disk than storage.keepFree, for a copy of the database.");
            }
            if (!file.compact(FRESH_INDEXES)) {
                throw busy();
            }
            return Job.Tally.of(0);
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    private static Holdup busy() {
        return Holdup.waiting("It is waiting for a backup, or for the database to be quiet.", Duration.ofSeconds(5));
    }
}
