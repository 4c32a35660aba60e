package org.mailfathom.mail.mailbox;

import com.google.common.collect.Sets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.Folder.Exposure;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.imap.FolderState;
import org.mailfathom.mail.imap.FolderUidListing;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.mail.imap.RemoteMailMetadata;
import org.mailfathom.platform.database.Transaction;

/**
 * Keeps one folder's placements equal to what the server lists. It writes thousands of rows by SQL, in the caller's
 * transaction. A placement whose mail is to be downloaded has an {@code urgency}, which orders the queue.
 */
public record PlacementWriter(Transaction transaction, Folder folder) {
    /** Added to the urgency of hidden mail: it comes before all other, whatever its date. */
    static final long HIDDEN_FIRST = 1L << 60;

    private static final String ONE = " where folder_id = ? and uid_validity = ? and uid = ?";
    private static final String CURRENT = " where folder_id = ? and uid_validity = ?";

    /** A retired row moves under a UIDVALIDITY that no server gives, since its UID may be listed again. */
    private static final String RETIRE = "update placement set retired_at = ?, uid_validity = ?, urgency = null";

    /** The folder's checkpoint, adjusted for our own moves since the last scan. */
    public FolderState knownState() {
        FolderState listed = folder.checkpoint();
        return folder.listing() != FolderUidListing.Extent.WHOLE
                ? listed
                : transaction
                        .first(
                                "select count(*), coalesce(max(uid), 0) from placement" + CURRENT,
                                row -> new FolderState(
                                        listed.uidValidity(),
                                        Math.max(listed.uidNext(), row.getLong(2) + 1),
                                        listed.highestModSeq(),
                                        row.getInt(1)),
                                folder.id(),
                                uidValidity())
                        .orElseThrow();
    }

    /** The newest 20 mails as the server described them, by which a renamed folder is recognized. */
    public List<RemoteMailMetadata> sample() {
        return transaction.list(
                "select uid, received_at, size_bytes from placement" + CURRENT + " order by uid desc limit 20",
                row -> new RemoteMailMetadata(
                        row.getLong(1),
                        MailFlags.of(false, false, ""),
                        Instant.ofEpochMilli(row.getLong(2)),
                        row.getLong(3),
                        null),
                folder.id(),
                uidValidity());
    }

    /** Queues mail for download. {@code arrivedAt} is given for mail that is new to a folder which has been read before. */
    public void add(List<RemoteMailMetadata> mails, Function<RemoteMailMetadata, @Nullable Instant> arrivedAt) {
        insert(mails, Map.of(), arrivedAt);
        placeStoredGmailIfHidden();
        folder.in(transaction).markOutstanding(true);
    }

    /** Places mail that was downloaded without being queued. The caller gives its emails their revisions. */
    public void addDownloaded(Map<RemoteMailMetadata, Long> emailKeys) {
        insert(emailKeys.keySet(), emailKeys, mail -> null);
    }

    /** A UID keeps the placement that a move of ours has given it since it was listed. */
    private void insert(
            Collection<RemoteMailMetadata> mails,
            Map<RemoteMailMetadata, Long> emailKeys,
            Function<RemoteMailMetadata, @Nullable Instant> arrivedAt) {
        LongSummaryStatistics uids =
                mails.stream().mapToLong(RemoteMailMetadata::uid).summaryStatistics();
        Set<Long> placed = new HashSet<>(transaction.numbers(
                "select uid from placement" + CURRENT + " and uid >= ? and uid <= ?",
                folder.id(),
                uidValidity(),
                uids.getMin(),
                uids.getMax()));
        Long base = baseUrgency();
        transaction.batch(
                """
                insert into placement (folder_id, uid_validity, uid, account_id, email_id, urgency, seen, flagged, keywords, received_at, size_bytes, fingerprint, arrived_at)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""", mails.stream().filter(mail -> !placed.contains(mail.uid())).toList(), mail -> {
                    Long emailKey = emailKeys.get(mail);
                    return Transaction.values(
                            folder.id(),
                            uidValidity(),
                            mail.uid(),
                            folder.accountId(),
                            emailKey,
                            base == null || emailKey != null
                                    ? null
                                    : base + mail.receivedAt().toEpochMilli(),
                            mail.flags().seen(),
                            mail.flags().flagged(),
                            mail.flags().joinedKeywords(),
                            mail.receivedAt().toEpochMilli(),
                            mail.sizeBytes(),
                            mail.gmailId(),
                            Transaction.millis(arrivedAt.apply(mail)));
                });
    }

