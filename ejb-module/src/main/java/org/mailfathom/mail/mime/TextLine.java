package org.mailfathom.mail.mime;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;

/**
 * One line of a mail's text.
 *
 * @param start where it begins in the text
 * @param text with no blanks around it
 */
record TextLine(int start, String text) {
    private static final CharMatcher BLANK = CharMatcher.whitespace();
    private static final CharMatcher RULE = CharMatcher.anyOf("-_=*—");

    /** The lines from {@code from} up to {@code to}, but no more than {@code limit}. */
    static List<TextLine> of(String text, int from, int to, int limit) {
        String spaced = text.indexOf('\u00A0') < 0 ? text : text.replace('\u00A0', ' ');
        List<TextLine> lines = new ArrayList<>();
        int start = from;
        while (start < to && lines.size() < limit) {
            int lineEnd = spaced.indexOf('\n', start);
            int end = lineEnd < 0 ? to : Math.min(lineEnd, to);
            lines.add(new TextLine(start, trimmed(spaced, start, end)));
            start = end + 1;
        }
        return lines;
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

    boolean isBlank() {
        return text.isEmpty();
    }

    /** ">From " is no quote: that is how an mbox file escapes a line of the sender (RFC 4155). */
    boolean isQuoted() {
        return text.startsWith(">") && !text.startsWith(">From ");
    }

    String unquoted() {
        return text.substring(marginWidth());
    }

    /** How many quote marks it begins with. */
    int depth() {
        return CharMatcher.is('>').countIn(text.substring(0, marginWidth()));
    }

    boolean isRule() {
        return text.length() >= 5 && RULE.matchesAllOf(text);
    }

    private int marginWidth() {
        int width = 0;
        while (width < text.length() && (text.charAt(width) == '>' || text.charAt(width) == ' ')) {
            width++;
        }
        return width;
    }
}
