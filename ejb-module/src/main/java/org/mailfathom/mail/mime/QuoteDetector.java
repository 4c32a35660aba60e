package org.mailfathom.mail.mime;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Finds the quoted history and the signatures at the end of a mail. Only an unbroken tail is folded, so everything
 * above the sender's last words stays. In doubt it folds less.
 *
 * <p>Each {@code above…} method takes the index of a line, and returns the index at which the named thing directly
 * above that line begins. If there is no such thing, it returns the same index.
 */
final class QuoteDetector {
    private static final int MAX_LINES = 100_000;
    private static final int MAX_SIGNATURE_LINES = 15;
    private static final int MAX_SIGNATURE_LENGTH = 1_200;

    /** People also type two hyphens as a mere divider, so less may follow those than follows "-- ". */
    private static final int MAX_LOOSE_SIGNATURE_LINES = 7;

    private static final int MAX_LOOSE_SIGNATURE_WIDTH = 100;
    private static final int MAX_FOOTER_LINES = 6;
    private static final CharMatcher BLANK = CharMatcher.whitespace();
    private static final CharMatcher RULE = CharMatcher.anyOf("-_=*—");
    private static final Pattern RAW_HEADER =
            Pattern.compile("^(?:[A-Z][a-z]*+-[\\w-]++|Received): |\\d\\d:\\d\\d:\\d\\d [+-]\\d{4}");
    private static final ScreenedPattern POSTSCRIPT =
            new ScreenedPattern(Pattern.compile("(?i)p\\.? ?(?:p\\.? ?)?s\\b"));

    /** The text has no blanks around it. */
    private record Line(int start, String text) {
        boolean isBlank() {
            return text.isEmpty();
        }

        /** ">From " is no quote: that is how an mbox file escapes a line of the sender (RFC 4155). */
        boolean isQuoted() {
            return text.startsWith(">") && !text.startsWith(">From ");
        }

        String unquoted() {
            int from = 0;
            while (from < text.length() && (text.charAt(from) == '>' || text.charAt(from) == ' ')) {
                from++;
            }
            return text.substring(from);
        }

        boolean isRule() {
            return text.length() >= 5 && RULE.matchesAllOf(text);
        }
    }

    private final BodyText body;
    private final List<Line> lines = new ArrayList<>();
    private final boolean forward;
    private final boolean reply;

    private QuoteDetector(BodyText body, ParsedHeaders parsedHeaders) {
        this.body = body;
        forward = ReplyPhrases.isForwardSubject(parsedHeaders.subject());
        reply = parsedHeaders.inReplyTo() != null
                || !parsedHeaders.references().isEmpty()
                || ReplyPhrases.isReplySubject(parsedHeaders.subject());
        String text =
                body.text().indexOf('\u00A0') < 0 ? body.text() : body.text().replace('\u00A0', ' ');
        int start = 0;
        while (start < text.length() && lines.size() <= MAX_LINES) {
            int lineEnd = text.indexOf('\n', start);
            int end = lineEnd < 0 ? text.length() : lineEnd;
            lines.add(new Line(start, trimmed(text, start, end)));
            start = end + 1;
        }
    }

    private static String trimmed(String text, int start, int end) {
        int from = start;
        int to = end;
        while (from < to && BLANK.matches(text.charAt(from))) {
            from++;
        }
        while (from < to && BLANK.matches(text.charAt(to - 1))) {
            to--;
        }
        return text.substring(from, to);
    }

    static List<MailBody.Span> of(BodyText body, ParsedHeaders parsedHeaders) {
        var detector = new QuoteDetector(body, parsedHeaders);
        int count = detector.lines.size();
        int first = detector.forward || count > MAX_LINES ? count : detector.firstFoldedLine();
        return first == count
                ? List.of()
                : List.of(new MailBody.Span(
                        detector.lines.get(first).start(), body.text().length()));
    }

    private int firstFoldedLine() {
        int end = lines.size();
        for (int at = 0; at < lines.size(); at++) {
            Line line = lines.get(at);
            if (line.isBlank()) {
                continue;
            }
            // A quoted banner starts a forward only at the top of its quote. Further down, it is part of the history.
            if (ReplyPhrases.opensForward(line.unquoted())
                    && (!line.isQuoted() || at == 0 || (!lines.get(at - 1).isQuoted() && !isAttributed(at)))) {
                return lines.size();
            }
            if (!line.isQuoted() && opensUnmarkedHistory(at)) {
                end = aboveRules(aboveFields(at));
                if (!hasOwnWords(end) || isGreetingOnly(end) || ReplyPhrases.pointsBelow(textOf(0, end))) {
                    return lines.size();
                }
                break;
            }
        }
        int own = aboveSignature(aboveFooters(end));
        int quote = aboveQuote(own);
        if (quote < own) {
            own = aboveSignature(quote);
        }
        return own == lines.size() || hasOwnWords(own) ? own : lines.size();
    }

