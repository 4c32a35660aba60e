package org.mailfathom.mail.mailbox;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.platform.core.Backoff;
import org.mailfathom.platform.database.Transaction;

/**
 * The queue of an account's mail that is listed but not yet stored: hidden mail first, then the newest.
 *
 * @param earliest older mail is not downloaded unless it is hidden, since its copy elsewhere may have a later date
 */
public record DownloadQueue(Transaction transaction, String accountId, Instant earliest) {
    private static final String QUEUED = " from placement where account_id = ? and urgency >= ?";
    private static final Backoff BACKOFF = Backoff.doubling(Duration.ofSeconds(1), Duration.ofHours(1));

    /** The queue from the account's earliest date on, which begins in that time zone. */
    public static DownloadQueue of(Transaction transaction, AccountSettings account, ZoneId zone) {
        return new DownloadQueue(transaction, account.id(), earliestOf(account, zone));
    }

    public static Instant earliestOf(AccountSettings account, ZoneId zone) {
        return requireNonNullElse(account.earliestDate(), LocalDate.of(-9999, 1, 1))
                .atStartOfDay(zone)
                .toInstant();
    }

    /**
     * The mail that one folder has yet to download.
     *
     * @param fewestAttempts of the mail that has been tried least
     */
    public record Backlog(int count, int fewestAttempts, int mostAttempts, long largestBytes) {}

    /** The next mails that are due, without those in the held folders and those that exceed the download quota. */
    public List<PendingDownload> next(
            int limit, Set<Long> heldFolders, Instant now, Instant recent, long recentBytes, long olderBytes) {
        // With no quota left for older mail, the index range ends at the recent mail, and the rest is never read.
        long floor = Math.max(earliest.toEpochMilli(), olderBytes > 0 ? Long.MIN_VALUE : recent.toEpochMilli());
        return transaction.list(
                "select folder_id, uid_validity, uid, received_at, size_bytes, fingerprint, attempts, email_id" + QUEUED
                        + " and not (folder_id = any(?)) and retry_at <= ? and (size_bytes <= ? or (urgency >= ? and size_bytes <= ?))"
                        + " order by account_id, urgency desc limit ?",
                row -> new PendingDownload(
                        row.getLong(1),
                        row.getLong(2),
                        row.getLong(3),
                        Instant.ofEpochMilli(row.getLong(4)),
                        row.getLong(5),
                        row.getObject(6, Long.class),
                        row.getInt(7),
                        row.getObject(8, Long.class)),
                accountId,
                floor,
                heldFolders,
                now.toEpochMilli(),
                olderBytes,
                recent.toEpochMilli(),
                recentBytes,
                limit);
    }

    /** Mail of one of these sizes may be a copy of hidden mail that has not come yet. */
    public Set<Long> sizesOfHiddenMail() {
        return Set.copyOf(transaction.numbers(
                "select distinct size_bytes" + QUEUED, accountId, PlacementWriter.HIDDEN_FIRST / 2));
    }

    /** Also counts the mail that is listed and has no placement yet. */
    public Map<Long, Backlog> backlogByFolder() {
        Map<Long, Backlog> backlog = new HashMap<>();
        transaction.forEach(
                "select folder_id, count(*), min(attempts), max(attempts), max(size_bytes)" + QUEUED
                        + " group by folder_id",
                row -> backlog.put(
                        row.getLong(1), new Backlog(row.getInt(2), row.getInt(3), row.getInt(4), row.getLong(5))),
                accountId,
                earliest.toEpochMilli());
        transaction.forEach(
                """
                select id, message_count - (select count(*) from placement p where p.folder_id = folder.id and p.uid_validity = folder.uid_validity)
                from folder where account_id = ? and listing = 'UNFINISHED' and exposure = 'SHOWN' and selectable""",
                row -> backlog.merge(
                        row.getLong(1),
                        new Backlog(Math.max(0, row.getInt(2)), 0, 0, 0),
                        (queued, unplaced) -> new Backlog(
                                queued.count() + unplaced.count(), 0, queued.mostAttempts(), queued.largestBytes())),
                accountId);
        return backlog;
    }

    /** When the next mail that is waiting out a pause is due. */
    public Optional<Instant> nextRetry(Instant after) {
        return transaction.first(
                "select retry_at" + QUEUED + " and retry_at > ? order by retry_at limit 1",
                row -> Instant.ofEpochMilli(row.getLong(1)),
                accountId,
                earliest.toEpochMilli(),
                after.toEpochMilli());
    }

    /** Counts a failed download of each. Each waits twice as long as the last time, up to an hour. */
    public void failed(Collection<PendingDownload> mails, Instant now) {
        transaction.batch(
                "update placement set attempts = attempts + 1, retry_at = ?" + PendingDownload.KEY, mails, mail -> {
                    long pause = BACKOFF.delay(mail.attempts()).toMillis();
                    return Transaction.values(
                            now.toEpochMilli() + pause, mail.folderId(), mail.uidValidity(), mail.uid());
                });
    }

    /** Postpones these downloads without counting a failure. */
    public void postpone(Collection<PendingDownload> mails, Instant until) {
        transaction.batch(
                "update placement set retry_at = ?" + PendingDownload.KEY,
                mails,
                mail -> Transaction.values(until.toEpochMilli(), mail.folderId(), mail.uidValidity(), mail.uid()));
    }
}
