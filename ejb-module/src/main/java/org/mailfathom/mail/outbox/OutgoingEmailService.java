package org.mailfathom.mail.outbox;

import com.google.common.base.Strings;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.actions.MailActionLane;
import org.mailfathom.mail.compose.ComposeRequest;
import org.mailfathom.mail.compose.ComposedMessage;
import org.mailfathom.mail.compose.InvitationResponseComposer;
import org.mailfathom.mail.compose.MessageComposer;
import org.mailfathom.mail.compose.TemplateRenderRequest;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.actions.Action;
import org.mailfathom.platform.actions.ActionEngine;
import org.mailfathom.platform.actions.ActionImpact;
import org.mailfathom.platform.actions.ActionReport;
import org.mailfathom.platform.actions.ActionState;
import org.mailfathom.platform.actions.IdempotencyKey;
import org.mailfathom.platform.core.ActionId;
import org.mailfathom.platform.core.Refusal;

/**
 * Sends, reports on, reschedules and cancels a credential's own outgoing mail. It has no transaction of its own, because
 * attachments are copied in many short ones, and each change is on the disk before the call returns.
 */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class OutgoingEmailService {
    @Inject
    MessageComposer composer;

    @Inject
    InvitationResponseComposer responses;

    @Inject
    Outbox outbox;

    @Inject
    ActionEngine actions;

    @Inject
    SendActionKind send;

    @Inject
    RescheduleActionKind reschedule;

    @Inject
    Clock clock;

    /** Queues a new mail, a reply or a forward, or holds it for review. */
    @Requires(MailPermissions.SEND)
    public OutgoingEmailStatus send(ComposeRequest request, @Nullable String sendAt, String idempotencyKey) {
        return send(() -> composer.compose(request, null), request, List.of(), sendAt, idempotencyKey);
    }

    /** Sends a new mail whose subject and bodies come from a template's newest revision. */
    @Requires(MailPermissions.SEND)
    public OutgoingEmailStatus sendTemplate(
            ComposeRequest request, TemplateRenderRequest template, @Nullable String sendAt, String idempotencyKey) {
        if (request.subject() != null || request.text() != null || !Strings.isNullOrEmpty(request.html())) {
            throw Refusal.invalidArgument("With templateId, leave out subject, plainTextBody and htmlBody.");
        }
        return send(
                () -> composer.compose(composer.withTemplate(request, template), null),
                List.of(request, template),
                List.of(MailPermissions.TEMPLATES_READ),
                sendAt,
                idempotencyKey);
    }

    /** Accepts or declines an invitation, by a mail to its organizer. */
    @Requires(MailPermissions.SEND)
    public OutgoingEmailStatus respond(InvitationResponseComposer.Request request, String idempotencyKey) {
        return send(() -> responses.compose(request), request, List.of(), null, idempotencyKey);
    }

    private OutgoingEmailStatus send(
            Supplier<ComposedMessage> composing,
            Object input,
            List<String> needs,
            @Nullable String sendAt,
            String idempotencyKey) {
        IdempotencyKey key = IdempotencyKey.of("send", idempotencyKey, Arrays.asList(input, sendAt));
        return outbox.report(actions.findByKey(key).orElseGet(() -> {
            Instant time = sendAt == null ? null : outbox.parseSendAt(sendAt);
            ComposedMessage composed = composing.get();
            List<String> permissions = new ArrayList<>(needs);
            if (composed.fromStoredMail()) {
                permissions.add(MailPermissions.MAIL_READ);
            }
            return outbox.queue(
                    new Outbox.SendRequest(send, composed, null, time, permissions), key, (transaction, action) -> {});
        }));
    }

    @Requires(MailPermissions.SEND)
    public OutgoingEmailStatus get(ActionId id) {
        return outbox.report(own(id));
    }

    /** It works until the mail itself begins to go out. */
    @Requires(MailPermissions.SEND)
    public OutgoingEmailStatus cancel(ActionId id) {
        return outbox.report(actions.cancel(own(id)));
    }

    /** A time earlier than the approved one needs review again. Until then the mail keeps its old time. */
    @Requires(MailPermissions.SCHEDULE_WRITE)
    public OutgoingEmailStatus reschedule(ActionId id, String sendAt) {
        Caller.credential().require(MailPermissions.SEND);
        Instant time = outbox.parseSendAt(sendAt);
        Action mail = actions.change(own(id).id(), locked -> {
            if (!locked.canBeRescheduled()) {
                throw Refusal.of(
                        Refusal.Code.TOO_LATE,
                        "That mail is going out or is over, so its time cannot be changed. Ask for its state.");
            }
            if (locked.state() == ActionState.AWAITING_REVIEW && !time.equals(locked.notBefore())) {
                locked.reschedule(time, clock.instant());
            }
        });
        if (time.equals(mail.notBefore())) {
            return outbox.report(mail);
        }
        boolean earlier = mail.notBefore() instanceof Instant planned && time.isBefore(planned);
        var newTime = new RescheduleActionKind.NewTime(id, mail.version(), time);
        ActionReport change = actions.applyOrHold(reschedule
                .propose(newTime, MailPermissions.SEND, MailPermissions.SCHEDULE_WRITE)
                .in(mail.request().resourceId())
                .withImpact(earlier ? ActionImpact.IRREVERSIBLE : ActionImpact.REVERSIBLE));
        OutgoingEmailStatus outgoing = outbox.report(own(id));
        return change.state() == ActionState.AWAITING_REVIEW ? outgoing.awaiting(change) : outgoing;
    }

    private Action own(ActionId id) {
        return Optional.of(actions.findOwn(id))
                .filter(action -> action.request().isIn(MailActionLane.SMTP))
                .orElseThrow(ActionId::notFound);
    }
}
