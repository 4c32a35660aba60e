package org.mailfathom.mail.tools;

import static java.util.Objects.requireNonNullElse;
import static org.mailfathom.mail.MailPermissions.SEND;
import static org.mailfathom.mail.ToolCategories.SENDING;
import static org.mailfathom.platform.actions.ActionImpact.IRREVERSIBLE;

import com.google.auto.service.AutoService;
import com.google.common.base.Strings;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.validation.constraints.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.compose.ComposeRequest;
import org.mailfathom.mail.compose.ComposeRequest.AnswerMode;
import org.mailfathom.mail.compose.InvitationResponse;
import org.mailfathom.mail.compose.InvitationResponseComposer;
import org.mailfathom.mail.compose.TemplateRenderRequest;
import org.mailfathom.mail.config.SendingSettings;
import org.mailfathom.mail.outbox.OutgoingEmailService;
import org.mailfathom.mail.outbox.OutgoingEmailStatus;
import org.mailfathom.platform.core.ActionId;
import org.mailfathom.platform.core.Description;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.mcp.FlattenedToolArguments;
import org.mailfathom.platform.mcp.KeepsEmptyString;
import org.mailfathom.platform.mcp.Tool;
import org.mailfathom.platform.mcp.Tool.Effect;
import org.mailfathom.platform.mcp.ToolProvider;

/** The tools that send, reply to and forward mail, that answer invitations, and that follow, reschedule and cancel it. */
@Dependent
@AutoService(ToolProvider.class)
public class SendingTools implements ToolProvider {
    static final int MAX_KEY_LENGTH = 128;
    static final String SEND_AT = "To send later: an ISO 8601 time with its offset.";

    @Inject
    OutgoingEmailService emailService;

    public record Dispatch(
            @Description(SEND_AT) @Size(max = 64) @Nullable String sendAt,

            @Description("New for each mail; the same for a retry.") @Size(max = MAX_KEY_LENGTH)
            String idempotencyKey) {}

    public record SendEmail(
            @Description("An accountId.") String account,
            @Size(max = SendingSettings.MAX_RECIPIENTS) List<String> to,

            @Description("With plainTextBody; or else templateId.")
            @Size(max = ComposeRequest.MAX_SUBJECT_LENGTH)
            @KeepsEmptyString
            @Nullable
            String subject,

            @Size(max = ComposeRequest.MAX_BODY_LENGTH) @Nullable
            String plainTextBody,

            @Nullable String templateId,

            @Description("Of the template.") @Size(max = 35) @Nullable
            String language,

            @Size(max = TemplateTools.MAX_VARIABLES) @Nullable
            Map<String, String> variables,

            @FlattenedToolArguments ComposeArguments extras,
            @FlattenedToolArguments Dispatch dispatch) {}

    @Tool(
            name = "send_email",
            permission = SEND,
            category = SENDING,
            effect = Effect.CHANGES_REMOTELY,
            impact = IRREVERSIBLE,
            description = "Sends a new mail, which cannot be recalled. To answer one, use reply_to_email.")
    public OutgoingEmailStatus sendEmail(SendEmail call) {
        Map<String, String> variables = requireNonNullElse(call.variables(), Map.of());
        String subject = call.templateId() == null ? call.subject() : Strings.emptyToNull(call.subject());
        ComposeRequest request =
                call.extras().toRequest(call.account(), call.to(), subject, call.plainTextBody(), null, null);
        if (call.templateId() instanceof String id) {
            var template = new TemplateRenderRequest(id, call.language(), variables);
            return emailService.sendTemplate(
                    request, template, call.dispatch().sendAt(), call.dispatch().idempotencyKey());
        }
        if (subject == null || call.plainTextBody() == null || !variables.isEmpty()) {
            throw Refusal.invalidArgument("Give subject and plainTextBody, or templateId and its variables.");
        }
        return send(request, call.dispatch());
    }

    public enum Audience {
        SENDER_ONLY,
        EVERYONE
    }

    public record ReplyToEmail(
            String storedEmailId,
            Audience audience,

            @Description("Your words alone: the quotation is added.") @Size(max = ComposeRequest.MAX_BODY_LENGTH)
            String plainTextBody,

            @Description("Further recipients.") @Size(max = SendingSettings.MAX_RECIPIENTS) @Nullable
            List<String> to,

            @FlattenedToolArguments ComposeArguments extras,
            @FlattenedToolArguments Dispatch dispatch) {}

