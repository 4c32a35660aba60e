package org.mailfathom.mail.mime;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Texts;

/**
 * One of the mails in a quoted history.
 *
 * @param heading the attribution or header block that a client wrote above it, if any
 * @param end where it ends in the text
 */
record QuotedMail(List<TextLine> heading, List<TextLine> lines, int end) {
    private static final int MAX_HEADING_LINES = 40;
    private static final int MAX_ATTRIBUTION_LINES = 3;
    private static final Pattern ADDRESS = Pattern.compile("(?<![\\w.+'-])[\\w.+'-]++@[\\w.-]*\\w");

    /** A name or initials with which people mark their answers, as in "[Kim] Yes", "KL: Yes" and "Kim> Yes". */
    private static final Pattern MARK = Pattern.compile("[\\[(<](\\p{L}{2,30}+)[\\])>:]|^(\\p{L}{2,30}+) ?[:>]");

    private static final CharMatcher QUESTION_MARK = CharMatcher.anyOf("?？؟");
    private static final Pattern LINK = Pattern.compile("://\\S++");

    /** Splits a span of history at each heading. */
    static List<QuotedMail> in(String text, MailBody.Span span) {
        List<TextLine> all = TextLine.of(text, span.start(), span.end(), Integer.MAX_VALUE);
        List<QuotedMail> mails = new ArrayList<>();
        int heading = 0;
        int body = 0;
        boolean hasWords = false;
        for (int at = 0; at < all.size(); ) {
            int headingEnd = headingEnd(all, at);
            if (headingEnd == at) {
                hasWords |= hasWords(all.get(at));
                at++;
                continue;
            }
            if (hasWords) {
                mails.add(new QuotedMail(
                        all.subList(heading, body),
                        all.subList(body, at),
                        all.get(at).start()));
                heading = at;
                hasWords = false;
            }
            body = headingEnd;
            at = headingEnd;
        }
        mails.add(new QuotedMail(all.subList(heading, body), all.subList(body, all.size()), span.end()));
        return mails;
    }

    /** Where a line of its text begins. The one after the last begins at its end. */
    int offsetOf(int line) {
        return line < lines.size() ? lines.get(line).start() : end;
    }

    /** Whether its heading names one of these as its author, and all its lines are that author's. */
    boolean isAllBy(Set<String> addresses) {
        List<String> texts = Lists.transform(heading, TextLine::unquoted);
        String author = texts.stream().anyMatch(ReplyPhrases::isFromField)
                ? texts.stream().filter(ReplyPhrases::isFromField).toList().getLast()
                : String.join(" ", texts);
        List<String> named = ADDRESS.matcher(author)
                .results()
                .map(found -> Texts.addressKey(found.group()))
                .toList();
        return !named.isEmpty()
                && addresses.containsAll(named)
                && lines.stream()
                                .filter(QuotedMail::hasWords)
                                .map(TextLine::depth)
                                .distinct()
                                .count()
                        <= 1;
    }

    /**
     * Whether the sender may have typed into it, as far as can be told without the original. Editors end a marked quote
     * where a new line is typed, but in history with no marks any line may be the sender's.
     */
    boolean mayHoldAnswersOf(@Nullable HeaderAddress sender) {
        Set<String> names = SignatureWording.namesOf(sender);
        int followedQuestions = 0;
        boolean asked = false;
        for (TextLine line : Iterables.filter(lines, QuotedMail::hasWords)) {
            String text = LINK.matcher(line.unquoted()).replaceAll("");
            int question = QUESTION_MARK.lastIndexIn(text);
            if (!line.isQuoted()
                    || (question >= 0 && question < text.length() - 2)
                    || MARK.matcher(text)
                            .results()
                            .anyMatch(mark -> isAmong(requireNonNullElse(mark.group(1), mark.group(2)), names))) {
                return true;
            }
            followedQuestions += asked && question < 0 && !SignatureWording.isClosing(text) ? 1 : 0;
            asked = question >= 0;
        }
        return followedQuestions > 1;
    }

    private static boolean isAmong(String mark, Set<String> names) {
        String caseless = Texts.caseless(mark);
        boolean initials = mark.length() <= 3
                && mark.chars().allMatch(Character::isUpperCase)
                && caseless.chars().allMatch(letter -> names.stream().anyMatch(name -> name.charAt(0) == letter));
        return initials || names.contains(caseless);
    }

    static boolean hasWords(TextLine line) {
        return line.text()
                .codePoints()
                .anyMatch(character -> character > 0x2100 || Character.isLetterOrDigit(character));
    }

    /** The line after the heading that begins at this line; the same line if none does. */
    private static int headingEnd(List<TextLine> all, int from) {
        String first = all.get(from).unquoted();
        if (ReplyPhrases.opensOriginal(first) || ReplyPhrases.opensForward(first)) {
            return from + 1;
        }
        if (ReplyPhrases.isField(first)) {
            return fieldsEnd(all, from);
        }
        if (ReplyPhrases.isAttribution(first)) {
            return from + 1;
        }
        String joined = first;
        int limit = ReplyPhrases.hasCalendarDate(first) ? Math.min(all.size(), from + MAX_ATTRIBUTION_LINES) : from;
        for (int at = from + 1; at < limit && !all.get(at).unquoted().isEmpty(); at++) {
            joined = joined + " " + all.get(at).unquoted();
            if (ReplyPhrases.isDatedAttribution(joined)
                    && !ReplyPhrases.isDatedAttribution(all.get(at).unquoted())) {
                return at + 1;
            }
        }
        return from;
    }

    /** Up to the subject, lines of other kinds are wrapped recipients or unknown fields. Below it, the mail's text may follow at once. */
    private static int fieldsEnd(List<TextLine> all, int from) {
        int end = from;
        int fields = 0;
        boolean author = false;
        boolean subject = false;
        boolean blank = false;
        for (int at = from; at < Math.min(all.size(), from + MAX_HEADING_LINES); at++) {
            String text = all.get(at).unquoted();
            if (ReplyPhrases.isField(text)) {
                end = at + 1;
                fields++;
                author |= ReplyPhrases.isFromField(text);
                subject |= ReplyPhrases.isSubjectField(text);
            } else if ((subject && author) || (blank && !text.isEmpty())) {
                break;
            }
            blank = text.isEmpty();
        }
        return author && fields >= 2 ? end : from;
    }
}