    /** Places mail that we have moved or copied here, by email key. It needs no download. */
    public void addStored(Map<Long, RemoteMailMetadata> byKey) {
        transaction.batch("delete from placement" + ONE, byKey.values(), mail -> keyOf(mail.uid()));
        transaction.batch("""
     insert into placement (folder_id, uid_validity, uid, account_id, email_id, seen, flagged, keywords, received_at, size_bytes, fingerprint)
     select ?, ?, ?, account_id, id, ?, ?, ?, ?, ?, ? from email where id = ?""", byKey.entrySet(), entry -> {
            RemoteMailMetadata mail = entry.getValue();
            return Transaction.values(
                    folder.id(),
                    uidValidity(),
                    mail.uid(),
                    mail.flags().seen(),
                    mail.flags().flagged(),
                    mail.flags().joinedKeywords(),
                    mail.receivedAt().toEpochMilli(),
                    mail.sizeBytes(),
                    mail.gmailId(),
                    entry.getKey());
        });
        touch(byKey.keySet());
    }

    /** A placement that has its flags already is not written to. */
    public void changeFlags(Map<Long, MailFlags> flagsByUid) {
        Map<Long, MailFlags> differing = new LinkedHashMap<>();
        List<Long> emails = new ArrayList<>();
        flagsByUid.forEach((uid, flags) -> transaction.forEach(
                "select seen, flagged, keywords, email_id from placement" + ONE,
                row -> {
                    if (!flags.equals(MailFlags.of(row.getBoolean(1), row.getBoolean(2), row.getString(3)))) {
                        differing.put(uid, flags);
                        if (row.getObject(4, Long.class) instanceof Long key) {
                            emails.add(key);
                        }
                    }
                },
                keyOf(uid)));
        transaction.batch(
                "update placement set seen = ?, flagged = ?, keywords = ?" + ONE,
                differing.entrySet(),
                change -> Transaction.values(
                        change.getValue().seen(),
                        change.getValue().flagged(),
                        change.getValue().joinedKeywords(),
                        folder.id(),
                        uidValidity(),
                        change.getKey()));
        touch(emails);
    }

    /**
     * Removes expunged UIDs. In a restricted folder they are only retired and keep restricting, since their mail may
     * have moved to another restricted folder that has not been scanned yet.
     */
    public void remove(Collection<Long> uids, Instant now) {
        remove(uids, now, Set.of());
    }

    /** The same, where this transaction has given some of the emails a new revision already, as in a move. */
    public void remove(Collection<Long> uids, Instant now, Set<Long> revisedEmails) {
        if (folder.exposure() == Exposure.SHOWN) {
            drop(uids, revisedEmails);
        } else {
            List<Long> leaving = new ArrayList<>();
            uids.forEach(uid -> leaving.addAll(restrictedFingerprints(ONE, keyOf(uid))));
            new RestrictedMailFingerprints(transaction, folder.accountId()).remember(leaving, now);
            transaction.batch(
                    RETIRE + ONE,
                    uids,
                    uid -> Transaction.values(
                            now.toEpochMilli(), -now.toEpochMilli(), folder.id(), uidValidity(), uid));
        }
    }

    /**
     * Retires all placements, because their UIDs are invalid. The mail stays here until the folder has been scanned
     * again.
     */
    public void retireAll(Instant now) {
        if (folder.exposure() != Exposure.SHOWN) {
            new RestrictedMailFingerprints(transaction, folder.accountId())
                    .remember(restrictedFingerprints(CURRENT, folder.id(), uidValidity()), now);
        }
        transaction.update(
                "delete from placement where folder_id = ? and email_id is null and fingerprint is null", folder.id());
        transaction.update(
                RETIRE + " where folder_id = ? and retired_at is null",
                now.toEpochMilli(),
                -now.toEpochMilli(),
                folder.id());
    }

    /**
     * Stored hidden mail needs no fingerprint, since its email is marked. An excluded view only shows other folders'
     * mail.
     */
    private List<Long> restrictedFingerprints(String rows, @Nullable Object... parameters) {
        if (folder.exposure() == Exposure.EXCLUDED && folder.isView()) {
            return List.of();
        }
        return transaction.list(
                "select " + RestrictedMailFingerprints.COLUMNS + " from placement" + rows
                        + (folder.exposure() == Exposure.HIDDEN ? " and email_id is null" : ""),
                RestrictedMailFingerprints::of,
                parameters);
    }

