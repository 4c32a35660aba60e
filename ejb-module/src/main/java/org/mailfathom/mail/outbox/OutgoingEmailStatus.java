package org.mailfathom.mail.outbox;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.outbox.RecipientProgress.State;
import org.mailfathom.platform.actions.ActionReport;
import org.mailfathom.platform.core.ActionId;

/**
 * The status of a mail, for the credential that sent it. It holds no subject and no text.
 *
 * @param actionId of a change of its time that waits for review
 * @param notice that images were removed from the HTML
 */
public record OutgoingEmailStatus(
        ActionId outgoingEmailId,
        String accountId,
        SendStage state,
        @Nullable String approvalUrl,
        @Nullable Instant expiresAt,
        @Nullable ActionId actionId,
        @Nullable Instant sendAt,
        int attemptCount,
        @Nullable Instant nextAttemptAt,
        @Nullable String failureCode,
        @Nullable String reason,
        @Nullable String notice,
        List<Addressee> recipients) {
    public record Addressee(
            String address,
            String header,
            State state,
            @Nullable Integer lastReplyCode) {}

    OutgoingEmailStatus awaiting(ActionReport change) {
        return new OutgoingEmailStatus(
                outgoingEmailId,
                accountId,
                SendStage.AWAITING_REVIEW,
                change.approvalUrl(),
                change.expiresAt(),
                change.actionId(),
                sendAt,
                attemptCount,
                nextAttemptAt,
                failureCode,
                "The new time waits for review. Until it is approved, the mail keeps its sendAt.",
                notice,
                recipients);
    }
}
