package org.mailfathom.mail.outbox;

import com.google.common.base.Joiner;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.actions.ActionEmailLookup;
import org.mailfathom.mail.compose.ComposeRequest.AnswerMode;
import org.mailfathom.mail.compose.ComposedMessage.Answered;
import org.mailfathom.mail.compose.HiddenTextWarnings;
import org.mailfathom.mail.compose.InvitationResponse;
import org.mailfathom.mail.compose.OutgoingMessage;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.mail.outbox.RecipientProgress.State;
import org.mailfathom.platform.actions.Action;
import org.mailfathom.platform.actions.ActionRepository;
import org.mailfathom.platform.actions.ActionRequest;
import org.mailfathom.platform.actions.ActionState;
import org.mailfathom.platform.actions.ReviewContent;
import org.mailfathom.platform.actions.ReviewContent.Fact;
import org.mailfathom.platform.actions.ReviewContent.Line;
import org.mailfathom.platform.actions.ReviewContent.Passage;
import org.mailfathom.platform.actions.ReviewContent.Warning;
import org.mailfathom.platform.actions.ReviewHeadline;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.DateInputParser;
import org.mailfathom.platform.core.DomainNames;
import org.mailfathom.platform.database.Database;

/** Builds the review page of an outgoing mail from its frozen input, with all of its text and its warnings. */
@Component
public final class SendReviewPresenter {
    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    ActionEmailLookup sources;

    @Inject
    DeliveryRepository deliveries;

    @Inject
    RecipientWarnings recipientWarnings;

    @Inject
    ReplyReviewWarnings reviewWarnings;

    static ReviewHeadline headline(OutgoingEmail email) {
        OutgoingMessage message = email.letter();
        String verb = email.answered() == null ? "Mail" : isForward(email) ? "Forward" : "Reply";
        if (message.invitationResponse() != null) {
            verb = "Answer to an invitation,";
        }
        List<String> recipients = message.recipients();
        return new ReviewHeadline(
                verb + " to " + (recipients.size() == 1 ? recipients.getFirst() : recipients.size() + " recipients"),
                subjectOf(message),
                "Approve and send");
    }

    ReviewContent of(Action action, OutgoingEmail email) {
        OutgoingMessage message = email.letter();
        List<Warning> warnings = new ArrayList<>();
        Map<String, String> marks = new HashMap<>();
        if (!action.state().hasEnded()) {
            RecipientWarnings.Findings findings = recipientWarnings.of(action.member(), message.recipients());
            marks.putAll(findings.marks());
            warnings.addAll(findings.warnings());
            if (email.answered() instanceof Answered answered) {
                warnings.addAll(reviewWarnings.of(action, answered, message));
            }
            duplicateWarning(action, message).ifPresent(warnings::add);
            if (message.removedImagesNotice() instanceof String notice) {
                warnings.add(new Warning("An image was removed", notice));
            }
            warnings.addAll(HiddenTextWarnings.in(message.subject() + "\n" + message.text(), message.html()));
        }
        marks.putAll(deliveryMarks(action));
        List<Fact> facts = new ArrayList<>(List.of(
                people("From", List.of(message.from()), Map.of()),
                people("To", message.to(), marks),
                people("Cc", message.cc(), marks),
                people("Bcc", message.bcc(), marks),
                Fact.of("Subject", subjectOf(message))));

        if (message.invitationResponse() instanceof InvitationResponse response) {
            facts.addAll(List.of(
                    Fact.of("Answer", response.answer().word()),
                    Fact.of("Event", response.title()),
                    Fact.of("When", response.times()),
                    Fact.of(
                            "Where",
                            response.location() instanceof String place ? List.of(place) : List.<String>of())));
        }
        timeOf(action, settings.server().timeZone()).ifPresent(facts::add);
        List<Passage> passages = new ArrayList<>(Passage.of("Text", message.text(), message.html()));
        if (message.invitationResponse() instanceof InvitationResponse response) {
            passages.add(new Passage(
                    "For the organizer's calendar", List.of(), response.calendar(), ReviewContent.Format.TEXT));
        }
        Optional.ofNullable(email.answered())
                .flatMap(answered -> sources.passage(
                        isForward(email) ? "The mail that it forwards" : "The mail that it answers",
                        action,
                        answered.email()))
                .ifPresent(passages::add);
        return new ReviewContent(warnings, facts, passages, message.files());
    }

