package org.mailfathom.platform.core;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UProperty;
import java.lang.Character.UnicodeScript;
import java.util.List;
import java.util.Set;

/** Removes the characters that a model reads and a person does not see, and turns every line end into LF. */
public final class InvisibleCharacters {
    private static final int ZWNJ = 0x200C;
    private static final int ZWJ = 0x200D;
    private static final int BLACK_FLAG = 0x1F3F4;
    private static final int FIRST_TAG = 0xE0000;
    private static final int CANCEL_TAG = 0xE007F;

    /** Enough zero-width characters in a row to spell a byte. Fewer are typography. */
    private static final int MIN_SUSPECT_RUN = 8;

    /** UAX #15 §13. Normalizing a longer run of marks takes quadratic time. */
    private static final int MAX_MARKS_IN_A_ROW = 30;

    /** The only tag sequences that are drawn (UTS #51). Any other shows a black flag and hides its letters. */
    private static final List<String> FLAG_TAGS = List.of(tags("gbeng"), tags("gbsct"), tags("gbwls"));

    /** Scripts in which a joiner changes nothing that a reader sees. */
    private static final Set<UnicodeScript> NOT_JOINING = Set.of(
            UnicodeScript.COMMON,
            UnicodeScript.UNKNOWN,
            UnicodeScript.LATIN,
            UnicodeScript.GREEK,
            UnicodeScript.CYRILLIC,
            UnicodeScript.HAN,
            UnicodeScript.HIRAGANA,
            UnicodeScript.KATAKANA,
            UnicodeScript.HANGUL);

    private InvisibleCharacters() {}

    public static VisibleText remove(String withAnyLineEnds) {
        String text = Texts.replaceCrLf(withAnyLineEnds, "\n");
        if (endOfPlain(text, 0) == text.length()) {
            return new VisibleText(text, false);
        }
        var kept = new StringBuilder(text.length());
        boolean hidden = false;
        int previous = ' ';
        int base = ' ';
        int removed = 0;
        int marks = 0;
        int at = 0;
        while (at < text.length()) {
            int end = endOfPlain(text, at);
            if (end > at) {
                kept.append(text, at, end);
                previous = text.charAt(end - 1);
                base = previous;
                removed = 0;
                marks = 0;
                at = end;
                continue;
            }
            int c = text.codePointAt(at);
            at += Character.charCount(c);
            int next = at < text.length() ? text.codePointAt(at) : ' ';

            if (c == '\r' || c == '\f' || c == 0x0B || c == 0x85 || c == 0x2028 || c == 0x2029) {
                c = '\n';
            }
            boolean keep;
            if (c < 0xA0) {
                keep = c == '\n' || c == '\t' || !Character.isISOControl(c);
                marks = keep ? 0 : marks;
            } else if (c == ZWJ || c == ZWNJ) {
                keep = previous != ZWJ && previous != ZWNJ && joins(base, c, next);
            } else if (isSelector(c)) {
                keep = previous == base && selects(base, c) && !isSelector(next);
                // One selector too many is a common slip of emoji keyboards; other runs encode bytes.
                hidden |= isSelector(next) && (c != 0xFE0F || next != 0xFE0F);
            } else if (isInvisible(c)) {
                keep = false;
                hidden |= (c >= FIRST_TAG && c <= CANCEL_TAG) || c == 0x202D || c == 0x202E;
            } else {
                marks = isMark(c) ? marks + 1 : 0;
                keep = marks <= MAX_MARKS_IN_A_ROW;
            }
            if (!keep) {
                hidden |= c >= 0xA0 && ++removed >= MIN_SUSPECT_RUN;
                continue;
            }
            kept.appendCodePoint(c);
            removed = 0;
            previous = c;
            if (c != ZWJ && c != ZWNJ && !isSelector(c)) {
                base = c;
            }
            if (c == BLACK_FLAG) {
                String flag = flagAt(text, at);
                kept.append(flag);
                at += flag.length();
            }
        }
        return new VisibleText(kept.toString(), hidden);
    }

    /** The end of the run of Latin characters that stay as they are, whatever stands around them. */
    private static int endOfPlain(String text, int from) {
        for (int at = from; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c < ' ' ? c != '\n' && c != '\t' : c > '~' && (c < 0xA0 || c == 0xAD || c >= 0x300)) {
                return at;
            }
        }
        return text.length();
    }

    private static boolean isInvisible(int c) {
        if (c < 0x300) {
            return c == 0xAD;
        }
        return Character.getType(c) == Character.SURROGATE
                || (c >= 0xFFF9 && c <= 0xFFFC) // annotation anchors, and the placeholder of Apple Mail's pictures
                || UCharacter.hasBinaryProperty(c, UProperty.DEFAULT_IGNORABLE_CODE_POINT)
                || UCharacter.hasBinaryProperty(c, UProperty.NONCHARACTER_CODE_POINT);
    }

    private static boolean isMark(int c) {
        int type = Character.getType(c);
        return type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
    }

    private static boolean isSelector(int c) {
        return (c >= 0xFE00 && c <= 0xFE0F) || (c >= 0xE0100 && c <= 0xE01EF) || (c >= 0x180B && c <= 0x180D);
    }

    private static boolean selects(int base, int selector) {
        if (selector == 0xFE0E || selector == 0xFE0F) {
            return Character.isEmoji(base);
        }
        return selector < 0xFE00 ? UnicodeScript.of(base) == UnicodeScript.MONGOLIAN : Character.isIdeographic(base);
    }

    private static boolean joins(int base, int joiner, int next) {
        if (Character.isExtendedPictographic(base) || Character.isEmojiModifier(base)) {
            return joiner == ZWJ && Character.isExtendedPictographic(next);
        }
        UnicodeScript script = UnicodeScript.of(base);
        // An Arabic vowel mark has no script of its own.
        return !NOT_JOINING.contains(script == UnicodeScript.INHERITED ? UnicodeScript.of(next) : script);
    }

    private static String flagAt(String text, int at) {
        return FLAG_TAGS.stream()
                .filter(tags -> text.startsWith(tags, at))
                .findAny()
                .orElse("");
    }

    private static String tags(String region) {
        var tags = new StringBuilder();
        region.chars().forEach(letter -> tags.appendCodePoint(FIRST_TAG + letter));
        return tags.appendCodePoint(CANCEL_TAG).toString();
    }
}