    /** Whether it still holds placements of an earlier UIDVALIDITY, although all that it lists now is stored. */
    public boolean hasObsoleteRetired() {
        return folder.listing() == FolderUidListing.Extent.WHOLE
                && hasRetired()
                && !hasAny(CURRENT + " and urgency is not null", folder.id(), uidValidity());
    }

    public boolean hasRetired() {
        return hasAny(" where folder_id = ? and uid_validity < ?", folder.id(), KeptMail.UID_VALIDITY);
    }

    /** Deletes the placements that were retired before that time, and returns whether there were any. */
    public boolean dropRetired(Instant before) {
        return dropWhere(
                "folder_id = ? and uid_validity < ? and retired_at < ?",
                folder.id(),
                KeptMail.UID_VALIDITY,
                before.toEpochMilli());
    }

    /** Leaves only what {@link KeptMail} has kept. */
    public void dropAll() {
        dropWhere("folder_id = ? and uid_validity <> ?", folder.id(), KeptMail.UID_VALIDITY);
    }

    /** Brings the placements in line with a changed exposure. Mail that is stored stays stored. */
    public void expose(Exposure exposure) {
        folder.expose(exposure);
        folder.markOutstanding(true);
        transaction.update(
                "update placement set urgency = case when email_id is null then received_at + cast(? as bigint) end, attempts = 0, retry_at = 0"
                        + CURRENT + " and (email_id is null or urgency is not null)",
                baseUrgency(),
                folder.id(),
                uidValidity());
        touchAll();
        placeStoredGmailIfHidden();
    }

    /** Records whether the folder is now within junk or trash, which can change what tools see of its mail. */
    public void markDiscarding(boolean discards) {
        folder.markDiscarding(discards);
        touchAll();
        if (!discards && folder.exposure() == Exposure.SHOWN && !folder.isView()) {
            leaveOutOfJunkOrTrash(Set.of());
        }
    }

    public boolean isEmpty() {
        return !hasAny(" where folder_id = ?", folder.id());
    }

    /** The UIDs that lack a fingerprint. In shown junk and trash, only mail that is not stored yet needs one. */
    public List<Long> withoutFingerprint() {
        return transaction.numbers(
                "select uid from placement" + CURRENT + " and fingerprint is null"
                        + (folder.isShown() && folder.discards() ? " and email_id is null" : ""),
                folder.id(),
                uidValidity());
    }

    public void setFingerprints(Map<Long, Long> byUid) {
        transaction.batch(
                "update placement set fingerprint = ?" + ONE,
                byUid.entrySet(),
                entry -> Transaction.values(entry.getValue(), folder.id(), uidValidity(), entry.getKey()));
    }

    /**
     * Leaves out the mail that has one of these fingerprints or none yet, and queues the rest for download. Mail that
     * is stored here stays, since tools have already seen it. Returns the fingerprints of what is left out.
     */
    public Set<Long> leaveOutOfJunkOrTrash(Set<Long> restricted) {
        Set<Long> leftOut = new HashSet<>();
        List<Long> leave = new ArrayList<>();
        List<Long> queue = new ArrayList<>();
        transaction.forEach(
                "select " + RestrictedMailFingerprints.COLUMNS + ", uid, urgency is null from placement" + CURRENT
                        + " and email_id is null",
                row -> {
                    boolean unwanted = (row.getObject(1) == null && !restricted.isEmpty())
                            || restricted.contains(RestrictedMailFingerprints.of(row))
                            || restricted.contains(RestrictedMailFingerprints.ofDateAndSize(row));
                    if (unwanted) {
                        leftOut.add(RestrictedMailFingerprints.of(row));
                    }
                    if (unwanted != row.getBoolean(5)) {
                        (unwanted ? leave : queue).add(row.getLong(4));
                    }
                },
                folder.id(),
                uidValidity());
        leaveOut(leave, queue);
        return leftOut;
    }

