package org.mailfathom.mail.mailbox;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.Folder.Exposure;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.platform.database.Transaction;

/**
 * Keeps mail that the server has deleted, for an account with {@code keepDeleted}. When an email loses its last
 * placement, a kept one takes its place in the same folder. That is a retired placement which no scan drops, and it
 * counts only while the server lists the email nowhere. It works by SQL on thousands of rows, in the caller's
 * transaction, and costs nothing until mail leaves a folder.
 */
public record KeptMail(Transaction transaction, String accountId) {
    /** No server uses this UIDVALIDITY. The UID is the email's key. */
    static final long UID_VALIDITY = -1;

    /** The {@code retired_at} of a kept placement while its mail may yet turn up in another folder, and afterwards. */
    private static final long UNSETTLED = Long.MAX_VALUE - 1;

    private static final long SETTLED = Long.MAX_VALUE;

    private static final String COLUMNS = "email_id, folder_id, seen, flagged, keywords, received_at, size_bytes";
    private static final String DELETE_KEPT =
            "delete from placement where email_id = any(?) and uid_validity = " + UID_VALIDITY;

    /** The account is compared as an expression, so that the database takes the index of {@code retired_at}. */
    private static final String IN_STATE = " where retired_at = ? and account_id || '' = ?";

    private static final String DELETE_ONE =
            "delete from placement where folder_id = ? and uid_validity = ? and uid = ?";

    private static final String UNMARK = "delete from unkept_email where email_id = any(?)";

    private record DateAndSize(long receivedAt, long sizeBytes) {}

    private record Row(long emailKey, long folderId, MailFlags flags, DateAndSize arrival) {
        static Row of(ResultSet row) throws SQLException {
            return new Row(
                    row.getLong(1),
                    row.getLong(2),
                    MailFlags.of(row.getBoolean(3), row.getBoolean(4), row.getString(5)),
                    new DateAndSize(row.getLong(6), row.getLong(7)));
        }
    }

    /** Call this before the placements of expunged UIDs are removed. In a restricted folder they are retired first. */
    public void keepExpunged(Folder folder, Collection<Long> uids) {
        if (folder.exposure() != Exposure.SHOWN || uids.isEmpty()) {
            return;
        }
        Set<Long> leaving = Set.copyOf(uids);
        List<Row> rows = new ArrayList<>();
        for (long uid : leaving) {
            rows.addAll(rowsIn(
                    folder, "uid_validity = ? and uid = ?", folder.checkpoint().uidValidity(), uid));
        }
        Predicate<Placement> leaves =
                placement -> placement.folderId() == folder.id() && leaving.contains(placement.uid());
        // Whatever was kept of these emails is from before the server listed them here.
        transaction.update(DELETE_KEPT, Lists.transform(rows, Row::emailKey));
        if (folder.role() == FolderRole.DRAFTS) {
            // A mail program replaces a draft at each save.
            markUnkept(Lists.transform(rows, Row::emailKey), leaves);
        } else {
            keepIfLast(folder, rows, leaves);
        }
    }

    /** Call this before the placements that were retired before that time are dropped. */
    public void keepRetired(Folder folder, Instant before) {
        keepIfLast(
                folder,
                rowsIn(folder, "uid_validity < ? and retired_at < ?", UID_VALIDITY, before.toEpochMilli()),
                placement -> false);
    }

    /** Call this before the placements of a folder that the server has deleted are dropped. */
    public void keepAll(Folder folder) {
        keepIfLast(
                folder,
                rowsIn(folder, "uid_validity <> ?", UID_VALIDITY),
                placement -> placement.folderId() == folder.id());
    }

    /** Keeps nothing of emails that have just been deleted for good, unless another folder holds them. */
    public void forget(Collection<Long> emailKeys) {
        transaction.update(DELETE_KEPT, emailKeys);
        markUnkept(emailKeys, placement -> false);
        EmailRevisions.touchPlacements(transaction, accountId, emailKeys);
    }

    /**
     * Follows newly kept mail to where it has gone, after a scan of all folders. Mail that was moved into an excluded folder
     * is kept there, and so out of sight. An excluded trash is an exception, since moving mail there is deleting it.
     */
    public void settle() {
        List<Row> rows =
                transaction.list("select " + COLUMNS + " from placement" + IN_STATE, Row::of, UNSETTLED, accountId);
        if (rows.isEmpty()) {
            return;
        }
        EmailRevisions.lock(transaction, accountId);
        FolderTree tree = FolderTree.ofAccount(transaction, accountId);
        Set<DateAndSize> wanted = rows.stream().map(Row::arrival).collect(toSet());
        Map<DateAndSize, Long> excluded = new HashMap<>();
        for (Folder folder : tree.where(
                one -> one.exposure() == Exposure.EXCLUDED && !one.isView() && !tree.isWithin(one, FolderRole.TRASH))) {
            // A copy keeps the date and the size (RFC 9051 §6.4.7).
            transaction.forEach(
                    "select " + COLUMNS + " from placement where folder_id = ? and retired_at is null",
                    row -> {
                        if (wanted.contains(Row.of(row).arrival())) {
                            excluded.put(Row.of(row).arrival(), folder.id());
                        }
                    },
                    folder.id());
        }
        Set<Long> shown = tree.where(folder -> folder.exposure() == Exposure.SHOWN).stream()
                .map(Folder::id)
                .collect(toSet());
        List<Row> moved = new ArrayList<>();
        for (Row row : rows) {
            if (shown.contains(row.folderId()) && excluded.get(row.arrival()) instanceof Long folderId) {
                transaction.update(DELETE_ONE, row.folderId(), UID_VALIDITY, row.emailKey());
                moved.add(new Row(row.emailKey(), folderId, row.flags(), row.arrival()));
            }
        }
        insert(moved);
        EmailRevisions.touchPlacements(transaction, accountId, Lists.transform(moved, Row::emailKey));
        dropOutdated(UNSETTLED);
        if (tree.isComplete()) {
            transaction.update("update placement set retired_at = ?" + IN_STATE, SETTLED, UNSETTLED, accountId);
        }
    }

