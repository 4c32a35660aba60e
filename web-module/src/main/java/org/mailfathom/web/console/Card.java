package org.mailfathom.web.console;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import org.mailfathom.kernel.Days;
import org.mailfathom.review.Action;
import org.mailfathom.review.ActionState;
import org.mailfathom.review.Counts;
import org.mailfathom.review.Lane;
import org.mailfathom.review.Manner;
import org.mailfathom.review.Reviews;
import org.mailfathom.review.Setback;

/**
 * An action in a person's words.
 *
 * @param tone the style of its status
 * @param outlook a sentence on what has happened or will
 */
record Card(
        String id,
        String headline,
        String detail,
        String requester,
        String account,
        String askedAt,
        String status,
        String tone,
        String outlook,
        boolean withdrawable) {
    private record Standing(String status, String tone, String outlook) {}

    static Card of(Reviews.Item item, Instant now, ZoneId zone) {
        Action action = item.action();
        Standing standing = standingOf(action, now, zone);
        return new Card(
                action.id().value(),
                item.headline().title(),
                item.headline().detail(),
                action.terms().requester().label(),
                action.terms().accountId(),
                Days.inWords(action.terms().createdAt(), zone),
                standing.status(),
                standing.tone(),
                standing.outlook()
                        + tallyOf(action)
                        + (action.setback() instanceof Setback setback
                                        && action.remarks().stream()
                                                .noneMatch(
                                                        remark -> remark.code().equals(setback.code()))
                                ? " " + setback.reason()
                                : ""),
                action.isScheduled(now));
    }

    private static Standing standingOf(Action action, Instant now, ZoneId zone) {
        boolean campaign = action.terms().lane() == Lane.CAMPAIGN;
        if (campaign
                && action.isPausing()
                && action.nextAttemptAt() instanceof Instant turn
                && turn.isAfter(now.plusSeconds(5))) {
            return new Standing(
                    "On its way", "open", "It goes on at its next turn, on " + Days.inWords(turn, zone) + ".");
        }
        boolean mail = action.terms().lane() == Lane.SMTP;
        boolean inPart = action.counts().completed() + action.counts().unknown() > 0;
        String nothing = mail || (campaign && !inPart)
                ? "Nothing was sent."
                : inPart ? "It was done in part." : "Nothing was changed.";
        String changedAt = Days.inWords(action.changedAt(), zone);
        return switch (action.state()) {
            case AWAITING_REVIEW ->
                new Standing(
                        "Waiting",
                        "open",
                        "Nothing happens unless you approve it by "
                                + Days.inWords(requireNonNull(action.expiresAt()), zone) + ".");
            case QUEUED, RUNNING ->
                action.isScheduled(now)
                        ? new Standing(
                                "Scheduled",
                                "open",
                                "It goes out on " + Days.inWords(requireNonNull(action.notBefore()), zone) + ".")
                        : new Standing(
                                "On its way",
                                "open",
                                action.setback() == null
                                        ? "It is being done now."
                                        : (action.counts().completed() > 0 ? "It is done in part. The rest" : "It")
                                                + " will be tried again.");
            case COMPLETED ->
                new Standing(
                        mail ? "Sent" : "Done",
                        "good",
                        (mail ? "The mail server accepted it on " : "It was done on ")
                                + changedAt
                                + (mail
                                                && action.counts().completed()
                                                        < action.terms().items()
                                        ? ", but not for every recipient."
                                        : "."));
            case FAILED ->
                new Standing(mail ? "Refused" : "Failed", "bad", mail || inPart ? nothing : "It could not be done.");
            case UNKNOWN -> new Standing("Unknown", "bad", "It may or may not have happened, and is not tried again.");
            case REJECTED -> new Standing("Rejected", "over", nothing);
            case EXPIRED -> new Standing("Expired", "over", "It was not approved in time. " + nothing);
            case STALE -> new Standing("Stale", "over", nothing);
            case UNDONE -> new Standing("Undone", "over", "It was taken back on " + changedAt + ".");
            case CANCELLED -> new Standing("Cancelled", "over", nothing);
        };
    }

    private static String tallyOf(Action action) {
        Counts counts = action.counts();
        boolean campaign = action.terms().lane() == Lane.CAMPAIGN;
        return action.terms().manner() != Manner.IN_STEPS || !action.hasBegun() || action.state() == ActionState.UNDONE
                ? ""
                : String.format(
                        Locale.ROOT,
                        campaign
                                ? " Of %s: %,d accepted, %,d refused, %,d unknown, %,d not sent."
                                : " Of %s: %,d changed, %,d failed, %,d unknown, %,d untouched.",
                        Words.count(
                                action.terms().items(),
                                campaign ? "recipient" : action.terms().lane() == Lane.IMAP ? "email" : "row"),
                        counts.completed(),
                        counts.failed(),
                        counts.unknown(),
                        counts.untouched());
    }
}
