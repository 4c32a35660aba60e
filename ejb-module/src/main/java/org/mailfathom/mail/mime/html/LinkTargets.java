package org.mailfathom.mail.mime.html;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.Locale;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Decides which targets of links are worth writing after their labels. */
final class LinkTargets {
    static final int MAX_LENGTH = 2_000;

    private static final List<String> FOLLOWABLE =
            List.of("http:", "https:", "ftp:", "ftps:", "mailto:", "tel:", "sms:", "webcal:", "www.");
    private static final CharMatcher PRINTABLE = CharMatcher.inRange('!', '~');
    private static final CharMatcher LETTERS = CharMatcher.inRange('a', 'z');
    private static final CharMatcher LABEL_EDGES = CharMatcher.anyOf(" <>[]|/.-");

    private LinkTargets() {}

    /** The URL as it is written in the text, or empty if a reader could not follow it. */
    static String urlOf(String href) {
        if (href.length() > MAX_LENGTH) {
            return "";
        }
        String url = PRINTABLE.matchesAllOf(href)
                ? href
                : UntrustedTextCleaner.line(href.replace("\n", "").replace("\r", ""))
                        .replace(" ", "%20");
        for (String start : FOLLOWABLE) {
            if (url.regionMatches(true, 0, start, 0, start.length())) {
                return url;
            }
        }
        return "";
    }

    /** Whether the label's last line says the URL already. */
    static boolean isSpelledOut(String url, String label) {
        String lines = label.strip();
        String written = comparable(lines.substring(lines.lastIndexOf('\n') + 1));
        return written.indexOf(' ') < 0 && written.equals(comparable(url));
    }

    /** A label or URL without what people leave out when they write one. */
    private static String comparable(String text) {
        String rest = LABEL_EDGES.trimFrom(text.toLowerCase(Locale.ROOT));
        int scheme = LETTERS.negate().indexIn(rest);
        if (scheme > 0 && rest.charAt(scheme) == ':') {
            rest = LABEL_EDGES.trimLeadingFrom(rest.substring(scheme + 1));
        }
        return rest.startsWith("www.") ? rest.substring("www.".length()) : rest;
    }
}
