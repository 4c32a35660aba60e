package org.mailfathom.mail.compose;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to an invitation that an outgoing mail carries.
 *
 * @param calendar the iTIP reply, with LF line ends
 * @param times in words, one for each event that it answers
 * @param invited the invitation names the sender among its attendees
 */
public record InvitationResponse(
        Answer answer,
        String calendar,
        String title,
        List<String> times,
        @Nullable String location,
        boolean invited) {
    public enum Answer {
        ACCEPT("Accepted"),
        TENTATIVE("Tentative"),
        DECLINE("Declined");

        private final String word;

        Answer(String word) {
            this.word = word;
        }

        /** As calendar programs begin the subject. In capitals it is the PARTSTAT. */
        public String word() {
            return word;
        }
    }
}
