package org.mailfathom.platform.actions;

import java.time.Instant;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.config.CredentialSettings;
import org.mailfathom.platform.database.Transaction;

/** Decides which changes wait for review. It counts by SQL, in the transaction that inserts the action. */
public final class ReviewPolicy {
    /** A change to more items than this is a large one. */
    public static final int MAX_UNREVIEWED_ITEMS = 50;

    private static final int MAX_UNREVIEWED_ITEMS_PER_HOUR = 500;

    private ReviewPolicy() {}

    /** A change that need not wait is counted towards the credential's hourly limit. */
    public static boolean mustWait(
            Transaction transaction, Caller.Credential caller, ActionImpact impact, int items, Instant now) {
        if (alwaysWaits(caller.review(), impact, items)) {
            return true;
        }
        if (!isLimitedByTheHour(caller.review(), impact)) {
            return false;
        }
        // A person can undo a few changes, but cannot follow hundreds in an hour.
        new ActionRepository(transaction).lockMember(caller.member());
        String requester = caller.requester().key();
        long minute = now.getEpochSecond() / 60;
        transaction.update(
                "delete from unreviewed_change where requester = ? and epoch_minute < ?", requester, minute - 60);
        if (transaction
                                .numbers("select sum(items) from unreviewed_change where requester = ?", requester)
                                .getFirst()
                        + items
                > MAX_UNREVIEWED_ITEMS_PER_HOUR) {
            return true;
        }
        if (transaction.update(
                        "update unreviewed_change set items = items + ? where requester = ? and epoch_minute = ?",
                        items,
                        requester,
                        minute)
                == 0) {
            transaction.update(
                    "insert into unreviewed_change (requester, epoch_minute, items) values (?, ?, ?)",
                    requester,
                    minute,
                    items);
        }
        return false;
    }

    private static boolean isLimitedByTheHour(CredentialSettings.Review review, ActionImpact impact) {
        return impact == ActionImpact.LASTING
                ? review != CredentialSettings.Review.NONE
                : impact == ActionImpact.REVERSIBLE && review == CredentialSettings.Review.IRREVERSIBLE;
    }

    /** Whether such a change waits, whatever else the credential has done in the last hour. */
    public static boolean alwaysWaits(CredentialSettings.Review review, ActionImpact impact, int items) {
        return impact != ActionImpact.NONE
                && switch (review) {
                    case NONE -> false;
                    case ALL -> true;
                    case EXTERNAL ->
                        impact == ActionImpact.IRREVERSIBLE
                                || (impact == ActionImpact.LASTING && items > MAX_UNREVIEWED_ITEMS);
                    case IRREVERSIBLE ->
                        impact == ActionImpact.IRREVERSIBLE
                                || impact == ActionImpact.INTERNAL
                                || items > MAX_UNREVIEWED_ITEMS;
                };
    }
}
