package org.mailfathom.mail.smtp;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mailfathom.mail.mime.EnhancedStatusCode;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** One reply of an SMTP server, and what it means for a retry. */
public record SmtpReply(int code, String text) {
    private static final Pattern PERMANENT_STATUS = Pattern.compile("\\d{3}[ -]5\\.\\d{1,3}\\.\\d{1,3}\\b");

    /** How Exchange Online, Outlook.com and others word a sending limit. Microsoft's 5.2.0 alone stands for many faults. */
    private static final Pattern SENDING_LIMIT = Pattern.compile(
            "(?i)SubmissionQuotaExceeded|RefuseQuota|(?:sending|relay|daily message) (?:limit|quota) (?:has been )?(?:exceeded|reached)");

    /** Only Microsoft's form, since other servers may put an address into the brackets. */
    private static final Pattern MESSAGE_ID = Pattern.compile(
            "(?i)250 2\\.0\\.0 OK <([!-~&&[^<>\"\\\\@]]++@[\\w.-]++)(?:(?<=\\.outlook\\.com)>|> \\[Hostname=)");

    /** Stands for the refusal of a server that does not offer SMTPUTF8, and so may not be sent the mail at all (RFC 6531 §3.2, §3.5). */
    public static final SmtpReply NO_SMTPUTF8 = new SmtpReply(553, "5.6.7 The server does not offer SMTPUTF8.");

    public SmtpReply {
        text = Texts.abbreviated(UntrustedTextCleaner.line(text), 300);
    }

    /** The server takes no more mail from this sender for now, whoever it is for. */
    public boolean isThrottling() {
        return isSendingLimit() || hasCongestionStatus();
    }

    /** The account has used up its provider's quota. That is temporary, though Gmail and Microsoft use a permanent code. */
    public boolean isSendingLimit() {
        return (isPermanent() && hasCongestionStatus())
                || (isNegative() && SENDING_LIMIT.matcher(text).find());
    }

    /** Outlook.com replaces a mail's Message-ID, and names the new one when it accepts the mail. */
    Optional<String> messageId() {
        return Optional.of(MESSAGE_ID.matcher(text)).filter(Matcher::lookingAt).map(found -> found.group(1));
    }

    private boolean hasCongestionStatus() {
        return EnhancedStatusCode.findIn(text)
                .filter(EnhancedStatusCode::isSendingLimit)
                .isPresent();
    }

    /** For a reply to RCPT. A bare 550 does not count, since a server also gives it when it will not relay. */
    boolean saysNoSuchAddress() {
        return isPermanent() && EnhancedStatusCode.saysNoSuchAddress(text);
    }

    boolean isPositive() {
        return code / 100 == 2;
    }

    /** A reply that is neither positive nor negative counts as no reply. */
    boolean isNegative() {
        return code / 100 == 4 || code / 100 == 5;
    }

    /** A 4xx code with a permanent enhanced status (RFC 3463) counts as permanent. */
    boolean isPermanent() {
        return code / 100 == 5
                || (code / 100 == 4 && PERMANENT_STATUS.matcher(text).lookingAt());
    }
}