    /** Drops what is kept of mail that has come back to the server. */
    public void dropReturned() {
        dropOutdated(SETTLED);
    }

    /** Hands the mail of a deleted folder to a new one of the same name. */
    public void merge(Folder deleted, Folder successor) {
        List<Row> rows = rowsIn(deleted, "uid_validity = ?", UID_VALIDITY);
        transaction.update(
                "delete from placement where folder_id = ? and uid_validity = ?", deleted.id(), UID_VALIDITY);
        insert(Lists.transform(rows, row -> new Row(row.emailKey(), successor.id(), row.flags(), row.arrival())));
        EmailRevisions.touchPlacements(transaction, accountId, Lists.transform(rows, Row::emailKey));
    }

    /** The mail that is on the server no more, whether it is kept or within its grace period. */
    public ErasableEmails withAllDeleted() {
        return new ErasableEmails(
                transaction,
                accountId,
                List.of("cast(? as bigint array) is not null and not exists"
                        + " (select 1 from placement p where p.email_id = email.id and p.uid_validity <> "
                        + UID_VALIDITY + ")"),
                List.of());
    }

    private void keepIfLast(Folder folder, List<Row> rows, Predicate<Placement> leaves) {
        for (List<Row> some : Lists.partition(rows, EmailStore.MAX_BATCH_SIZE)) {
            List<Long> keys = Lists.transform(some, Row::emailKey);
            if (!folder.isView() && !folder.isLabel() && folder.role() != FolderRole.DRAFTS) {
                // Such mail has been put into a folder again since it was marked.
                transaction.update(UNMARK, keys);
            }
            Set<Long> unkept =
                    Set.copyOf(transaction.numbers("select email_id from unkept_email where email_id = any(?)", keys));
            ListMultimap<Long, Placement> places = Placement.of(transaction, keys);
            insert(some.stream()
                    .filter(row -> !unkept.contains(row.emailKey()))
                    .filter(row -> places.get(row.emailKey()).stream()
                            .filter(Placement::isListed)
                            .allMatch(leaves))
                    .toList());
        }
    }

    /** Gmail and Proton list a mail in All Mail for a moment after it has left its folder. It is not kept when it leaves there. */
    private void markUnkept(Collection<Long> emailKeys, Predicate<Placement> leaves) {
        ListMultimap<Long, Placement> places = Placement.of(transaction, emailKeys);
        transaction.update(UNMARK, emailKeys);
        transaction.update(
                "insert into unkept_email (email_id) select id from email where id = any(?)",
                emailKeys.stream()
                        .filter(key -> places.get(key).stream()
                                .filter(place -> place.isListed() && place.isFolder())
                                .allMatch(leaves))
                        .distinct()
                        .toList());
    }

    private void dropOutdated(long state) {
        List<Long> keys = transaction.numbers("""
                select k.email_id from placement k where k.retired_at = ? and k.account_id || '' = ? and exists (
                    select 1 from placement p left join folder f on f.id = p.folder_id
                    where p.email_id = k.email_id and p.retired_at is null and f.exposure <> 'EXCLUDED')""", state, accountId);
        Lists.partition(keys, EmailStore.MAX_BATCH_SIZE).forEach(some -> transaction.update(DELETE_KEPT, some));
    }

    private List<Row> rowsIn(Folder folder, String condition, long... parameters) {
        return transaction.list(
                "select " + COLUMNS + " from placement where folder_id = ? and " + condition
                        + " and email_id is not null",
                Row::of,
                LongStream.concat(LongStream.of(folder.id()), LongStream.of(parameters))
                        .boxed()
                        .toArray());
    }

    /** A folder may hold one mail twice, and may have kept it before. */
    private void insert(List<Row> rows) {
        Map<List<Long>, Row> distinct = new LinkedHashMap<>();
        rows.forEach(row -> distinct.put(List.of(row.folderId(), row.emailKey()), row));
        transaction.batch(
                DELETE_ONE, distinct.values(), row -> Transaction.values(row.folderId(), UID_VALIDITY, row.emailKey()));
        transaction.batch(
                "insert into placement (" + COLUMNS
                        + ", uid_validity, uid, account_id, retired_at) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                distinct.values(),
                row -> Transaction.values(
                        row.emailKey(),
                        row.folderId(),
                        row.flags().seen(),
                        row.flags().flagged(),
                        row.flags().joinedKeywords(),
                        row.arrival().receivedAt(),
                        row.arrival().sizeBytes(),
                        UID_VALIDITY,
                        row.emailKey(),
                        accountId,
                        UNSETTLED));
    }
}
