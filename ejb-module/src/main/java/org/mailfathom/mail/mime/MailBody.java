package org.mailfathom.mail.mime;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.StringJoiner;

/**
 * The readable text of a mail.
 *
 * @param text all of it, quoted history and signature included, in Unicode NFC
 * @param folded where in {@code text} the history and signature lie: in order, and not overlapping
 * @param hiddenTextRemoved text that a person would not have seen was taken out
 */
public record MailBody(String text, List<Span> folded, boolean hiddenTextRemoved) {

    /** Stands where something is left out between two shown passages. */
    private static final String GAP = "[…]\n";

    /**
     * From {@code start} up to, but not including, {@code end}.
     *
     * @param signature it is the sender's signature or a list's footer, and no quoted history
     */
    public record Span(
            int start,
            int end,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean signature) {}

    public boolean hasFoldedHistory() {
        return folded.stream().anyMatch(span -> !span.signature());
    }

    /** What the sender wrote in this mail: the text without its folded spans. */
    public String ownText() {
        if (folded.isEmpty()) {
            return text.strip();
        }
        var own = new StringJoiner(GAP).add(text.substring(0, folded.getFirst().start()));
        for (int at = 0; at < folded.size(); at++) {
            int next = at + 1 < folded.size() ? folded.get(at + 1).start() : text.length();
            if (folded.get(at).end() < next) {
                own.add(text.substring(folded.get(at).end(), next));
            }
        }
        return own.toString().strip();
    }
}
