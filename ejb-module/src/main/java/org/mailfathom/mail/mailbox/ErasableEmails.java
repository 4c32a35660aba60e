package org.mailfathom.mail.mailbox;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.EmailId;
import org.mailfathom.platform.database.Transaction;

/**
 * Finds and deletes stored mail that is no longer mirrored. It uses SQL on thousands of rows, in the caller's
 * transaction.
 *
 * @param conditions SQL about a row of {@code email}, each with the parameter {@code folderIds}. No row meets two
 */
public record ErasableEmails(Transaction transaction, String accountId, List<String> conditions, List<Long> folderIds) {
    private static final String PLACED =
            "exists (select 1 from placement p left join folder f on f.id = p.folder_id where p.email_id = email.id and ";
    private static final String NO_VIEW = "coalesce(f.folder_role, '') not in ('ALL', 'FLAGGED', 'IMPORTANT')";
    private static final String IN_THE_FOLDERS =
            "id in (select email_id from placement where folder_id = any(?) and email_id is not null)";

    /** As in {@link VisibleEmail}: a view such as All Mail does not keep what is in an excluded folder. */
    private static final String KEPT =
            "(" + PLACED + "(f.exposure = 'HIDDEN' or (f.exposure = 'SHOWN' and " + NO_VIEW + ")))" + " or (" + PLACED
                    + "f.exposure = 'SHOWN') and not " + PLACED + "f.exposure = 'EXCLUDED' and " + NO_VIEW + ")))";

    private static final String ANYWHERE = "cast(? as bigint array) is not null";
    private static final String NOWHERE =
            ANYWHERE + " and not exists (select 1 from placement p where p.email_id = email.id)";

    public record Size(long count, long sizeBytes) {
        public static final Size ZERO = new Size(0, 0);

        public Size plus(Size other) {
            return new Size(count + other.count, sizeBytes + other.sizeBytes);
        }
    }

    /** The ids by which drafts, actions and files refer to an email. */
    public record Identity(
            long key, EmailId id, String sha256, @Nullable String messageId, long threadKey) {}

    /**
     * The mail that is in these excluded folders and in no mirrored one. It includes the mail that is in no folder at
     * all, since mail that was moved into an excluded folder looks like deleted mail.
     */
    public static ErasableEmails in(Transaction transaction, String accountId, List<Long> folderIds) {
        return new ErasableEmails(
                transaction, accountId, List.of(IN_THE_FOLDERS + " and not " + KEPT, NOWHERE), folderIds);
    }

    /** The mail that has left the server and is still within its grace period. */
    public static ErasableEmails deleted(Transaction transaction, String accountId) {
        return new ErasableEmails(transaction, accountId, List.of(NOWHERE), List.of());
    }

    public static ErasableEmails all(Transaction transaction, String accountId) {
        return new ErasableEmails(transaction, accountId, List.of(ANYWHERE), List.of());
    }

    public Size size() {
        return conditions.stream().map(this::sizeOf).reduce(Size.ZERO, Size::plus);
    }

    /** Counts the mail in the folders that stays, since a mirrored folder holds it too. */
    public long keptCount() {
        return sizeOf(IN_THE_FOLDERS + " and " + KEPT).count();
    }

    /** The next emails to erase. It locks the account, so that the sync places no mail until the commit. */
    public List<Identity> next(int limit) {
        EmailRevisions.lock(transaction, accountId);
        List<Identity> found = new ArrayList<>();
        for (int at = 0; at < conditions.size() && found.size() < limit; at++) {
            found.addAll(transaction.list(
                    "select id, public_id, sha256, message_id, thread_key from email where account_id = ? and "
                            + conditions.get(at) + " limit ?",
                    row -> new Identity(
                            row.getLong(1),
                            new EmailId(row.getString(2)),
                            row.getString(3),
                            row.getString(4),
                            row.getLong(5)),
                    accountId,
                    folderIds,
                    limit - found.size()));
        }
        return found;
    }

    /** The placements on a server stay, marked as left out. That keeps the mail out of All Mail too. */
    public void erase(List<Identity> emails) {
        List<Long> keys = Lists.transform(emails, Identity::key);
        transaction.update(
                "delete from placement where email_id = any(?) and uid_validity in (?, ?)",
                keys,
                ImportedMailStore.UID_VALIDITY,
                KeptMail.UID_VALIDITY);
        transaction.update("update placement set email_id = null, urgency = null where email_id = any(?)", keys);
        transaction.update("delete from email where id = any(?)", keys);
        new ThreadDigests(transaction, accountId).forget(keys);
        ThreadAssigner.forgetEmpty(
                transaction, emails.stream().map(Identity::threadKey).distinct().toList());
    }

    private Size sizeOf(String which) {
        return transaction
                .first(
                        "select count(*), coalesce(sum(size_bytes), 0) from email where account_id = ? and " + which,
                        row -> new Size(row.getLong(1), row.getLong(2)),
                        accountId,
                        folderIds)
                .orElseThrow();
    }
}
