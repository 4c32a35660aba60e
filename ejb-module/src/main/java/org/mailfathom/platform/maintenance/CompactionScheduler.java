package org.mailfathom.platform.maintenance;

import com.google.common.collect.Comparators;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.jobs.Job;
import org.mailfathom.platform.jobs.Jobs;

/** Schedules the compactions that erasures and the operator ask for. */
@Component
public final class CompactionScheduler {
    /** The longest wait after a compaction that may be running, so that many requests do not chain compactions. */
    private static final Duration FOLLOW_UP_DELAY = Duration.ofMinutes(10);

    @Inject
    Database database;

    @Inject
    Jobs jobs;

    @Inject
    CompactionJob compaction;

    @Inject
    Clock clock;

    /** Makes sure that a compaction begins after the caller's commit, and within that time. */
    public Job schedule(Duration within) {
        Instant now = clock.instant();
        return database.call(transaction -> {
            Optional<Job> added = jobs.add(compaction, Job.SERVER, null, new Job.Extent(0, 0));
            Job job = added.or(
                            () -> jobs.findUnended(compaction, Job.SERVER).flatMap(earlier -> jobs.lock(earlier.id())))
                    .orElseThrow();
            Instant due = now.plus(within);
            if (added.isEmpty() && job.isOutstanding()) {
                due = Comparators.min(due, job.isDue(now) ? now.plus(FOLLOW_UP_DELAY) : job.dueAt());
            }
            job.extend(due);
            return job;
        });
    }
}
