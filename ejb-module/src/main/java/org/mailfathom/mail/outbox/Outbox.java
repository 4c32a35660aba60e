package org.mailfathom.mail.outbox;

import com.google.common.collect.Lists;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.compose.ComposedMessage;
import org.mailfathom.mail.compose.MimeMessageWriter;
import org.mailfathom.mail.compose.MimeMessageWriter.Stamp;
import org.mailfathom.mail.compose.OutgoingMessage;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.outbox.RecipientProgress.State;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.actions.Action;
import org.mailfathom.platform.actions.ActionEngine;
import org.mailfathom.platform.actions.ActionImpact;
import org.mailfathom.platform.actions.ActionKind;
import org.mailfathom.platform.actions.ActionReport;
import org.mailfathom.platform.actions.IdempotencyKey;
import org.mailfathom.platform.actions.ProposedAction;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.DateInputParser;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Transaction;

/** Queues outgoing mail for every use case that sends, and reports on it. An outgoing email is an action in the SMTP lane. */
@Component
public final class Outbox {
    private static final Duration MAX_SCHEDULE_DELAY = Duration.ofDays(366);

    /** A sendAt of "now" is a little in the past when it arrives. */
    private static final Duration PAST_TOLERANCE = Duration.ofMinutes(2);

    @Inject
    Settings settings;

    @Inject
    ActionEngine actions;

    @Inject
    MimeMessageWriter writer;

    @Inject
    Clock clock;

    /**
     * A mail that a use case wants sent.
     *
     * @param otherPermissions those that it needs besides the permission to send
     */
    public record SendRequest(
            ActionKind<OutgoingEmail> kind,
            ComposedMessage composed,
            OutgoingEmail.@Nullable Revision draft,
            @Nullable Instant sendAt,
            List<String> otherPermissions) {}

    public Action queue(SendRequest request, IdempotencyKey key, BiConsumer<Transaction, Action> alongside) {
        ComposedMessage composed = request.composed();
        OutgoingMessage message = composed.letter();
        var policy = new SendingPolicy(MailSettings.of(settings).account(composed.accountId()));
        if (policy.refusalOf(message).orElse(null) instanceof Refusal refusal) {
            throw refusal;
        }
        List<String> needs = Lists.newArrayList(MailPermissions.SEND);
        needs.addAll(request.otherPermissions());
        if (request.sendAt() != null) {
            needs.add(MailPermissions.SCHEDULE_WRITE);
        }
        var email = new OutgoingEmail(message, message.newMessageId(), composed.answered(), request.draft());
        long size = writer.sizeOf(message, new Stamp(email.messageId(), clock.instant(), false));
        var proposed = ProposedAction.of(request.kind(), email, composed.accountId(), ActionImpact.IRREVERSIBLE)
                .needing(needs)
                .withItems(message.recipients().size())
                .withSize(size)
                .scheduledFor(request.sendAt())
                .aboutSource(email.answeredId())
                .withFiles(message.storedFiles());
        return actions.submit(proposed, key, (transaction, action) -> {
            policy.requireHourlyCapacity(transaction, clock.instant());
            alongside.accept(transaction, action);
        });
    }

    /** Reads a {@code sendAt}, for a caller that may give one. A time with no offset is in the server's zone. */
    public Instant parseSendAt(String sendAt) {
        Caller.credential().require(MailPermissions.SCHEDULE_WRITE);
        Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
        if (!sendAt.matches("\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d.*")) {
            throw Refusal.invalidArgument("sendAt takes a date and a time of day in ISO 8601. It is now "
                    + now.atZone(settings.server().timeZone()).toOffsetDateTime() + ".");
        }
        Instant time = DateInputParser.parseInstant(
                        "sendAt", sendAt, settings.server().timeZone())
                .truncatedTo(ChronoUnit.MILLIS);
        if (time.isBefore(now.minus(PAST_TOLERANCE)) || time.isAfter(now.plus(MAX_SCHEDULE_DELAY))) {
            throw Refusal.invalidArgument("sendAt must lie within the coming year. It is now " + now + ".");
        }
        return time;
    }

    public OutgoingEmailStatus report(Action mail) {
        ActionReport report = actions.report(mail);
        return new OutgoingEmailStatus(
                mail.id(),
                mail.request().resourceId(),
                SendStage.of(mail, clock.instant()),
                report.approvalUrl(),
                report.expiresAt(),
                null,
                mail.notBefore(),
                mail.attempts(),
                mail.failure() == null ? null : mail.nextAttemptAt(),
                report.failureCode(),
                report.reason(),
                actions.frozen(mail, OutgoingEmail.class)
                        .map(email -> email.letter().removedImagesNotice())
                        .orElse(null),
                recipientsOf(mail).stream()
                        .map(recipient -> new OutgoingEmailStatus.Addressee(
                                recipient.address(), recipient.header(), recipient.state(), recipient.lastReplyCode()))
                        .toList());
    }

    List<RecipientProgress> recipientsOf(Action mail) {
        Optional<SendProgress> delivery = mail.progress(SendProgress.class)
                .or(() -> actions.frozen(mail, OutgoingEmail.class)
                        .map(email -> SendProgress.of(mail, email.letter(), clock.instant())));
        return delivery.map(stored -> switch (SendStage.of(mail, clock.instant())) {
                    // During DATA, the stored progress is the one that would hold after a crash.
                    case SENDING -> stored.moving(State.UNKNOWN, State.PENDING);
                    // The action has ended, so recipients that were still pending will not get it.
                    case SENT, REFUSED -> stored.moving(State.PENDING, State.REFUSED);
                    case UNKNOWN -> stored.finalized();
                    case AWAITING_REVIEW, SCHEDULED, QUEUED, REJECTED, EXPIRED, STALE, CANCELLED -> stored;
                })
                .map(SendProgress::recipients)
                .orElse(List.of());
    }
}
