package org.mailfathom.web.console;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.mailfathom.kernel.Days;
import org.mailfathom.kernel.Texts;
import org.mailfathom.outbox.DeliveryState;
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
 * @param timing when it was asked for or, if it is scheduled, when it goes out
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
        String timing,
        String status,
        String tone,
        String outlook,
        boolean withdrawable) {
    private record Standing(String status, String tone, String outlook) {}

    static Card of(Reviews.Item item, Instant now, ZoneId zone) {
        Action action = item.action();
        Optional<Standing> undone = undoneOf(item, zone);
        Standing standing = undone.orElseGet(() -> standingOf(item, now, zone));
        return new Card(
                action.id().value(),
                item.headline().title(),
                item.headline().detail(),
                isTheMembersOwn(action) ? "you" : action.terms().requester().label(),
                action.terms().accountId(),
                Days.inWords(action.terms().createdAt(), zone),
                timingOf(action, now, zone),
                standing.status(),
                standing.tone(),
                standing.outlook()
                        + (undone.isPresent() ? "" : tallyOf(item))
                        + (action.setback() instanceof Setback setback
                                        && action.remarks().stream()
                                                .noneMatch(
                                                        remark -> remark.code().equals(setback.code()))
                                ? " " + setback.reason()
                                : ""),
                action.isScheduled(now));
    }

    /** Such as an undo at the console, which keeps the requester of the change that it takes back. */
    private static boolean isTheMembersOwn(Action action) {
        return action.terms().needs().isEmpty() && action.decidedBy() != null;
    }

    private static String timingOf(Action action, Instant now, ZoneId zone) {
        if (action.notBefore() instanceof Instant time) {
            if (time.isAfter(now) && !action.state().hasEnded()) {
                return (action.isScheduled(now) ? "goes out on " : "would go out on ") + Days.inWords(time, zone);
            }
            if (action.state() == ActionState.COMPLETED) {
                return "went out on " + Days.inWords(action.changedAt(), zone);
            }
        }
        return (action.notBefore() == null ? "" : "asked on ")
                + Days.inWords(action.terms().createdAt(), zone);
    }

    /** Empty unless an undo has put something back. One that failed halfway can be followed by another. */
    private static Optional<Standing> undoneOf(Reviews.Item item, ZoneId zone) {
        int restored = item.undos().stream()
                .mapToInt(undo -> undo.counts().completed())
                .sum();
        return item.undos().stream()
                .filter(undo -> undo.counts().completed() > 0)
                .max(Comparator.comparing(Action::changedAt))
                .map(last -> restored >= last.terms().items()
                        ? new Standing(
                                "Undone", "over", "It was taken back on " + Days.inWords(last.changedAt(), zone) + ".")
                        : new Standing(
                                "Partly undone",
                                "warn",
                                String.format(
                                        Locale.ROOT,
                                        "%,d of %s %s put back by %s.",
                                        restored,
                                        Words.count(last.terms().items(), "email"),
                                        restored == 1 ? "was" : "were",
                                        Days.inWords(last.changedAt(), zone))));
    }

    private static Standing standingOf(Reviews.Item item, Instant now, ZoneId zone) {
        Action action = item.action();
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
            case COMPLETED -> mail ? sentOf(item, changedAt) : doneOf(action, changedAt);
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

    private static Standing sentOf(Reviews.Item item, String changedAt) {
        int recipients = item.action().terms().items();
        int refused = recipients - item.action().counts().completed();
        int bounced = item.deliveries().getOrDefault(DeliveryState.BOUNCED.name(), 0);
        String outlook = "The mail server accepted it on " + changedAt
                + (refused > 0 ? ", but not for " + Words.count(refused, "recipient") + " of " + recipients : "") + "."
                + (bounced == 0
                        ? ""
                        : recipients == 1 ? " It then bounced." : " It then bounced for " + bounced + " of them.");
        return refused + bounced == 0
                ? new Standing("Sent", "good", outlook)
                : refused + bounced < recipients
                        ? new Standing("Partly sent", "warn", outlook)
                        : new Standing("Bounced", "bad", outlook);
    }

    private static Standing doneOf(Action action, String changedAt) {
        if (action.undoes() == null || action.counts().untouched() == 0) {
            return new Standing("Done", "good", "It was done on " + changedAt + ".");
        }
        return action.counts().completed() > 0
                ? new Standing("Partly done", "warn", "It ended on " + changedAt + ".")
                : new Standing("Not done", "warn", "Nothing could be put back.");
    }

    private static String tallyOf(Reviews.Item item) {
        Action action = item.action();
        if (action.terms().manner() != Manner.IN_STEPS || !action.hasBegun() || action.state() == ActionState.UNDONE) {
            return "";
        }
        if (action.terms().lane() == Lane.CAMPAIGN) {
            return recipientsOf(item);
        }
        Counts counts = action.counts();
        return String.format(
                Locale.ROOT,
                " Of %s: %,d changed, %,d failed, %,d unknown, %,d untouched.",
                Words.count(action.terms().items(), action.terms().lane() == Lane.IMAP ? "email" : "row"),
                counts.completed(),
                counts.failed(),
                counts.unknown(),
                counts.untouched());
    }

    /** As the Deliveries page counts them. A row is not told when its action ends, or its server dies. */
    private static String recipientsOf(Reviews.Item campaign) {
        ActionState state = campaign.action().state();
        Multiset<DeliveryState> counts = EnumMultiset.create(DeliveryState.class);
        campaign.deliveries()
                .forEach((name, count) -> counts.add(
                        switch (DeliveryState.valueOf(name)) {
                            case SENDING ->
                                state == ActionState.RUNNING ? DeliveryState.SENDING : DeliveryState.UNKNOWN;
                            case PENDING -> state.hasEnded() ? DeliveryState.NOT_SENT : DeliveryState.PENDING;
                            case DeliveryState stored -> stored;
                        },
                        count));
        return counts.isEmpty()
                ? ""
                : counts.entrySet().stream()
                        .map(entry -> String.format(
                                Locale.ROOT,
                                "%,d %s",
                                entry.getCount(),
                                Texts.caseless(entry.getElement().name()).replace('_', ' ')))
                        .collect(
                                joining(", ", String.format(Locale.ROOT, " Of %,d on the list: ", counts.size()), "."));
    }
}
