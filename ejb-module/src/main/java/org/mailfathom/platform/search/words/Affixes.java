package org.mailfathom.platform.search.words;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The prefixes and suffixes that Hebrew, Arabic and Turkish join to a word. Only a dictionary could tell one from the word's own first
 * or last letter, so a text's word is indexed under each reading. A query takes only the likelier readings.
 */
final class Affixes {
    /** Its letters are written here as they are within a word, and never in their final form. */
    static final Affixes HEBREW = new Affixes(
            "ה",
            joined("|ו", "|ש|כש", "|ה|ב|ל|כ|מ|מה"),
            joined("ימ|ות|ה|ת"),
            joined("|ת|ות", "י|כ|ו|נו|כמ|כנ|המ|יכ|יו|יה|ינו|יכמ|יהמ"));

    /** Lucene's stemmer takes the endings for number and gender from each reading. */
    static final Affixes ARABIC =
            new Affixes("ال", joined("|و|ف", "|ال|بال|كال|لل|ب|ل"), joined("ا"), joined("|ت", "ي|ك|ه|ها|نا|كم|هم"));

    /** Those of nouns, folded: for number, owner and case. Snowball's stemmer needs the accents, and gives a noun several stems. */
    static final Affixes TURKISH = new Affixes(
            "",
            joined(""),
            joined("lar|ler"),
            joined(
                    "|lar|ler",
                    "|m|im|um|miz|muz|imiz|umuz|n|in|un|niz|nuz|iniz|unuz|i|u|si|su",
                    "|i|u|yi|yu|a|e|ya|ye|in|un|nin|nun|la|le|yla|yle|da|de|ta|te|dan|den|tan|ten|daki|deki|taki|teki"
                            + "|ni|nu|na|ne|nda|nde|ndan|nden|ndaki|ndeki",
                    "|dir|dur|tir|tur"));

    private static final int MIN_LENGTH = 3;

    /** So short a reading is found only by a query that is as short: ev finds evlerimiz. */
    private static final int MIN_LENGTH_IN_TEXT = 2;

    /** What remains of a query's word after a doubtful cut must be this long, or it would be another word too often. */
    private static final int MIN_DOUBTFUL_LENGTH = 4;

    private final String article;
    private final Set<String> prefixes;

    /** For number and gender. To take one off is seldom wrong. */
    private final Set<String> endings;

    private final Set<String> otherSuffixes;

    private Affixes(String article, Set<String> prefixes, Set<String> endings, Set<String> otherSuffixes) {
        this.article = article;
        this.prefixes = prefixes;
        this.endings = endings;
        this.otherSuffixes = otherSuffixes;
    }

    List<String> readingsOfText(String word) {
        return readings(word, MIN_LENGTH_IN_TEXT, MIN_LENGTH_IN_TEXT);
    }

    List<String> readingsOfQuery(String word) {
        return readings(word, MIN_LENGTH, MIN_DOUBTFUL_LENGTH);
    }

    /** Hebrew writes five letters otherwise at the end of a word. */
    static String withoutFinalForms(String word) {
        return word.replace('ך', 'כ')
                .replace('ם', 'מ')
                .replace('ן', 'נ')
                .replace('ף', 'פ')
                .replace('ץ', 'צ');
    }

    private List<String> readings(String written, int minIfLikely, int minIfDoubtful) {
        String word = withoutFinalForms(written);
        List<String> readings = new ArrayList<>();
        for (String prefix : prefixes) {
            int min = prefix.isEmpty() ? 1 : prefix.endsWith(article) ? minIfLikely : minIfDoubtful;
            if (word.startsWith(prefix) && word.length() - prefix.length() >= min) {
                String rest = word.substring(prefix.length());
                readings.add(rest);
                addWithout(endings, rest, prefix.isEmpty() ? minIfLikely : minIfDoubtful, readings);
                addWithout(otherSuffixes, rest, minIfDoubtful, readings);
            }
        }
        return readings;
    }

    private static void addWithout(Set<String> suffixes, String word, int minLength, List<String> readings) {
        for (int length = minLength; length < word.length(); length++) {
            if (suffixes.contains(word.substring(length))) {
                readings.add(word.substring(0, length));
            }
        }
    }

    /** Every way to take one choice of each slot, in order. */
    private static Set<String> joined(String... slots) {
        return Lists.cartesianProduct(
                        Stream.of(slots).map(Splitter.on('|')::splitToList).toList())
                .stream()
                .map(choices -> String.join("", choices))
                .collect(toImmutableSet());
    }
}
