package org.mailfathom.smtp;

import java.util.regex.Pattern;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mime.PlainText;
import org.mailfathom.mime.StatusCode;

/** What an SMTP server answered. */
public record Reply(int code, String text) {
    private static final Pattern PERMANENT_STATUS = Pattern.compile("\\d{3}[ -]5\\.\\d{1,3}\\.\\d{1,3}\\b");

    public Reply {
        text = Texts.abbreviated(PlainText.line(text), 300);
    }

    /** The sender has sent too much for now, whatever the code says of trying again. */
    public boolean saysTooMuch() {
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
