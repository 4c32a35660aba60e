package org.mailfathom.mail.outbox;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.accounts.OAuthTokenUnavailableException;
import org.mailfathom.mail.actions.MailActionFailures;
import org.mailfathom.mail.smtp.RecipientOutcome;
import org.mailfathom.mail.smtp.RecipientOutcome.Accepted;
import org.mailfathom.mail.smtp.RecipientOutcome.Deferred;
import org.mailfathom.mail.smtp.RecipientOutcome.Refused;
import org.mailfathom.mail.smtp.RecipientOutcome.Unknown;
import org.mailfathom.mail.smtp.SmtpLoginCheck;
import org.mailfathom.mail.smtp.SmtpReply;
import org.mailfathom.mail.smtp.SubmissionResult;
import org.mailfathom.platform.actions.ActionFailureReason;

/** Puts an SMTP server's replies, and other obstacles to sending, into the failures that callers and members read. */
public final class SmtpFailures {
    static final ActionFailureReason LIMIT_REACHED = new ActionFailureReason(
            "sending_limit",
            "The account has reached its provider's sending limit. Sending is paused, and is tried again every "
                    + SmtpProblem.RETRY_INTERVAL.toMinutes() + " minutes.");

    private static final ActionFailureReason LOGIN_REFUSED = new ActionFailureReason(
            MailActionFailures.LOGIN_REJECTED.code(),
            "The SMTP server rejected the login, so this account cannot send. The operator must mend it.");

    private static final ActionFailureReason NO_SMTPUTF8 = new ActionFailureReason(
            "smtputf8_unsupported",
            "An address has characters beyond ASCII before its @, and the account's SMTP server does not offer SMTPUTF8, which that needs. Nothing was sent. Use another address, or another account.");

    private SmtpFailures() {}

    /** Null for a mail that was accepted, or may have been. */
    public static @Nullable ActionFailureReason of(RecipientOutcome outcome) {
        return switch (outcome) {
            case Refused(SmtpReply reply) ->
                reply.equals(SmtpReply.NO_SMTPUTF8) ? NO_SMTPUTF8 : of("smtp_refused", reply);
            case Deferred deferred ->
                deferred.reply() instanceof SmtpReply reply
                        ? of("smtp_deferred", reply)
                        : MailActionFailures.UNREACHABLE;
            case Accepted accepted -> null;
            case Unknown unknown -> null;
        };
    }

    public static ActionFailureReason of(OAuthTokenUnavailableException exception) {
        return exception.isTemporary() ? MailActionFailures.UNREACHABLE : MailActionFailures.LOGIN_REJECTED;
    }

    public static ActionFailureReason ofRejectedToken(SubmissionResult result) {
        return result.negativeReplies()
                .findFirst()
                .flatMap(SmtpFailures::disabledLogin)
                .orElse(MailActionFailures.LOGIN_REJECTED);
    }

    /** What the result shows to be wrong with the account itself: its login, or its sending limit. */
    static Optional<ActionFailureReason> ofAccount(SubmissionResult result) {
        if (result.login() == SubmissionResult.Login.REFUSED) {
            return Optional.of(result.negativeReplies()
                    .findFirst()
                    .flatMap(SmtpFailures::disabledLogin)
                    .orElse(LOGIN_REFUSED));
        }
        return result.negativeReplies().anyMatch(SmtpReply::isSendingLimit)
                ? Optional.of(LIMIT_REACHED)
                : Optional.empty();
    }

    private static ActionFailureReason of(String code, SmtpReply reply) {
        String said = "The mail server said: " + reply.text();
        return (reply.isSendingLimit() ? Optional.of(LIMIT_REACHED) : disabledLogin(reply))
                .map(known -> new ActionFailureReason(known.code(), known.reason() + " " + said))
                .orElse(new ActionFailureReason(code, said));
    }

    private static Optional<ActionFailureReason> disabledLogin(SmtpReply reply) {
        return SmtpLoginCheck.adviceOn(reply.text())
                .map(advice -> new ActionFailureReason("smtp_auth_disabled", advice));
    }
}
