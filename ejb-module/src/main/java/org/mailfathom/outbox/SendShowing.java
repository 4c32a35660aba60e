package org.mailfathom.outbox;

import jakarta.inject.Inject;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.mailfathom.composing.Composed;
import org.mailfathom.composing.Letter;
import org.mailfathom.composing.Unseen;
import org.mailfathom.composing.Writing;
import org.mailfathom.config.Settings;
import org.mailfathom.database.Database;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Days;
import org.mailfathom.mime.Address;
import org.mailfathom.review.Action;
import org.mailfathom.review.ActionRows;
import org.mailfathom.review.ActionState;
import org.mailfathom.review.Headline;
import org.mailfathom.review.Showing;
import org.mailfathom.review.Sources;
import org.mailfathom.review.Terms;

/** An outgoing mail as its reviewer sees it: all of it, from what was frozen. */
@Component
public final class SendShowing {
    private final Settings settings;
    private final Database database;
    private final Sources sources;
    private final RecipientCheck recipientCheck;
    private final ThreadCheck threadCheck;

    @Inject
    public SendShowing(
            Settings settings,
            Database database,
            Sources sources,
            RecipientCheck recipientCheck,
            ThreadCheck threadCheck) {
        this.database = database;
        this.settings = settings;
        this.sources = sources;
        this.recipientCheck = recipientCheck;
        this.threadCheck = threadCheck;
    }

    static Headline headline(OutgoingEmail email) {
        Letter letter = email.letter();
        String verb = email.answered() == null ? "Mail" : isForward(email) ? "Forward" : "Reply";
        List<String> recipients = letter.recipients();
        return new Headline(
                verb + " to " + (recipients.size() == 1 ? recipients.getFirst() : recipients.size() + " recipients"),
                subjectOf(letter),
                "Approve and send");
    }

    Showing of(Action action, OutgoingEmail email) {
        Letter letter = email.letter();
        boolean open = !action.state().hasEnded();
        RecipientCheck.Findings findings = open
                ? recipientCheck.of(action.terms().requester().member(), letter.recipients())
                : RecipientCheck.Findings.NONE;
        List<Showing.Warning> warnings = new ArrayList<>(findings.warnings());
        if (open) {
            Optional.ofNullable(email.answered())
                    .ifPresent(answered -> warnings.addAll(threadCheck.of(action, answered)));
            twinOf(action, letter).ifPresent(warnings::add);
            warnings.addAll(Unseen.in(letter.subject() + "\n" + letter.text(), letter.html()));
        }
        Map<String, String> marks = new HashMap<>(findings.marks());
        action.progress(Delivery.class)
                .ifPresent(delivery -> delivery.atTheEnd().recipients().forEach(recipient -> {
                    boolean has = recipient.state() == Recipient.State.ACCEPTED;
                    // While it is open, the news is who has it. Afterwards it is who has not.
                    if (has == open) {
                        marks.put(
                                recipient.address(),
                                has
                                        ? "has it already"
                                        : recipient.state() == Recipient.State.UNKNOWN ? "unknown" : "not delivered");
                    }
                }));
        database.run(transaction -> transaction.forEach(
                "select address from delivery where action_id = ? and state = 'BOUNCED' and address is not null",
                row -> marks.put(row.getString(1), "bounced"),
                action.id().value()));
        List<Showing.Fact> facts = new ArrayList<>(List.of(
                people("From", List.of(letter.from()), Map.of()),
                people("To", letter.to(), marks),
                people("Cc", letter.cc(), marks),
                people("Bcc", letter.bcc(), marks),
                Showing.Fact.of("Subject", subjectOf(letter))));
        facts.removeIf(fact -> fact.lines().isEmpty());
        timeOf(action, settings.server().timeZone()).ifPresent(facts::add);
        List<Showing.Passage> passages = new ArrayList<>(Showing.Passage.of("Text", letter.text(), letter.html()));
        Optional.ofNullable(email.answered())
                .flatMap(answered -> sources.passage(
                        isForward(email) ? "The mail that it forwards" : "The mail that it answers",
                        action,
                        answered.email()))
                .ifPresent(passages::add);
        return new Showing(warnings, facts, passages, letter.files());
    }

    public static Optional<Showing.Fact> timeOf(Action action, ZoneId zone) {
        String aside =
                action.state() == ActionState.AWAITING_REVIEW ? "or at once, if you approve it later than that" : null;
        return Optional.ofNullable(action.notBefore())
                .map(time ->
                        new Showing.Fact("Send at", List.of(new Showing.Line(Days.inWords(time, zone), aside, null))));
    }

    /** A model that retries does not always keep its key. The same mail has the same size, so few are compared. */
    private Optional<Showing.Warning> twinOf(Action action, Letter letter) {
        Terms terms = action.terms();
        return database.call(transaction -> {
            var rows = new ActionRows(transaction);
            return rows
                    .where(
                            "lane = 'SMTP' and account_id = ? and created_at > ? and size_bytes = ? and id <> ? and (due_at is not null or state in ('COMPLETED', 'UNKNOWN')) limit 200",
                            terms.accountId(),
                            terms.createdAt().minus(Duration.ofDays(7)).toEpochMilli(),
                            terms.sizeBytes(),
                            terms.id().value())
                    .stream()
                    .filter(other -> rows.frozen(other, OutgoingEmail.class)
                            .filter(twin -> twin.letter().equals(letter))
                            .isPresent())
                    .max(Comparator.comparing(other -> other.state().hasEnded()))
                    .map(other -> new Showing.Warning(
                            "The same mail again",
                            other.state().hasEnded()
                                    ? "This very mail has gone out already."
                                    : "This very mail is also waiting under another link."));
        });
    }

    private static boolean isForward(OutgoingEmail email) {
        return email.answered() instanceof Composed.Answered answered && answered.how() == Writing.Answering.FORWARD;
    }

    private static String subjectOf(Letter letter) {
        return letter.subject().isEmpty() ? "(no subject)" : letter.subject();
    }

    private static Showing.Fact people(String label, List<Address> addresses, Map<String, String> marks) {
        return new Showing.Fact(
                label,
                addresses.stream()
                        .map(one -> new Showing.Line(one.address(), one.displayName(), marks.get(one.address())))
                        .toList());
    }
}