    public static Optional<Fact> timeOf(Action action, ZoneId zone) {
        String aside =
                action.state() == ActionState.AWAITING_REVIEW ? "or at once, if you approve it later than that" : null;
        return Optional.ofNullable(action.notBefore())
                .map(time -> new Fact("Send at", List.of(new Line(DateInputParser.inWords(time, zone), aside, null))));
    }

    /** While the mail is pending, marks who has it already. Once it has ended, marks who has not. */
    private Map<String, String> deliveryMarks(Action action) {
        Map<String, String> marks = new HashMap<>();
        action.progress(SendProgress.class).map(SendProgress::finalized).ifPresent(progress -> {
            if (action.state().hasEnded()) {
                progress.addressesIn(State.PENDING).forEach(address -> marks.put(address, "not delivered"));
                progress.addressesIn(State.REFUSED).forEach(address -> marks.put(address, "not delivered"));
                progress.addressesIn(State.UNKNOWN).forEach(address -> marks.put(address, "unknown"));
            } else {
                progress.addressesIn(State.ACCEPTED).forEach(address -> marks.put(address, "has it already"));
            }
        });
        deliveries.sentBy(action.id()).stream()
                .filter(delivery -> delivery.state() == DeliveryState.BOUNCED)
                .forEach(delivery -> marks.put(delivery.address(), "bounced"));
        return marks;
    }

    /** An agent that retries may use a new idempotency key. Only mails of the same size are compared. */
    private Optional<Warning> duplicateWarning(Action action, OutgoingMessage message) {
        ActionRequest request = action.request();
        return database.call(transaction -> {
            var repository = new ActionRepository(transaction);
            return repository
                    .where(
                            "lane = 'SMTP' and account_id = ? and created_at > ? and size_bytes = ? and id <> ? and (due_at is not null or state in ('COMPLETED', 'UNKNOWN')) limit 200",
                            request.resourceId(),
                            request.createdAt().minus(Duration.ofDays(7)).toEpochMilli(),
                            request.sizeBytes(),
                            request.id().value())
                    .stream()
                    .filter(other -> repository
                            .frozen(other, OutgoingEmail.class)
                            .filter(email -> email.letter().equals(message))
                            .isPresent())
                    .max(Comparator.comparing(other -> other.state().hasEnded()))
                    .map(other -> new Warning(
                            "The same mail again",
                            other.state().hasEnded()
                                    ? "This very mail has gone out already."
                                    : "This very mail is also waiting under another link."));
        });
    }

    private static boolean isForward(OutgoingEmail email) {
        return email.answered() instanceof Answered answered && answered.how() == AnswerMode.FORWARD;
    }

    private static String subjectOf(OutgoingMessage message) {
        return message.subject().isEmpty() ? "(no subject)" : message.subject();
    }

    /** The name, and how mail clients show an address whose domain is in the xn-- form. */
    private static @Nullable String asideOf(HeaderAddress person) {
        String shown = DomainNames.unicodeAddress(person.address());
        return shown.equals(person.address())
                ? person.displayName()
                : Joiner.on(", ").skipNulls().join(person.displayName(), "shown as " + shown);
    }

    private static Fact people(String label, List<HeaderAddress> addresses, Map<String, String> marks) {
        return new Fact(
                label,
                addresses.stream()
                        .map(one -> new Line(one.address(), asideOf(one), marks.get(one.address())))
                        .toList());
    }
}
