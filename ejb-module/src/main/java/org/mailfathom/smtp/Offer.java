package org.mailfathom.smtp;

import java.util.Map;
import java.util.Set;

/**
 * What came of one SMTP transaction.
 *
 * @param reached the last step that it got to
 * @param noSuchAddress those of the refused whom the server does not know
 * @param tokenRejected a token may be withdrawn before its time, so the mail is put off for a new one, and not refused
 */
public record Offer(Map<String, Fate> fates, Step reached, Set<String> noSuchAddress, boolean tokenRejected) {
    public enum Step {
        /** Connecting, the login and the sender's address: what fails here would fail for anybody. */
        SENDER,
        RECIPIENTS,
        MAIL
    }
}
