package org.mailfathom.mail.mime;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Finds the comments and quoted strings of structured headers (RFC 5322 §3.2.2, §3.2.4). It accepts ones that never
 * close, and keeps each byte as it is.
 */
final class HeaderSyntax {
    private static final Pattern QUOTED_PAIR = Pattern.compile("\\\\([\\\\\"()])");

    private HeaderSyntax() {}

    /** The index after the quoted string or comment that opens at {@code start}; -1 if it never closes. */
    static int endOf(String text, int start) {
        boolean quoted = text.charAt(start) == '"';
        int depth = 1;
        int at = start + 1;
        while (at < text.length()) {
            char c = text.charAt(at);
            at += c == '\\' ? 2 : 1;
            if (!quoted && c == '(') {
                depth++;
            } else if (c == (quoted ? '"' : ')') && --depth == 0) {
                return at;
            }
        }
        return -1;
    }

    /** Like {@link #endOf}, but returns the length of the text if it never closes. */
    static int endOrLength(String text, int start) {
        int end = endOf(text, start);
        return end < 0 ? text.length() : end;
    }

    static boolean isPrintableAscii(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) < ' ' || text.charAt(at) > '~') {
                return false;
            }
        }
        return true;
    }

    /** Replaces each comment by a space. */
    static String withoutComments(String text) {
        if (text.indexOf('(') < 0) {
            return text;
        }
        var kept = new StringBuilder();
        int at = 0;
        while (at < text.length()) {
            char c = text.charAt(at);
            int end = c == '"' || c == '(' ? endOrLength(text, at) : at + 1;
            if (c == '(') {
                kept.append(' ');
            } else {
                kept.append(text, at, end);
            }
            at = end;
        }
        return kept.toString();
    }

    /** Splits at each separator that is outside quoted strings. */
    static List<String> split(String text, char separator) {
        var pieces = new ArrayList<String>();
        int start = 0;
        int at = 0;
        while (at < text.length()) {
            char c = text.charAt(at);
            if (c == separator) {
                pieces.add(text.substring(start, at));
                start = at + 1;
            }
            at = c == '"' ? endOrLength(text, at) : at + 1;
        }
        pieces.add(text.substring(start));
        return pieces;
    }

    /** Only a quote, a parenthesis or a backslash counts as escaped: Windows clients leave paths unescaped. */
    static String unescape(String text) {
        return text.indexOf('\\') < 0 ? text : QUOTED_PAIR.matcher(text).replaceAll("$1");
    }
}
