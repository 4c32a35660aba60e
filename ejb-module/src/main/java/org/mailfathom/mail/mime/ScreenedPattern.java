package org.mailfathom.mail.mime;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A regular expression that is tried on many texts and matches few. It remembers with which two ASCII characters no match
 * can begin, by asking the expression itself, and is then not run there. It must not require anything before its match.
 */
final class ScreenedPattern {
    private static final byte UNKNOWN = 0;
    private static final byte POSSIBLE = 1;
    private static final byte IMPOSSIBLE = 2;

    private final Pattern pattern;

    /** Threads may fill it at the same time, since they all write the same. */
    private final byte[] beginnings = new byte[0x80 * 0x80];

    ScreenedPattern(Pattern pattern) {
        this.pattern = pattern;
    }

    boolean matches(String text) {
        return mayBeginAt(text, 0) && pattern.matcher(text).matches();
    }

    boolean matchesStartOf(String text) {
        return mayBeginAt(text, 0) && pattern.matcher(text).lookingAt();
    }

    boolean isFoundIn(String text) {
        Matcher matcher = pattern.matcher(text).useTransparentBounds(true).useAnchoringBounds(false);
        for (int at = 0; at <= text.length(); at++) {
            if (mayBeginAt(text, at) && matcher.region(at, text.length()).lookingAt()) {
                return true;
            }
        }
        return false;
    }

    @SuppressWarnings("JdkObsolete") // only hitEnd says whether more text could still match
    private boolean mayBeginAt(String text, int at) {
        if (at + 2 > text.length() || (text.charAt(at) | text.charAt(at + 1)) >= 0x80) {
            return true;
        }
        int slot = text.charAt(at) * 0x80 + text.charAt(at + 1);
        if (beginnings[slot] == UNKNOWN) {
            Matcher probe = pattern.matcher(text.substring(at, at + 2));
            beginnings[slot] = probe.lookingAt() || probe.hitEnd() ? POSSIBLE : IMPOSSIBLE;
        }
        return beginnings[slot] != IMPOSSIBLE;
    }
}