    @Tool(
            name = "reply_to_email",
            permission = SEND,
            category = SENDING,
            effect = Effect.CHANGES_REMOTELY,
            impact = IRREVERSIBLE,
            description = "Sends a reply in an email's thread. Recipients and subject come from that email.")
    public OutgoingEmailStatus replyToEmail(ReplyToEmail call) {
        var mode = AnswerMode.valueOf(call.audience().name());
        var request = call.extras().toAnswer(call.storedEmailId(), mode, call.to(), call.plainTextBody());
        return send(request, call.dispatch());
    }

    public record ForwardEmail(
            String storedEmailId,
            @Size(max = SendingSettings.MAX_RECIPIENTS) List<String> to,

            @Description("Your note above it.") @Size(max = ComposeRequest.MAX_BODY_LENGTH) @Nullable
            String plainTextBody,

            @FlattenedToolArguments ComposeArguments extras,
            @FlattenedToolArguments Dispatch dispatch) {}

    @Tool(
            name = "forward_email",
            permission = SEND,
            category = SENDING,
            effect = Effect.CHANGES_REMOTELY,
            impact = IRREVERSIBLE,
            description = "Forwards an email's text, attachments, pictures and invitation.")
    public OutgoingEmailStatus forwardEmail(ForwardEmail call) {
        var request = call.extras().toAnswer(call.storedEmailId(), AnswerMode.FORWARD, call.to(), call.plainTextBody());
        return send(request, call.dispatch());
    }

    public record RespondToInvitation(
            String storedEmailId,
            InvitationResponse.Answer response,

            @Description("A note to the organizer.")
            @Size(max = InvitationResponseComposer.MAX_COMMENT_LENGTH)
            @Nullable
            String plainTextBody,

            @Description("Only if it has several events.") @Size(max = 400) @Nullable
            String uid,

            @Size(max = MAX_KEY_LENGTH) String idempotencyKey) {}

    @Tool(
            name = "respond_to_invitation",
            permission = SEND,
            category = SENDING,
            effect = Effect.CHANGES_REMOTELY,
            impact = IRREVERSIBLE,
            description = "Answers an email's calendar invitation, by a mail to its organizer.")
    public OutgoingEmailStatus respondToInvitation(RespondToInvitation call) {
        var request = new InvitationResponseComposer.Request(
                new EmailId(call.storedEmailId()), call.response(), call.uid(), call.plainTextBody());
        return emailService.respond(request, call.idempotencyKey());
    }

    public record OneOutgoing(String outgoingEmailId) {}

    @Tool(
            name = "get_outgoing_email",
            permission = SEND,
            category = SENDING,
            effect = Effect.READ_ONLY,
            description = "Gives the state of a mail that you asked to send, and of each recipient.")
    public OutgoingEmailStatus getOutgoingEmail(OneOutgoing call) {
        return emailService.get(new ActionId(call.outgoingEmailId()));
    }

    @Tool(
            name = "cancel_outgoing_email",
            permission = SEND,
            category = SENDING,
            effect = Effect.REPLACES,
            description = "Takes back a mail of yours that has not begun to go out.")
    public OutgoingEmailStatus cancelOutgoingEmail(OneOutgoing call) {
        return emailService.cancel(new ActionId(call.outgoingEmailId()));
    }

    public record Reschedule(
            String outgoingEmailId,

            @Description("An ISO 8601 time with its offset.") @Size(max = 64)
            String sendAt) {}

    @Tool(
            name = "reschedule_outgoing_email",
            permission = MailPermissions.SCHEDULE_WRITE,
            category = SENDING,
            effect = Effect.CHANGES_REMOTELY,
            impact = IRREVERSIBLE,
            description = "Gives a mail that has not gone out another time. An earlier one may need review again.")
    public OutgoingEmailStatus rescheduleOutgoingEmail(Reschedule call) {
        return emailService.reschedule(new ActionId(call.outgoingEmailId()), call.sendAt());
    }

    private OutgoingEmailStatus send(ComposeRequest request, Dispatch dispatch) {
        return emailService.send(request, dispatch.sendAt(), dispatch.idempotencyKey());
    }
}
