package org.mailfathom.outreach;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mailfathom.contacts.Suppression;
import org.mailfathom.contacts.SuppressionRows;
import org.mailfathom.database.ServerKey;
import org.mailfathom.database.Transaction;
import org.mailfathom.outbox.DeliveryLog;
import org.mailfathom.outbox.DeliveryState;
import org.mailfathom.outbox.SmtpStatus;
import org.mailfathom.review.ActionState;
import org.mailfathom.review.Conclusion;
import org.mailfathom.review.Count;
import org.mailfathom.review.Counts;
import org.mailfathom.review.Outcome;
import org.mailfathom.review.Setback;
import org.mailfathom.review.Terms;
import org.mailfathom.smtp.Fate;
import org.mailfathom.smtp.Offer;
import org.mailfathom.smtp.Reply;

/** What one person's turn in a campaign comes to, for them and for the campaign. */
record Turn(Terms terms, Count count, ServerKey serverKey, Clock clock) {
    private static final Duration FIRST_DEFERRAL = Duration.ofMinutes(5);
    private static final int MOST_DEFERRALS = 6;

    /** After so many failures in a row that are not the address's, the fault is the mail's or the account's. */
    private static final int MOST_IN_A_ROW = 10;

    /** Nor does any list have so many dead addresses side by side. */
    private static final int MOST_DEAD_IN_A_ROW = 30;

    private static final Setback NO_ANSWER = new Setback(
            "no_answer", "The mail went out, and the server's answer never came or was lost. It is not sent again.");
    private static final Setback REFUSED =
            new Setback("smtp_refused", "The mail server refused the mail. list_deliveries has its words.");
    private static final Setback NO_SUCH_ADDRESS =
            new Setback("no_such_address", "The mail server knows no such address, which is now suppressed.");

    Conclusion interrupted() {
        count.doubt(NO_ANSWER);
        return goOn().and(transaction -> rows(transaction).doubtWhatWasInFlight(NO_ANSWER));
    }

    Conclusion leaveOut(CampaignRows.Row person, Setback cause) {
        count.skip(cause);
        return goOn().and(transaction -> rows(transaction).leaveOut(person, cause));
    }

    /** A few bad addresses do not make it a failure, which an agent would send again. */
    Outcome end() {
        Counts counts = count.counts();
        return count.into(
                counts.completed() > 0 || counts.unknown() + counts.failed() == 0
                        ? Outcome.ended(ActionState.COMPLETED, null)
                        : Outcome.ended(
                                counts.unknown() > 0 ? ActionState.UNKNOWN : ActionState.FAILED, count.failure()));
    }

    Conclusion after(CampaignRows.Row person, Offer offer) {
        Fate fate = Iterables.getOnlyElement(offer.fates().values());
        Setback said = requireNonNullElse(DeliveryLog.causeOf(fate), NO_ANSWER);
        if (offer.reached() == Offer.Step.SENDER) {
            return Outcome.retry(offer.tokenRejected() ? SmtpStatus.causeOfRejectedToken(offer) : said);
        }
        return switch (fate) {
            case Fate.Accepted accepted -> accepted(person, offer);
            case Fate.Unknown unknown -> failed(person, DeliveryState.UNKNOWN, NO_ANSWER);
            case Fate.Refused refused ->
                offer.noSuchAddress().isEmpty()
                        ? failed(person, DeliveryState.REFUSED, said)
                        : unknownAddress(person, said);
            case Fate.Deferred deferred ->
                putOff(person, deferred.reply() instanceof Reply reply && !reply.saysTooMuch(), said);
        };
    }

    private Conclusion accepted(CampaignRows.Row person, Offer offer) {
        count.complete();
        return goOn().and(settling(person, DeliveryState.ACCEPTED, null)
                .andThen(transaction ->
                        new DeliveryLog(transaction).announce(terms, List.of(person.place()), offer, clock.instant())));
    }

    private Conclusion unknownAddress(CampaignRows.Row person, Setback said) {
        count.fail(NO_SUCH_ADDRESS);
        return transaction -> {
            new SuppressionRows(transaction, serverKey, terms.requester().member(), List.of(terms.accountId()))
                    .add(requireNonNull(person.address()), Suppression.Reason.BOUNCED, null, clock.instant());
            return afterFailure(
                    transaction, person, DeliveryState.REFUSED, new Setback(NO_SUCH_ADDRESS.code(), said.reason()));
        };
    }

    private Conclusion failed(CampaignRows.Row person, DeliveryState state, Setback cause) {
        if (state == DeliveryState.UNKNOWN) {
            count.doubt(NO_ANSWER);
        } else {
            count.fail(REFUSED);
        }
        return transaction -> afterFailure(transaction, person, state, cause);
    }

    private Outcome afterFailure(Transaction transaction, CampaignRows.Row person, DeliveryState state, Setback cause) {
        settling(person, state, cause).accept(transaction);
        List<String> last = rows(transaction).lastCauses(MOST_DEAD_IN_A_ROW);
        boolean hopeless = last.stream()
                                .takeWhile(List.of(REFUSED.code(), NO_ANSWER.code())::contains)
                                .count()
                        >= MOST_IN_A_ROW
                || last.stream()
                                .takeWhile(List.of(REFUSED.code(), NO_ANSWER.code(), NO_SUCH_ADDRESS.code())::contains)
                                .count()
                        == MOST_DEAD_IN_A_ROW;
        return hopeless && rows(transaction).next().isPresent()
                ? count.into(
                        Outcome.ended(
                                ActionState.FAILED,
                                new Setback(
                                        "stopped",
                                        "It was stopped, because one mail after another failed. "
                                                + nameless(cause, person).reason()
                                                + " Once that is mended, a campaign with this one as earlierActionId reaches the rest.")))
                : goOn();
    }

    /** The campaign pauses too, for longer each time, since the server may be saying it of everybody: but not for one whom it has put off before. */
    private Conclusion putOff(CampaignRows.Row person, boolean mayBeTheirs, Setback said) {
        if (mayBeTheirs && person.deferrals() == MOST_DEFERRALS) {
            return failed(person, DeliveryState.REFUSED, said);
        }
        Instant until = clock.instant()
                .plus(mayBeTheirs ? FIRST_DEFERRAL.multipliedBy(1L << person.deferrals()) : Duration.ZERO);
        return (mayBeTheirs && person.deferrals() > 0 ? goOn() : count.into(Outcome.retry(nameless(said, person))))
                .and(settling(person, DeliveryState.PENDING, said)
                        .andThen(transaction ->
                                rows(transaction).putOff(person, person.deferrals() + (mayBeTheirs ? 1 : 0), until)));
    }

    /** The action's own row is not searched when a contact is erased. */
    private static Setback nameless(Setback said, CampaignRows.Row person) {
        return new Setback(
                said.code(), said.reason().replaceAll("(?i)" + Pattern.quote(requireNonNull(person.address())), "…"));
    }

    private Consumer<Transaction> settling(CampaignRows.Row person, DeliveryState state, @Nullable Setback cause) {
        return transaction ->
                new DeliveryLog(transaction).settle(terms.id(), person.place(), state, cause, clock.instant());
    }

    private Outcome goOn() {
        return count.into(Outcome.resumeAt(clock.instant()));
    }

    private CampaignRows rows(Transaction transaction) {
        return new CampaignRows(transaction, terms.id());
    }
}
