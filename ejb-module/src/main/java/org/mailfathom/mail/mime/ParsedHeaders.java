package org.mailfathom.mail.mime;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parsed headers of a mail. Message ids have no angle brackets.
 *
 * @param subject empty when the mail has none
 * @param references oldest first
 * @param listId the identifier of List-Id (RFC 2919), in lower case
 * @param automatic the mail is bulk, list or machine-sent, so that nobody waits for an answer
 */
public record ParsedHeaders(
        String subject,
        @Nullable HeaderAddress from,
        List<HeaderAddress> replyTo,
        List<HeaderAddress> to,
        List<HeaderAddress> cc,
        List<HeaderAddress> bcc,
        @Nullable Instant sentAt,
        @Nullable String messageId,
        @Nullable String inReplyTo,
        List<String> references,
        @Nullable String listId,
        boolean automatic,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable ThreadIndex threadIndex) {

    /** Whether it has In-Reply-To or References. */
    public boolean namesParent() {
        return inReplyTo != null || !references.isEmpty();
    }
    /** From, if the mail has one, in the form of the other address headers. */
    public List<HeaderAddress> authors() {
        return from == null ? List.of() : List.of(from);
    }
}
