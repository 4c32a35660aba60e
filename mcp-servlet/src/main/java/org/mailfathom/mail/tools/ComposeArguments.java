package org.mailfathom.mail.tools;

import jakarta.validation.constraints.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.compose.ComposeRequest;
import org.mailfathom.mail.compose.ComposeRequest.AnswerMode;
import org.mailfathom.mail.compose.OutgoingAttachmentCollector;
import org.mailfathom.mail.config.SendingSettings;
import org.mailfathom.platform.core.Description;
import org.mailfathom.platform.mcp.KeepsEmptyString;

/** The arguments that every tool which writes a mail takes. */
public record ComposeArguments(
        @Size(max = SendingSettings.MAX_RECIPIENTS) @Nullable
        List<String> cc,

        @Size(max = SendingSettings.MAX_RECIPIENTS) @Nullable
        List<String> bcc,

        @Description("An alias of the account.") @Size(max = 500) @Nullable
        String from,

        @Description("The same text, formatted. An img needs src=cid:<one of attachments>.")
        @KeepsEmptyString
        @Size(max = ComposeRequest.MAX_BODY_LENGTH)
        @Nullable
        String htmlBody,

        @Description("attachmentIds, of stored mail or uploads.")
        @Size(max = OutgoingAttachmentCollector.MAX_FILES)
        @Nullable
        List<String> attachments,

        @Description("Default: true.") @Nullable Boolean includeSignature) {

    ComposeRequest toAnswer(String emailId, AnswerMode mode, @Nullable List<String> to, @Nullable String text) {
        return toRequest(null, to, null, text, emailId, mode);
    }

    ComposeRequest toRequest(
            @Nullable String account,
            @Nullable List<String> to,
            @Nullable String subject,
            @Nullable String text,
            @Nullable String answered,
            @Nullable AnswerMode answerMode) {
        return new ComposeRequest(
                account,
                from,
                to,
                cc,
                bcc,
                subject,
                text,
                htmlBody,
                attachments,
                includeSignature,
                answered == null ? null : new EmailId(answered),
                answerMode);
    }
}
