package org.mailfathom.mail.mime;

import java.util.List;

/**
 * The readable text of a mail.
 *
 * @param text all of it, quoted history and signature included, in Unicode NFC
 * @param folded where in {@code text} the history and signature lie: in order, and not overlapping
 * @param hiddenTextRemoved text that a person would not have seen was taken out
 */
public record MailBody(String text, List<Span> folded, boolean hiddenTextRemoved) {

    /** From {@code start} up to, but not including, {@code end}. */
    public record Span(int start, int end) {}

    /** What the sender wrote in this mail: the text without its folded spans. */
    public String ownText() {
        // There is at most one span as a rule, and concatenating then copies the least.
        String own = "";
        int from = 0;
        for (Span span : folded) {
            own = own.concat(text.substring(from, span.start()));
            from = span.end();
        }
        return own.concat(text.substring(from)).strip();
    }
}
