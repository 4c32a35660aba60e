package org.mailfathom.mail.mime;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the quoted history and the signatures at the end of a mail. Only an unbroken tail is folded, so everything
 * above the sender's last words stays. In doubt it folds less. It sees one mail alone: {@link QuotedHistory} later
 * finds what is new in the history.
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

    private static final Pattern RAW_HEADER =
            Pattern.compile("^(?:[A-Z][a-z]*+-[\\w-]++|Received): |\\d\\d:\\d\\d:\\d\\d [+-]\\d{4}");
    private static final ScreenedPattern POSTSCRIPT =
            new ScreenedPattern(Pattern.compile("(?i)p\\.? ?(?:p\\.? ?)?s\\b"));

    private final BodyText body;
    private final List<TextLine> lines;
    private final @Nullable HeaderAddress sender;
    private final boolean reply;

    /** It answers nothing and has a subject of its own, so any mail that it quotes is being passed on. */
    private final boolean newTopic;

    private QuoteDetector(BodyText body, ParsedHeaders parsedHeaders, SubjectLine subject) {
        this.body = body;
        lines = TextLine.of(body.text(), 0, body.text().length(), MAX_LINES + 1);
        sender = parsedHeaders.from();
        reply = parsedHeaders.namesParent() || subject.mayBeReply();
        newTopic = !reply && !subject.topic().isEmpty();
    }

    static List<MailBody.Span> of(BodyText body, ParsedHeaders parsedHeaders) {
        SubjectLine subject = SubjectLine.of(parsedHeaders.subject());
        if (subject.mayBeForward()) {
            return List.of();
        }
        var detector = new QuoteDetector(body, parsedHeaders, subject);
        return detector.lines.size() > MAX_LINES ? List.of() : detector.foldedTail();
    }

    private List<MailBody.Span> foldedTail() {
        int unmarked = lines.size();
        for (int at = 0; at < lines.size(); at++) {
            TextLine line = lines.get(at);
            if (line.isBlank()) {
                continue;
            }
            // A quoted banner starts a forward only at the top of its quote. Further down, it is part of the history.
            if (ReplyPhrases.opensForward(line.unquoted())
                    && (!line.isQuoted() || at == 0 || (!lines.get(at - 1).isQuoted() && !isAttributed(at)))) {
                return List.of();
            }
            if (!line.isQuoted() && opensUnmarkedHistory(at)) {
                unmarked = aboveRules(aboveFields(at));
                if (newTopic
                        || !hasOwnWords(unmarked)
                        || isGreetingOnly(unmarked)
                        || ReplyPhrases.pointsBelow(textOf(0, unmarked))) {
                    return List.of();
                }
                break;
            }
        }
        int lowerSignature = aboveSignature(aboveFooters(unmarked));
        int quote = newTopic ? lowerSignature : aboveQuote(lowerSignature);
        int upperSignature = quote < lowerSignature ? aboveSignature(quote) : quote;
        if (upperSignature == lines.size() || !hasOwnWords(upperSignature)) {
            return List.of();
        }
        int footers = unmarked < lines.size() ? aboveFooters(lines.size()) : lines.size();
        // The rule above a short history is not that of a footer.
        footers = footers > unmarked + MAX_FOOTER_LINES ? footers : lines.size();
        List<MailBody.Span> spans = new ArrayList<>();
        addSpan(spans, upperSignature, quote, true);
        addSpan(spans, quote, lowerSignature, false);
        addSpan(spans, lowerSignature, unmarked, true);
        addSpan(spans, unmarked, footers, false);
        addSpan(spans, footers, lines.size(), true);
        return spans;
    }

    private void addSpan(List<MailBody.Span> spans, int from, int to, boolean signature) {
        if (from < to) {
            spans.add(new MailBody.Span(offsetOf(from), offsetOf(to), signature));
        }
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
        return lines.subList(at, Math.min(lines.size(), at + 10)).stream().anyMatch(TextLine::isQuoted);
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
        boolean marked = false;
        for (int at = last - 1; at > 0 && count <= MAX_SIGNATURE_LINES && length <= MAX_SIGNATURE_LENGTH; at--) {
            TextLine line = lines.get(at);
            if (line.isQuoted() || POSTSCRIPT.matchesStartOf(line.text())) {
                break;
            }
            if (line.text().equals("--")) {
                boolean exact = body.text().startsWith("-- ", line.start()); // RFC 3676 §4.3
                if (exact
                        || (count <= MAX_LOOSE_SIGNATURE_LINES
                                && widest <= MAX_LOOSE_SIGNATURE_WIDTH
                                && !hasEarlierDivider(at))) {
                    marked |= isMarkedSignature(at, last);
                    start = marked || !opensWithSentence(at + 1, last) ? at : start;
                }
                break;
            }
            count += line.isBlank() ? 0 : 1;
            length += line.text().length();
            widest = Math.max(widest, line.text().length());
            if (!line.isBlank() && isMarkedSignature(at, last) && count <= MAX_SIGNATURE_LINES) {
                start = at;
                marked = true;
            }
        }
        start = marked ? belowTypedWords(start, last) : start;
        return start < last && hasOwnWords(start) && !isGreetingOnly(start) ? start : end;
    }

    private boolean opensWithSentence(int from, int to) {
        int at = from;
        while (at < to && lines.get(at).isBlank()) {
            at++;
        }
        return at < to && SignatureWording.isWholeSentence(lines.get(at).text());
    }

    /** An editor lets its user type on inside the signature element, so the signature begins below any such words. */
    private int belowTypedWords(int from, int to) {
        int start = to;
        for (int at = to - 1;
                at >= from && !SignatureWording.isProse(lines.get(at).text());
                at--) {
            String text = lines.get(at).text();
            // The hyphens go with the signature only if nothing stands between them and it.
            boolean apart = text.equals("--") && aboveBlanks(start) > at + 1;
            if (!apart && !text.isEmpty() && SignatureWording.mayOpen(text, sender)) {
                start = at;
            }
        }
        return start;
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
            TextLine line = lines.get(at);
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
            TextLine line = lines.get(at);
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
        return body.text().substring(offsetOf(from), offsetOf(to));
    }

    private int offsetOf(int line) {
        return line < lines.size() ? lines.get(line).start() : body.text().length();
    }
}
