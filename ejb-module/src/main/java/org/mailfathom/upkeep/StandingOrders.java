package org.mailfathom.upkeep;

import jakarta.inject.Inject;
import jakarta.persistence.PersistenceException;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.logging.Logger;
import org.mailfathom.config.Settings;
import org.mailfathom.database.Database;
import org.mailfathom.database.DatabaseFile;
import org.mailfathom.database.Transaction;
import org.mailfathom.enrichment.Reembedding;
import org.mailfathom.jobs.Job;
import org.mailfathom.jobs.JobKind;
import org.mailfathom.jobs.JobRows;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Product;
import org.mailfathom.mailbox.StoredMail;
import org.mailfathom.search.MailIndex;

/** Adds the jobs that nobody has to ask for. */
@Component
public final class StandingOrders {
    private static final Logger LOG = Logger.getLogger(StandingOrders.class.getName());
    private static final int QUIET_HOUR = 4;
    private static final long WORTH_A_COMPACTION = 200_000_000;

    private final Settings settings;
    private final Database database;
    private final MailIndex index;
    private final Reembedding reembedding;
    private final Clock clock;
    private LocalDate lastWeighed = LocalDate.EPOCH;

    @Inject
    public StandingOrders(Settings settings, Database database, MailIndex index, Reembedding reembedding, Clock clock) {
        this.settings = settings;
        this.database = database;
        this.index = index;
        this.reembedding = reembedding;
        this.clock = clock;
    }

    synchronized void place() {
        database.run(transaction -> {
            var jobs = new JobRows(transaction);
            if (index.isRebuilding() && jobs.unended(JobKind.REFILL, "").isEmpty()) {
                long emails = transaction.numbers("select count(*) from email").getFirst();
                jobs.add(JobKind.REFILL, "", null, new Job.Extent(emails, 0), clock.instant());
                LOG.info("The index is being rebuilt from the database");
            }
            if (jobs.unended(JobKind.REEMBEDDING, "").isEmpty()) {
                reembedding.outstanding().ifPresent(emails -> {
                    jobs.add(JobKind.REEMBEDDING, "", null, new Job.Extent(emails, 0), clock.instant());
                    LOG.info("Mail is being embedded with the activated model");
                });
            }
            transaction
                    .list(
                            "select id from account where parser < ? and id = any(?)",
                            row -> row.getString(1),
                            Product.PARSER,
                            settings.accountIds())
                    .forEach(account -> rederive(transaction, account));
        });
        compactIfWasteful();
    }

    /** One that was begun under the older parser is replaced. Once added, the operator may cancel it like any other. */
    private void rederive(Transaction transaction, String accountId) {
        var jobs = new JobRows(transaction);
        jobs.unended(JobKind.REDERIVATION, accountId)
                .ifPresent(older -> jobs.end(older, Job.State.CANCELLED, clock.instant()));
        jobs.add(
                        JobKind.REDERIVATION,
                        accountId,
                        null,
                        new StoredMail(transaction, accountId, null).census().extent(),
                        clock.instant())
                .ifPresent(added -> {
                    transaction.update("update account set parser = ? where id = ?", Product.PARSER, accountId);
                    LOG.info("This release parses mail better, so that of account " + accountId + " is parsed again");
                });
    }

    /** H2 gives no room back by itself. A compaction holds up every call, and so waits for the night. */
    private void compactIfWasteful() {
        ZonedDateTime now = clock.instant().atZone(settings.server().timeZone());
        if (settings.database() == null
                && now.getHour() == QUIET_HOUR
                && !now.toLocalDate().equals(lastWeighed)) {
            lastWeighed = now.toLocalDate();
            DatabaseFile file = DatabaseFile.of(settings.home());
            try {
                long live = file.liveBytes();
                if (file.sizeBytes() - live > Math.max(live, WORTH_A_COMPACTION)) {
                    database.run(
                            transaction -> new JobRows(transaction).scheduleCompaction(clock.instant(), Duration.ZERO));
                }
            } catch (SQLException e) {
                throw new PersistenceException(e);
            }
        }
    }
}
