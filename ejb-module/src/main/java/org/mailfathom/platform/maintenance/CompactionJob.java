package org.mailfathom.platform.maintenance;

import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.mailfathom.platform.config.DatabaseSettings;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.database.BackupLock;
import org.mailfathom.platform.database.DiskSpace;
import org.mailfathom.platform.database.H2DatabaseFile;
import org.mailfathom.platform.database.PostgresSupport;
import org.mailfathom.platform.erasure.CompactionEvent;
import org.mailfathom.platform.jobs.Job;
import org.mailfathom.platform.jobs.JobBlockedException;
import org.mailfathom.platform.jobs.JobKind;

/** Removes deleted data from the home's files, and frees their unused space. Its keys count the requests for it. */
@Component
public final class CompactionJob implements JobKind {
    /** H2's journal, and the chunks that are written before others are freed. */
    private static final long NEEDED_BYTES = 50_000_000;

    @Inject
    Settings settings;

    @Inject
    Event<CompactionEvent> compactions;

    @Override
    public String name() {
        return "COMPACTION";
    }

    @Override
    public String title() {
        return "Compacting the database";
    }

    /** One compaction serves all requests so far. */
    @Override
    public List<Long> nextKeys(Job job, long checkpoint) {
        return checkpoint < job.lastKey() ? List.of(job.lastKey()) : List.of();
    }

    @Override
    public Job.Progress process(Job job, List<Long> keys) throws IOException, JobBlockedException {
        Home home = settings.home();
        Closeable noBackup = BackupLock.take(settings).orElseThrow(CompactionJob::busy);
        try (noBackup) {
            DirectoryDeleter.delete(home.snapshot());
            compactions.fire(new CompactionEvent());
            if (settings.database() instanceof DatabaseSettings postgres) {
                PostgresSupport.vacuum(postgres);
                return Job.Progress.of(0);
            }
            if (!DiskSpace.of(home).hasRoomFor(NEEDED_BYTES)) {
                throw JobBlockedException.failed(
                        "It needs about " + NEEDED_BYTES / 1_000_000 + " MB more on the disk than storage.keepFree.");
            }
            if (!H2DatabaseFile.of(home).compact()) {
                throw busy();
            }
            return Job.Progress.of(0);
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    private static JobBlockedException busy() {
        return JobBlockedException.waiting(
                "It is waiting for a backup, or for a long transaction to end.", Duration.ofSeconds(5));
    }
}