    private boolean isAttributed(int quote) {
        int above = aboveBlanks(quote);
        return attributionStart(above) < above;
    }

    /** Whether the rest is an earlier mail with no quote marks, as Outlook and Yahoo write it. */
    private boolean opensUnmarkedHistory(int at) {
        String text = lines.get(at).text();
        boolean opens = ReplyPhrases.opensOriginal(text)
                || (ReplyPhrases.isFromField(text) && isHeaderBlock(at))
                || (reply && text.contains("@") && ReplyPhrases.isDatedAttribution(text) && !hasQuoteMarksBelow(at));
        if (!opens) {
            return false;
        }
        // If quote marks do follow, the sender's own words may be between them.
        int next = at + 1;
        while (next < lines.size()
                && next < at + 20
                && (lines.get(next).isBlank()
                        || ReplyPhrases.isField(lines.get(next).text()))) {
            next++;
        }
        return next < lines.size() && !lines.get(next).isQuoted();
    }

    private boolean hasQuoteMarksBelow(int at) {
        return lines.subList(at, Math.min(lines.size(), at + 10)).stream().anyMatch(Line::isQuoted);
    }

    /** Digests and reports hold such blocks too, so one counts only in a reply or in Outlook's wording. */
    private boolean isHeaderBlock(int from) {
        int fields = 0;
        int others = 0;
        boolean outlook = false;
        for (int at = from + 1; at < Math.min(lines.size(), from + 12) && others < 3; at++) {
            String text = lines.get(at).text();
            if (ReplyPhrases.isField(text)) {
                fields++;
                outlook |= ReplyPhrases.isSentField(text);
            } else if (!text.isEmpty()) {
                others++;
            }
        }
        int top = aboveFields(from);
        int above = aboveBlanks(top);
        // A block that the sender introduces, or that is the tail of raw headers, was pasted to be read.
        boolean pasted = above > 0
                && ((!reply && lines.get(above - 1).text().endsWith(":"))
                        || (above == top
                                && RAW_HEADER
                                        .matcher(lines.get(above - 1).text())
                                        .find()));
        return !pasted && fields + from - top >= 2 && (outlook || (reply && hasAddressNear(from)));
    }

    /** Hotmail puts Date and Subject before From. */
    private int aboveFields(int end) {
        int at = end;
        while (at > 0 && end - at < 12 && ReplyPhrases.isField(lines.get(at - 1).text())) {
            at--;
        }
        return at;
    }

    /** An itinerary also has From, To and Date lines, but no mail address. */
    private boolean hasAddressNear(int from) {
        return textOf(from, Math.min(lines.size(), from + 5)).contains("@");
    }

    /** The footers that Mailman and Google Groups append. */
    private int aboveFooters(int end) {
        int last = aboveBlanks(end);
        for (int at = last - 1;
                at >= Math.max(1, last - MAX_FOOTER_LINES) && !lines.get(at).isQuoted();
                at--) {
            if (lines.get(at).isRule() || lines.get(at).text().equals("--")) {
                String footer = textOf(at, last).toLowerCase(Locale.ROOT);
                boolean list = footer.contains("/listinfo")
                        || footer.contains(" mailing list")
                        || footer.contains("+unsubscribe@");
                return list && footer.length() <= MAX_SIGNATURE_LENGTH ? at : end;
            }
        }
        return end;
    }

    private int aboveSignature(int end) {
        int last = aboveBlanks(end);
        int start = last;
        if (last > 1 && ReplyPhrases.isSentFromDevice(lines.get(last - 1).text())) {
            start = last - 1;
        }
        int count = 0;
        int length = 0;
        int widest = 0;
        for (int at = last - 1; at > 0 && count <= MAX_SIGNATURE_LINES && length <= MAX_SIGNATURE_LENGTH; at--) {
            Line line = lines.get(at);
            if (line.isQuoted() || POSTSCRIPT.matchesStartOf(line.text())) {
                break;
            }
            if (line.text().equals("--")) {
                boolean exact = body.text().startsWith("-- ", line.start()); // RFC 3676 §4.3
                if (exact
                        || (count <= MAX_LOOSE_SIGNATURE_LINES
                                && widest <= MAX_LOOSE_SIGNATURE_WIDTH
                                && !hasEarlierDivider(at))) {
                    start = at;
                }
                break;
            }
            count += line.isBlank() ? 0 : 1;
            length += line.text().length();
            widest = Math.max(widest, line.text().length());
            if (!line.isBlank() && isMarkedSignature(at, last) && count <= MAX_SIGNATURE_LINES) {
                start = at;
            }
        }
        return start < last && hasOwnWords(start) ? start : end;
    }

