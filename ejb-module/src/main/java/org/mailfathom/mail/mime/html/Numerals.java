package org.mailfathom.mail.mime.html;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.ibm.icu.text.NumberFormat;
import com.ibm.icu.util.ULocale;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Writes the number of a list's item in a counter style of CSS. A style that is not known is decimal. */
final class Numerals {
    private static final String LATIN = "abcdefghijklmnopqrstuvwxyz";
    private static final int MAX_SPELLED = 3_999;
    private static final int[] ROMAN_VALUES = {1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1};
    private static final List<String> ROMAN =
            List.of("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i");

    /** ICU's numbering systems. ICU takes long to load, so it writes only what is not Latin. */
    private static final Map<String, String> SYSTEMS =
            Splitter.on(' ').withKeyValueSeparator('=').split("""
            arabic-indic=arab armenian=armn bengali=beng cjk-decimal=hanidec cjk-ideographic=hant devanagari=deva \
            georgian=geor hebrew=hebr japanese-informal=jpan lower-armenian=armnlow persian=arabext \
            simp-chinese-informal=hans tamil=tamldec thai=thai trad-chinese-informal=hant upper-armenian=armn""");

    private static final Map<String, NumberFormat> FORMATS = new ConcurrentHashMap<>();

    private Numerals() {}

    static String of(long number, String style) {
        if (number < 1 || number > MAX_SPELLED) {
            return Long.toString(number);
        }
        return switch (style) {
            case "decimal-leading-zero" -> (number < 10 ? "0" : "") + number;
            case "lower-alpha", "lower-latin" -> letters((int) number, LATIN);
            case "upper-alpha", "upper-latin" -> Ascii.toUpperCase(letters((int) number, LATIN));
            case "lower-greek" -> letters((int) number, "αβγδεζηθικλμνξοπρστυφχψω");
            case "hiragana" -> letters((int) number, "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわゐゑをん");
            case "katakana" -> letters((int) number, "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヰヱヲン");
            case "lower-roman" -> roman((int) number);
            case "upper-roman" -> Ascii.toUpperCase(roman((int) number));
            default -> {
                String system = SYSTEMS.get(style);
                yield system == null ? Long.toString(number) : inSystem(number, system);
            }
        };
    }

    private static String letters(int number, String alphabet) {
        String last = String.valueOf(alphabet.charAt((number - 1) % alphabet.length()));
        return number <= alphabet.length() ? last : letters((number - 1) / alphabet.length(), alphabet) + last;
    }

    private static String roman(int number) {
        var roman = new StringBuilder();
        int rest = number;
        for (int i = 0; i < ROMAN_VALUES.length; i++) {
            roman.repeat(ROMAN.get(i), rest / ROMAN_VALUES[i]);
            rest %= ROMAN_VALUES[i];
        }
        return roman.toString();
    }

    private static String inSystem(long number, String system) {
        NumberFormat format = FORMATS.computeIfAbsent(
                system, name -> NumberFormat.getIntegerInstance(new ULocale("en@numbers=" + name)));
        synchronized (format) {
            // Lists have no separators of thousands, and none of the marks that set Hebrew numbers off from words.
            return CharMatcher.anyOf(",\u066C\u05F3\u05F4").removeFrom(format.format(number));
        }
    }
}
