package org.mailfathom.mail.mime;

import static org.mailfathom.mail.mime.ReplyPhrases.pattern;

import com.google.common.base.CharMatcher;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mailfathom.platform.core.Texts;

/**
 * A subject, taken apart into what clients, lists and gateways have put around it and what its author typed.
 *
 * @param kind what its first prefix says
 * @param topic the author's words, caseless and without blanks, since folding a header may add or drop some
 * @param tags those in brackets before the topic, such as a list's name, and a ticket's number after it, but not a gateway's
 */
public record SubjectLine(Kind kind, String topic, Set<String> tags) {
    public enum Kind {
        NEW,
        REPLY,
        FORWARD,
        /** "VS:" begins a Finnish reply, and a Danish or Norwegian forward. "Re: … (fwd)" can be either too. */
        REPLY_OR_FORWARD
    }

    private static final int MAX_AFFIXES = 40;
    private static final String REPLY_WORDS =
            "re|aw|sv|antw|antwort|odp|odg|odpověď|res|resp|ref|réf|rép|rif|r|ynt|yan|vá|ats|atb|bls"
                    + "|balas|trả lời|απ|σχετ|отв|ответ|відп|відповідь|на|השב|תשובה|رد|پاسخ|ตอบกลับ|उत्तर|回复|回覆|答复|答覆|返信|답장|회신";
    private static final String FORWARD_WORDS =
            "fwd?|forward|wg|wtr|wtrlt|tr|rv|reenv|enc|i|vb|vl|fs|pd|doorst|ilt|İlt|trs|továbbítás"
                    + "|redir|chuyển tiếp|πρθ|προωθ|пересл|переслано|הועבר|העברה|إعادة توجيه|ส่งต่อ|转发|轉寄|轉發|転送|전달";
    private static final String GATEWAY_WORDS =
            "(?:(?:suspected|possible|probable) )?(?:ext|extern(?:al|e|o|t)?|esterno|ekstern|ulkoinen"
                    + "|caution|spam|junk|bulk|suspicious|unverified|secure|encrypt(?:ed)?|外部(?:邮件|メール)?|внешнее(?: письмо)?)"
                    + "(?: (?:e-?mail|mail|sender|message|source))?";

    /** Some clients count the replies, as in "Re[2]:", "Re(2):" and "Re^2:". */
    private static final String COLON = "(?: ?[\\[(^*]?\\d{1,3}[\\])]?)?\\h?[:：]";

    private static final String ANY_PREFIX = "(?:" + REPLY_WORDS + "|" + FORWARD_WORDS + ")" + COLON;
    private static final Pattern PREFIX = pattern("\\[?(?:(" + REPLY_WORDS + ")|(" + FORWARD_WORDS + ")|vs)" + COLON);
    private static final Pattern BRACKETED = pattern("[\\[({【<]([^\\])}】>]{0,80}+)[\\])}】>]|\\*++[^*]{1,40}+\\*++");

    /** A gateway's known word, or any capitals and signs that stand before a prefix. */
    private static final Pattern BARE_TAG = pattern(GATEWAY_WORDS + "\\h?(?:[:：|]|[-–]\\h)|(?-i:[^\\p{Ll}\\[]{0,40}?)"
            + "(?:[^\\p{L}\\d\\h]\\h?(?=\\p{L}{2})(?=" + ANY_PREFIX + ")|\\h(?=(?:re|fwd?)" + COLON + "))");

    private static final Pattern GATEWAY_TAG = pattern("\\W*+" + GATEWAY_WORDS + "(?!\\p{L}).*");
    private static final Pattern SUFFIX =
            pattern("(\\(fwd\\))|[\\[(]" + GATEWAY_WORDS + "[\\])]|\\[sec=.*\\]|\\[([^\\]#]*+#[^\\]]++)\\]");
    private static final CharMatcher BETWEEN = CharMatcher.whitespace().or(CharMatcher.anyOf(":-–|"));
    private static final CharMatcher AFFIX_MARKS = CharMatcher.anyOf(":：[({【<*|–");

    public static SubjectLine of(String subject) {
        if (!mayHaveAffix(subject)) {
            return new SubjectLine(Kind.NEW, comparable(subject), Set.of());
        }
        Kind kind = Kind.NEW;
        Set<String> tags = new HashSet<>();
        boolean endsAsForward = false;
        String rest = subject.strip();
        int lastOpening = Math.max(rest.lastIndexOf('('), rest.lastIndexOf('['));
        Matcher suffix = SUFFIX.matcher(rest).region(Math.max(0, lastOpening), rest.length());
        if (lastOpening >= 0 && suffix.matches()) {
            endsAsForward = suffix.group(1) != null;
            if (suffix.group(2) instanceof String ticket) {
                tags.add(comparable(ticket));
            }
            rest = rest.substring(0, lastOpening);
        }

        for (int affixes = 0; affixes < MAX_AFFIXES && mayHaveAffix(rest); affixes++) {
            Matcher affix = PREFIX.matcher(rest);
            if (affix.lookingAt()) {
                kind = kind == Kind.NEW ? kindOf(affix) : kind;
                // Netscape puts the whole subject of a forward into brackets.
                rest = rest.startsWith("[") ? CharMatcher.is(']').trimTrailingFrom(rest) : rest;
            } else if (affix.usePattern(BRACKETED).lookingAt()) {
                if (affix.group(1) instanceof String tag
                        && !GATEWAY_TAG.matcher(tag).matches()) {
                    tags.add(comparable(tag));
                }
            } else if (!affix.usePattern(BARE_TAG).lookingAt()) {
                break;
            }
            rest = BETWEEN.trimLeadingFrom(rest.substring(affix.end()));
        }
        if (endsAsForward) {
            kind = kind == Kind.REPLY ? Kind.REPLY_OR_FORWARD : Kind.FORWARD;
        }
        return new SubjectLine(kind, comparable(rest), tags);
    }

    public boolean mayBeReply() {
        return kind == Kind.REPLY || kind == Kind.REPLY_OR_FORWARD;
    }

    public boolean mayBeForward() {
        return kind == Kind.FORWARD || kind == Kind.REPLY_OR_FORWARD;
    }

    /** A list adds its tag on the way, so one subject may have more tags than the other, but not different ones. */
    public boolean hasTopicOf(SubjectLine other) {
        return !topic.isEmpty()
                && topic.equals(other.topic)
                && (tags.containsAll(other.tags) || other.tags.containsAll(tags));
    }

    private static boolean mayHaveAffix(String subject) {
        return AFFIX_MARKS.matchesAnyOf(subject) || subject.contains("- ");
    }

    private static Kind kindOf(Matcher prefix) {
        if (prefix.group(1) != null) {
            return Kind.REPLY;
        }
        return prefix.group(2) != null ? Kind.FORWARD : Kind.REPLY_OR_FORWARD;
    }

    private static String comparable(String text) {
        return Texts.caseless(CharMatcher.whitespace().removeFrom(text));
    }
}
