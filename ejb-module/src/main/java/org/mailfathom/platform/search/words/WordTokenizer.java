package org.mailfathom.platform.search.words;

import com.google.common.base.Ascii;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.lucene.analysis.icu.ICUFoldingFilter;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Texts;

/**
 * Walks the words of a text, for the index, for queries and for snippets alike. Case, accents and width are folded
 * away. In scripts that are written without spaces each character is a word, and a query is matched as a phrase of
 * them: that finds any stretch of such text, with no dictionary to guess wrong.
 */
public final class WordTokenizer {
    /** A longer run is a key or an encoded blob; its start is enough to find it by. */
    private static final int MAX_WORD_LENGTH = 64;

    private static final Set<Character.UnicodeScript> UNSPACED = EnumSet.of(
            Character.UnicodeScript.HAN,
            Character.UnicodeScript.HIRAGANA,
            Character.UnicodeScript.KATAKANA,
            Character.UnicodeScript.HANGUL,
            Character.UnicodeScript.THAI,
            Character.UnicodeScript.LAO,
            Character.UnicodeScript.KHMER,
            Character.UnicodeScript.MYANMAR,
            Character.UnicodeScript.YI);

    /** The value from 1 to 36 of each ASCII digit or letter, in either case, and 0 for the other characters. */
    private static final byte[] DIGITS = digits();

    private static final int RADIX = 37;

    /** So many digits of that radix fit into a long. */
    private static final int MAX_PACKED_LENGTH = 12;

    private final String text;
    private int start;
    private int end;
    private long packed;
    private boolean ascii;

    /** An ASCII word is folded only once it is asked for. */
    private @Nullable String folded;

    public WordTokenizer(String text) {
        this(text, 0);
    }

    WordTokenizer(String text, int from) {
        this.text = text;
        this.end = from;
    }

    public static List<String> of(String text) {
        List<String> found = new ArrayList<>();
        for (var words = new WordTokenizer(Normalizer.normalize(text, Normalizer.Form.NFC)); words.next(); ) {
            found.add(words.folded());
        }
        return found;
    }

    public boolean next() {
        int length = text.length();
        int at = end;
        while (at < length) {
            char character = text.charAt(at);
            if (character >= 0x80) {
                int first = text.codePointAt(at);
                boolean alone = standsAlone(first);
                start = at;
                end = at + Character.charCount(first);
                if ((alone || isLetterOrDigit(first)) && finishBeyondAscii(alone)) {
                    return true;
                }
                at = end;
            } else if (DIGITS[character] == 0) {
                at++;
            } else {
                start = at;
                long digits = 0;
                do {
                    digits = digits * RADIX + DIGITS[character];
                    character = ++at < length ? text.charAt(at) : ' ';
                } while (character < 0x80 && DIGITS[character] != 0);
                end = at;
                folded = null;
                ascii = true;
                packed = at - start <= MAX_PACKED_LENGTH ? digits : 0;
                return character < 0x80 || !continues(text.codePointAt(at), false) || finishBeyondAscii(false);
            }
        }
        end = at;
        return false;
    }

    /** Reads the rest of a word that is not all ASCII, and says whether anything is left of it once it is folded. */
    private boolean finishBeyondAscii(boolean alone) {
        while (end < text.length() && continues(text.codePointAt(end), alone)) {
            end += Character.charCount(text.codePointAt(end));
        }
        packed = 0;
        ascii = false;
        folded = fold(written());
        return !folded.isEmpty();
    }

    /** Arabic writers mix up the first two pairs of letters, and keyboards for Persian the other two. */
    static String fold(String word) {
        return ICUFoldingFilter.NORMALIZER
                .normalize(word)
                .replace('ة', 'ه')
                .replace('ى', 'ي')
                .replace('ی', 'ي')
                .replace('ک', 'ك');
    }

    public boolean isAscii() {
        return ascii;
    }

    /** The folded word as it is written on a keyboard that lacks its letters, such as mueller for Müller; or null if it has no such letter. */
    public @Nullable String transcribed() {
        if (ascii || folded().charAt(0) >= 0x80) {
            return null;
        }
        String word = composed();
        String transcribed = word.replace("ä", "ae")
                .replace("ö", "oe")
                .replace("ü", "ue")
                .replace("ø", "oe")
                .replace("å", "aa");
        return transcribed.equals(word) ? null : fold(transcribed);
    }

    /** The word in lower case, with its accents. */
    String composed() {
        return Normalizer.normalize(written(), Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    }

    /** A number that only this folded word has, by which it can be looked up with no string. It is 0 unless the word is short and ASCII. */
    public long packed() {
        return packed;
    }

    public String folded() {
        if (folded == null) {
            folded = written().toLowerCase(Locale.ROOT);
        }
        return folded;
    }

    /** Whether the folded word starts with one of these. It makes no string, since most words of a text do not. */
    public boolean startsWithOneOf(String[] beginnings) {
        char first = folded == null ? Ascii.toLowerCase(text.charAt(start)) : folded.charAt(0);
        for (String beginning : beginnings) {
            if (beginning.charAt(0) == first
                    && (folded == null
                            ? text.regionMatches(true, start, beginning, 0, beginning.length())
                            : folded.startsWith(beginning))) {
                return true;
            }
        }
        return false;
    }

    private String written() {
        return text.substring(start, Texts.boundary(text, Math.min(end, start + MAX_WORD_LENGTH)));
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    public static boolean standsAlone(int character) {
        return character >= 0x0E00
                && (Character.isExtendedPictographic(character)
                        || isKanaMark(character)
                        || (Character.isLetterOrDigit(character)
                                && UNSPACED.contains(Character.UnicodeScript.of(character))));
    }

    /** The marks for a long vowel, which Unicode gives to no one script. */
    private static boolean isKanaMark(int character) {
        return character == 'ー' || character == 'ｰ';
    }

    private static boolean continues(int character, boolean alone) {
        if (character < 0x80) {
            return !alone && DIGITS[character] != 0;
        }
        return switch (Character.getType(character)) {
            case Character.NON_SPACING_MARK,
                    Character.COMBINING_SPACING_MARK,
                    Character.ENCLOSING_MARK,
                    Character.FORMAT -> true;
            default -> !alone && isLetterOrDigit(character) && !standsAlone(character);
        };
    }

    static boolean isAsciiLetterOrDigit(char ascii) {
        return DIGITS[ascii] != 0;
    }

    /** Unicode counts one of the apostrophes as a letter. It parts words as the others do. */
    private static boolean isLetterOrDigit(int character) {
        return Character.isLetterOrDigit(character) && character != 'ʼ';
    }

    private static byte[] digits() {
        byte[] digits = new byte[0x80];
        for (int character = 0; character < digits.length; character++) {
            digits[character] = (byte) (Character.digit(character, RADIX - 1) + 1);
        }
        return digits;
    }
}
