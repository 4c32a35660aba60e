package org.mailfathom.upkeep;

import jakarta.inject.Inject;
import jakarta.persistence.PersistenceException;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.mailfathom.config.Settings;
import org.mailfathom.database.Database;
import org.mailfathom.database.DatabaseFile;
import org.mailfathom.database.Disk;
import org.mailfathom.jobs.JobRows;
import org.mailfathom.kernel.Component;
import org.mailfathom.search.Demand;

/**
 * Orders a compaction when much of H2's file is unused, since H2 gives no room back by itself.
 * That holds up every call, and so waits for a lull. A server that has none takes the night.
 */
@Component
public final class Thrift {
    private static final int NIGHT_HOUR = 4;
    private static final long WORTH_A_NIGHT = 200_000_000;
    private static final long WORTH_A_LULL = 50_000_000;

    /** A lull is a minute, and one more for each so many bytes that are to be written. */
    private static final long BYTES_FOR_A_MINUTE = 500_000_000;

    private static final Duration WEIGH_EVERY = Duration.ofSeconds(10);

    /** Also where one has failed, or was cancelled. */
    private static final Duration BETWEEN_ORDERS = Duration.ofHours(1);

    private final Settings settings;
    private final Database database;
    private final Demand demand;

    private final Clock clock;
    private long requestsSeen;
    private Instant lastWork;
    private Instant nextWeighing = Instant.EPOCH;

    @Inject
    public Thrift(Settings settings, Database database, Demand demand, Clock clock) {
        this.settings = settings;
        this.database = database;
        this.demand = demand;
        this.clock = clock;
        this.lastWork = clock.instant();
    }

    synchronized void compactIfWasteful() {
        Instant now = clock.instant();
        long requests = demand.requestsSoFar();
        lastWork = requests != requestsSeen || demand.isMailPouringIn() ? now : lastWork;
        requestsSeen = requests;
        long quietMinutes = Duration.between(lastWork, now).toMinutes();
        boolean night = now.atZone(settings.server().timeZone()).getHour() == NIGHT_HOUR;
        if (settings.database() != null || now.isBefore(nextWeighing) || (quietMinutes < 1 && !night)) {
            return;
        }
        nextWeighing = now.plus(WEIGH_EVERY);
        DatabaseFile file = DatabaseFile.of(settings.home());
        try {
            long live = file.liveBytes();
            long unused = file.sizeBytes() - live;
            boolean lull = quietMinutes > live / BYTES_FOR_A_MINUTE
                    && unused > Math.max(live / 5, WORTH_A_LULL)
                    && Disk.of(settings.home()).hasRoomFor(live)
                    && !isAnActionUnderWay(now);
            if (lull || (night && unused > Math.max(live, WORTH_A_NIGHT))) {
                database.run(transaction -> new JobRows(transaction).scheduleCompaction(now, Duration.ZERO));
                nextWeighing = now.plus(BETWEEN_ORDERS);
            }
        } catch (SQLException e) {
            throw new PersistenceException(e);
        }
    }

    /** Or about to be: a campaign is queued again between two of its mails. */
    private boolean isAnActionUnderWay(Instant now) {
        return !database.call(transaction -> transaction.numbers(
                        "select 1 from action where state = 'RUNNING' or (state = 'QUEUED' and due_at <= ?) limit 1",
                        now.plus(Duration.ofMinutes(1)).toEpochMilli()))
                .isEmpty();
    }
}
