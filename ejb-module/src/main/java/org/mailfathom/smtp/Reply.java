package org.mailfathom.smtp;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mime.PlainText;
import org.mailfathom.mime.StatusCode;

/** What an SMTP server answered. */
public record Reply(int code, String text) {
    private static final Pattern PERMANENT_STATUS = Pattern.compile("\\d{3}[ -]5\\.\\d{1,3}\\.\\d{1,3}\\b");

    /** Exchange Online, Outlook.com, and the words of others. Microsoft's 5.2.0 alone stands for many faults. */
    private static final Pattern SENDING_LIMIT = Pattern.compile(
            "(?i)SubmissionQuotaExceeded|RefuseQuota|(?:sending|relay|daily message) (?:limit|quota) (?:has been )?(?:exceeded|reached)");

    /** Microsoft's form. What other servers put into brackets may as well be an address. */
    private static final Pattern MESSAGE_ID = Pattern.compile(
            "(?i)250 2\\.0\\.0 OK <([!-~&&[^<>\"\\\\@]]++@[\\w.-]++)(?:(?<=\\.outlook\\.com)>|> \\[Hostname=)");

    public Reply {
        text = Texts.abbreviated(PlainText.line(text), 300);
    }

    /** The server takes no more mail from this sender for now, whoever it is for. */
    public boolean saysTooMuch() {
        return saysLimitReached() || hasCongestionStatus();
    }

    /** The account has used up its provider's quota. That passes, though Gmail and Microsoft say it with a permanent code. */
    public boolean saysLimitReached() {
        return (isPermanent() && hasCongestionStatus())
                || (declines() && SENDING_LIMIT.matcher(text).find());
    }

    /** Outlook.com replaces a mail's Message-ID, and names the new one when it accepts the mail. */
    Optional<String> messageId() {
        return Optional.of(MESSAGE_ID.matcher(text)).filter(Matcher::lookingAt).map(found -> found.group(1));
    }

    private boolean hasCongestionStatus() {
        return StatusCode.in(text).filter(StatusCode::saysTooMuch).isPresent();
    }

    /** As an answer to RCPT. A bare 550 is also what a server says when it will not relay. */
    boolean saysNoSuchAddress() {
        return isPermanent() && StatusCode.saysNoSuchAddress(text);
    }

    boolean accepts() {
        return code / 100 == 2;
    }

    /** Anything else is no answer at all. */
    boolean declines() {
        return code / 100 == 4 || code / 100 == 5;
    }

    /** Where the enhanced status (RFC 3463) and the code disagree, a retry would be in vain. */
    boolean isPermanent() {
        return code / 100 == 5
                || (code / 100 == 4 && PERMANENT_STATUS.matcher(text).lookingAt());
    }
}
