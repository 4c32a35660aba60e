package org.mailfathom.mail.mailbox;

import com.google.common.collect.Lists;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.mailfathom.platform.blobs.BlobSweeper;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;

/** Deletes the emails that have been in no folder for 7 days. Tools stopped seeing them at once. */
@Component
public final class DeletedEmailPurger {
    public static final Duration GRACE = Duration.ofDays(7);

    private static final String UNPLACED =
            " where account_id = ? and not exists (select 1 from placement p where p.email_id = email.id)";

    @Inject
    Database database;

    @Inject
    BlobSweeper sweeper;

    /** Call this only for a complete mirror. Otherwise a moved mail may just not have been found again yet. */
    public void run(String accountId, Instant now) {
        List<Long> due = database.call(transaction -> {
            new RestrictedMailFingerprints(transaction, accountId).purge(now);
            transaction.update(
                    "update email set unplaced_at = ?" + UNPLACED + " and unplaced_at is null",
                    now.toEpochMilli(),
                    accountId);
            return transaction.numbers(
                    "select id from email" + UNPLACED + " and unplaced_at <= ?",
                    accountId,
                    now.minus(GRACE).toEpochMilli());
        });
        for (List<Long> keys : Lists.partition(due, EmailStore.MAX_BATCH_SIZE)) {
            database.run(transaction -> {
                EmailRevisions.lock(transaction, accountId);
                List<Long> threads =
                        transaction.numbers("select distinct thread_key from email where id = any(?)", keys);
                transaction.update("delete from email where id = any(?)", keys);
                new ThreadDigests(transaction, accountId).forget(keys);
                ThreadAssigner.forgetEmpty(transaction, threads);
            });
            sweeper.request();
        }
    }
}
