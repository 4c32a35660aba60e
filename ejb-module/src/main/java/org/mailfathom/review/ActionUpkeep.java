package org.mailfathom.review;

import com.google.common.collect.Comparators;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.mailfathom.audit.AuditTrail;
import org.mailfathom.database.Database;
import org.mailfathom.database.FileStore;
import org.mailfathom.kernel.Component;
import org.mailfathom.search.Selection;

/** Forgets what has been over for long enough. */
@Component
public final class ActionUpkeep {
    private static final Logger LOG = Logger.getLogger(ActionUpkeep.class.getName());
    private static final Duration EVERY = Duration.ofMinutes(15);

    private final Database database;
    private final FileStore files;
    private final AuditTrail audit;
    private final Clock clock;
    private Instant nextTurn = Instant.EPOCH;

    @Inject
    public ActionUpkeep(Database database, FileStore files, AuditTrail audit, Clock clock) {
        this.database = database;
        this.files = files;
        this.audit = audit;
        this.clock = clock;
    }

    boolean takeTurn() {
        boolean due = clock.instant().isAfter(nextTurn);
        if (due) {
            nextTurn = clock.instant().plus(EVERY);
        }
        return due;
    }

    void run() {
        Instant inputsSince = clock.instant().minus(ActionRows.INPUT_KEPT);
        String ended = " from action where due_at is null and changed_at < ?";
        try {
            database.run(transaction -> {
                transaction.update(
                        "delete from action_input where action_id in (select id" + ended + ")",
                        inputsSince.toEpochMilli());
                Selection.forgetExpired(transaction, clock.instant());
                // An idempotency key lasts as long as its row.
                transaction.update(
                        "delete" + ended,
                        Comparators.min(inputsSince, audit.keptSince()).toEpochMilli());
                transaction.update(
                        "delete from mutation where completed_at < ?",
                        audit.keptSince().toEpochMilli());
            });
            files.deleteWhatNothingHolds();
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, "Old actions and files could not be deleted, and are tried again", e);
        }
    }
}
