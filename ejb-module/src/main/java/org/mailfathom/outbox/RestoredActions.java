package org.mailfathom.outbox;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.mailfathom.database.Transaction;
import org.mailfathom.review.Action;
import org.mailfathom.review.ActionRows;
import org.mailfathom.review.ActionState;
import org.mailfathom.review.Counts;
import org.mailfathom.review.Lane;
import org.mailfathom.review.Outcome;
import org.mailfathom.review.Setback;

/** Settles what was pending when a backup was made. Any of it may have been done, or withdrawn, since. */
public final class RestoredActions {
    private static final Setback MAY_HAVE_LEFT = new Setback(
            "restored", "It was pending when the backup was made, and may have been sent since. It is not sent again.");
    private static final Setback OUTDATED =
            new Setback("restored", "It was pending when the backup was made. Ask again if it is still wanted.");

    /** {@code unknown} counts campaigns, and mails that an operator may re-queue; {@code stale}, what must be asked for again. */
    public record Count(int unknown, int stale) {}

    private RestoredActions() {}

    /** The server's own follow-ups stay: each looks at the mail server before it changes anything. */
    public static Count settle(Transaction transaction, Instant now) {
        var rows = new ActionRows(transaction);
        int unknown = 0;
        List<Action> pending = rows.where("due_at is not null and (needs <> '' or manner = 'IN_STEPS')");
        for (Action action : pending) {
            // One that nobody has approved must not become a mail that an operator can re-queue.
            if (action.terms().lane() == Lane.SMTP && action.state() != ActionState.AWAITING_REVIEW) {
                Delivery doubted = Delivery.of(
                                action,
                                rows.frozen(action, OutgoingEmail.class)
                                        .orElseThrow()
                                        .letter(),
                                now)
                        .moving(Set.of(Recipient.State.PENDING), Recipient.State.UNKNOWN);
                rows.overrule(
                        action.id(),
                        Outcome.ended(ActionState.UNKNOWN, MAY_HAVE_LEFT).with(doubted.counts(), doubted),
                        now);
                unknown++;
            } else if (action.terms().lane() == Lane.CAMPAIGN && action.state() != ActionState.AWAITING_REVIEW) {
                int doubted = transaction.update(
                        "update delivery set state = 'UNKNOWN', cause = ?, detail = ?, tried_at = ? where action_id = ? and state = 'PENDING'",
                        MAY_HAVE_LEFT.code(),
                        MAY_HAVE_LEFT.reason(),
                        now.toEpochMilli(),
                        action.id().value());
                Counts counts = action.counts()
                        .plus(new Counts(
                                0,
                                0,
                                doubted
                                        + transaction
                                                .numbers(
                                                        "select in_flight from action where id = ?",
                                                        action.id().value())
                                                .getFirst()
                                                .intValue(),
                                0));
                rows.overrule(
                        action.id(),
                        Outcome.ended(ActionState.UNKNOWN, MAY_HAVE_LEFT).with(counts, null),
                        now);
                unknown++;
            } else {
                rows.overrule(action.id(), Outcome.ended(ActionState.STALE, OUTDATED), now);
            }
        }
        return new Count(unknown, pending.size() - unknown);
    }
}
