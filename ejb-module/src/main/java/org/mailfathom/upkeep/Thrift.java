package org.mailfathom.upkeep;

import com.google.common.collect.Comparators;
import jakarta.inject.Inject;
import jakarta.persistence.PersistenceException;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.mailfathom.audit.AuditTrail;
import org.mailfathom.config.Settings;
import org.mailfathom.database.Database;
import org.mailfathom.database.DatabaseFile;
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
    private final AuditTrail audit;
    private final Clock clock;
    private Instant lastWork = Instant.EPOCH;
    private Instant nextWeighing = Instant.EPOCH;

    @Inject
    public Thrift(Settings settings, Database database, Demand demand, AuditTrail audit, Clock clock) {
        this.settings = settings;
        this.database = database;
        this.demand = demand;
        this.audit = audit;
        this.clock = clock;
    }

    synchronized void compactIfWasteful() {
        Instant now = clock.instant();
        lastWork = demand.isMailPouringIn() ? now : lastWork;
        long quietMinutes = Duration.between(Comparators.max(lastWork, audit.lastCall()), now)
                .toMinutes();
        boolean night = now.atZone(settings.server().timeZone()).getHour() == NIGHT_HOUR;
        if (settings.database() != null || now.isBefore(nextWeighing) || (quietMinutes < 1 && !night)) {
            return;
        }
        nextWeighing = now.plus(WEIGH_EVERY);
        DatabaseFile file = DatabaseFile.of(settings.home());
        try {
            long live = file.liveBytes();
            long unused = file.sizeBytes() - live;
            if ((quietMinutes > live / BYTES_FOR_A_MINUTE && unused > Math.max(live / 5, WORTH_A_LULL))
                    || (night && unused > Math.max(live, WORTH_A_NIGHT))) {
                database.run(transaction -> new JobRows(transaction).scheduleCompaction(now, Duration.ZERO));
                nextWeighing = now.plus(BETWEEN_ORDERS);
            }
        } catch (SQLException e) {
            throw new PersistenceException(e);
        }
    }
}