    /** Two hyphens that are not the first of their kind divide sections. */
    private boolean hasEarlierDivider(int at) {
        return lines.subList(0, at).stream().anyMatch(line -> line.text().equals("--"));
    }

    private boolean isMarkedSignature(int from, int to) {
        return !body.signatures().isEmpty()
                && body.signatures().contains(textOf(from, to).strip());
    }

    private int aboveQuote(int end) {
        int start = end;
        for (int at = end - 1;
                at >= 0 && (lines.get(at).isBlank() || lines.get(at).isQuoted());
                at--) {
            if (lines.get(at).isQuoted()) {
                start = at;
            }
        }
        if (start == end) {
            return end;
        }
        int above = aboveBlanks(start);
        int attribution = attributionStart(above);
        if (attribution < above) {
            return aboveRules(attribution);
        }
        // Apple Mail and Yahoo put the attribution inside the quote. With none, it may be a citation or a shell prompt.
        String first = lines.get(start).unquoted();
        boolean attributed =
                ReplyPhrases.isAttribution(first) || ReplyPhrases.isField(first) || ReplyPhrases.opensOriginal(first);
        boolean introduced = above > 0 && lines.get(above - 1).text().endsWith(":");
        return attributed || (reply && !introduced) ? aboveRules(start) : end;
    }

    /** The first line of the attribution or header block that ends above {@code end}; {@code end} if there is none. */
    private int attributionStart(int end) {
        int fields = aboveFields(end);
        int banner = aboveBlanks(fields) - 1;
        if (banner >= 0 && ReplyPhrases.opensOriginal(lines.get(banner).text())) {
            return banner;
        }
        if (end - fields >= 3) {
            return fields;
        }
        String joined = "";
        int single = end;
        for (int at = end - 1; at >= Math.max(0, end - 3); at--) {
            Line line = lines.get(at);
            // A wrapped attribution never has a sentence end at a line end.
            if (line.isBlank() || line.isQuoted() || (at < end - 1 && endsSentence(line.text()))) {
                break;
            }
            joined = (line.text() + " " + joined).strip();
            if (ReplyPhrases.isDatedAttribution(joined)
                    && (at == end - 1 || ReplyPhrases.hasCalendarDate(line.text()))) {
                return at;
            }
            if (at == end - 1 && ReplyPhrases.isAttribution(joined) && !isOwnSentence(joined)) {
                single = at;
            }
        }
        return single;
    }

    private static boolean endsSentence(String line) {
        return line.endsWith("?") || line.endsWith("!") || (line.endsWith(".") && !line.endsWith(".m."));
    }

    /** "I disagree with what you wrote:" is the sender speaking. */
    private static boolean isOwnSentence(String line) {
        return !line.contains("@")
                && CharMatcher.is(' ').countIn(line) > 3
                && line.chars().noneMatch(Character::isDigit);
    }

    private int aboveBlanks(int end) {
        int at = end;
        while (at > 0 && lines.get(at - 1).isBlank()) {
            at--;
        }
        return at;
    }

    private int aboveRules(int start) {
        int above = aboveBlanks(start);
        return above > 0 && lines.get(above - 1).isRule() ? above - 1 : start;
    }

    private boolean hasOwnWords(int end) {
        for (int at = 0; at < end; at++) {
            Line line = lines.get(at);
            if (!line.isBlank() && !line.isQuoted() && !line.isRule()) {
                return true;
            }
        }
        return false;
    }

    /** After only "Hi Ann," the answer must be further down. */
    private boolean isGreetingOnly(int end) {
        return aboveBlanks(end) == 1
                && lines.getFirst().text().endsWith(",")
                && !lines.getFirst().text().toLowerCase(Locale.ROOT).startsWith("thank");
    }

    private String textOf(int from, int to) {
        return body.text()
                .substring(
                        lines.get(from).start(),
                        to < lines.size() ? lines.get(to).start() : body.text().length());
    }
}