    /**
     * In a view such as All Mail, leaves out the mail that is in one of these folders or has one of these fingerprints,
     * and queues the rest for download.
     */
    public void leaveOutMailOf(List<Folder> excluded, Set<Long> discarded) {
        Set<Long> unwanted = new HashSet<>(discarded);
        for (Folder source : excluded) {
            unwanted.addAll(transaction.numbers(
                    "select fingerprint from placement where folder_id = ? and fingerprint is not null", source.id()));
        }
        List<Long> leave = new ArrayList<>();
        List<Long> queue = new ArrayList<>();
        transaction.forEach(
                "select uid, fingerprint, email_id is null and urgency is null from placement" + CURRENT,
                row -> {
                    boolean leftOut = row.getBoolean(3);
                    if (unwanted.contains(row.getLong(2)) != leftOut) {
                        (leftOut ? queue : leave).add(row.getLong(1));
                    }
                },
                folder.id(),
                uidValidity());
        leaveOut(leave, queue);
    }

    private void leaveOut(List<Long> leave, List<Long> queue) {
        List<Long> emails = emailsAt(leave);
        transaction.batch("update placement set email_id = null, urgency = null" + ONE, leave, this::keyOf);
        transaction.batch("update placement set urgency = received_at" + ONE, queue, this::keyOf);
        touch(emails);
        if (!queue.isEmpty()) {
            folder.in(transaction).markOutstanding(true);
        }
    }

    /** On Gmail a hidden label hides stored mail as soon as it is listed, whatever the download limit allows. */
    private void placeStoredGmailIfHidden() {
        if (folder.exposure() == Exposure.HIDDEN) {
            String stored =
                    " from email e where e.gmail_id = placement.fingerprint and e.account_id = placement.account_id";
            String rows = CURRENT + " and email_id is null and exists (select 1" + stored + ")";
            List<Long> emails = transaction.numbers(
                    "select (select min(id)" + stored + ") from placement" + rows, folder.id(), uidValidity());
            transaction.update(
                    "update placement set urgency = null, email_id = (select min(id)" + stored + ")" + rows,
                    folder.id(),
                    uidValidity());
            touch(emails);
        }
    }

    private void drop(Collection<Long> uids, Set<Long> revisedEmails) {
        List<Long> emails = emailsAt(uids);
        transaction.batch("delete from placement" + ONE, uids, this::keyOf);
        if (folder.role() == FolderRole.JUNK) {
            EmailRevisions.touch(
                    transaction, folder.accountId(), new SpamVerdictRepository(transaction).spamAmong(emails));
            transaction.update("update email set left_junk = true where id = any(?)", emails);
        }
        touch(Sets.difference(Set.copyOf(emails), revisedEmails));
    }

    private boolean dropWhere(String condition, Object... parameters) {
        List<Long> emails = transaction.numbers(
                "select email_id from placement where email_id is not null and " + condition, parameters);
        if (folder.exposure() == Exposure.HIDDEN) {
            transaction.batch(
                    "update email set was_hidden = true where id = ?", emails, key -> Transaction.values(key));
        }
        int dropped = transaction.update("delete from placement where " + condition, parameters);
        touch(emails);
        return dropped > 0;
    }

    /** The email keys of those UIDs whose mail is stored. */
    public Map<Long, Long> emailsByUid(Collection<Long> uids) {
        Map<Long, Long> keys = new HashMap<>();
        for (long uid : uids) {
            transaction.forEach(
                    "select email_id from placement" + ONE + " and email_id is not null",
                    row -> keys.put(uid, row.getLong(1)),
                    keyOf(uid));
        }
        return keys;
    }

    private void touchAll() {
        touch(transaction.numbers(
                "select email_id from placement where folder_id = ? and email_id is not null", folder.id()));
    }

    private void touch(Collection<Long> emailKeys) {
        EmailRevisions.touchPlacements(transaction, folder.accountId(), emailKeys);
    }

    private boolean hasAny(String rows, Object... parameters) {
        return !transaction
                .numbers("select 1 from placement" + rows + " limit 1", parameters)
                .isEmpty();
    }

    private List<Long> emailsAt(Collection<Long> uids) {
        return List.copyOf(emailsByUid(uids).values());
    }

    private @Nullable Object[] keyOf(long uid) {
        return Transaction.values(folder.id(), uidValidity(), uid);
    }

    private @Nullable Long baseUrgency() {
        return switch (folder.exposure()) {
            case SHOWN -> 0L;
            case HIDDEN -> HIDDEN_FIRST;
            case EXCLUDED -> null;
        };
    }

    private long uidValidity() {
        return folder.checkpoint().uidValidity();
    }
}
