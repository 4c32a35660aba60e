package org.mailfathom.platform.search.words;

import static java.lang.Character.UnicodeScript.CYRILLIC;
import static java.lang.Character.UnicodeScript.DEVANAGARI;
import static java.lang.Character.UnicodeScript.LATIN;
import static java.util.stream.Collectors.toUnmodifiableSet;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.lang.Character.UnicodeScript;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.lucene.analysis.snowball.SnowballFilter;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.ClasspathText;

/** A language whose words are found in their other forms. A set of them is an int, with the {@link #bit} of each. */
enum Language {
    // The first language of each script is the one that its words are taken to be in, and likewise for each letter.
    ENGLISH("en", LATIN, "snowball/english_stop.txt", ""),
    GERMAN("de", LATIN, "snowball/german_stop.txt", "äöüß"),
    FRENCH("fr", LATIN, "snowball/french_stop.txt", "àâçèéêëîïôùûœ"),
    SPANISH("es", LATIN, "snowball/spanish_stop.txt", "áéíñóú"),
    PORTUGUESE("pt", LATIN, "snowball/portuguese_stop.txt", "àáâãçéêíóôõú"),
    ITALIAN("it", LATIN, "snowball/italian_stop.txt", "àèéìòù"),
    DUTCH("nl", LATIN, "snowball/dutch_stop.txt", "ëï"),
    SWEDISH("sv", LATIN, "snowball/swedish_stop.txt", "äåö"),
    DANISH("da", LATIN, "snowball/danish_stop.txt", "åæø"),
    NORWEGIAN("no", LATIN, "snowball/norwegian_stop.txt", "åæø"),
    FINNISH("fi", LATIN, "snowball/finnish_stop.txt", "äö"),
    // The last of these is the dot that İ keeps in lower case.
    TURKISH("tr", LATIN, "tr/stopwords.txt", "âçöüğış\u0307"),
    HUNGARIAN("hu", LATIN, "snowball/hungarian_stop.txt", "áéíóöúüőű"),
    CZECH("cs", LATIN, "cz/stopwords.txt", "áéíóúýčďěňřšťůž"),
    ROMANIAN("ro", LATIN, "ro/stopwords.txt", "âîăşţșț"),
    RUSSIAN("ru", CYRILLIC, "snowball/russian_stop.txt", ""),
    BULGARIAN("bg", CYRILLIC, "bg/stopwords.txt", ""),
    ARABIC("ar", UnicodeScript.ARABIC, "ar/stopwords.txt", ""),
    PERSIAN("fa", UnicodeScript.ARABIC, "fa/stopwords.txt", "پچژگ"),
    HEBREW("he", UnicodeScript.HEBREW, null, ""),
    GREEK("el", UnicodeScript.GREEK, "el/stopwords.txt", ""),
    HINDI("hi", DEVANAGARI, "hi/stopwords.txt", "");

    private static final int CODE_LENGTH = 2;

    private static final ImmutableList<Language> ALL = ImmutableList.copyOf(values());
    static final ImmutableMap<String, Language> BY_CODE = Maps.uniqueIndex(ALL, language -> language.code);
    static final int IN_LATIN = inScript(LATIN);
    private static final CharMatcher COMMENT = CharMatcher.anyOf("|#");

    final String code;
    private final UnicodeScript script;
    private final @Nullable String stopList;
    private final String letters;

    @SuppressWarnings("EnumOrdinal")
    final int bit = 1 << ordinal();

    Language(String code, UnicodeScript script, @Nullable String stopList, String letters) {
        this.code = code;
        this.script = script;
        this.stopList = stopList;
        this.letters = letters;
    }

    static List<Language> in(int set) {
        List<Language> languages = new ArrayList<>(Integer.bitCount(set));
        for (int rest = set; rest != 0; rest &= rest - 1) {
            languages.add(firstIn(rest));
        }
        return languages;
    }

    static Language firstIn(int set) {
        return ALL.get(Integer.numberOfTrailingZeros(set));
    }

    /** The languages of a word's script. A word with a digit is in none. */
    static int writing(String word) {
        if (hasDigit(word)) {
            return 0;
        }
        return word.charAt(0) < 0x80 ? IN_LATIN : inScript(UnicodeScript.of(word.codePointAt(0)));
    }

    static boolean hasDigit(String word) {
        for (int at = 0; at < word.length(); at++) {
            if (Character.isDigit(word.charAt(at))) {
                return true;
            }
        }
        return false;
    }

    private static int inScript(UnicodeScript script) {
        return those(language -> language.script == script);
    }

    /** The languages that have a letter beyond ASCII, where it tells them from others of their script. */
    static int withLetter(char letter) {
        return those(language -> language.letters.indexOf(letter) >= 0);
    }

    private static int those(Predicate<Language> test) {
        int set = 0;
        for (Language language : ALL) {
            set |= test.test(language) ? language.bit : 0;
        }
        return set;
    }

    /** Reads Lucene's list of its articles, pronouns and the like, with each word as {@link WordTokenizer} parts and folds it. */
    Set<String> functionWords() {
        return stopList == null
                ? Set.of()
                : ClasspathText.of(SnowballFilter.class, "/org/apache/lucene/analysis/" + stopList)
                        .lines()
                        .map(line -> COMMENT.matchesAnyOf(line) ? line.substring(0, COMMENT.indexIn(line)) : line)
                        .flatMap(line -> WordTokenizer.of(line).stream())
                        .collect(toUnmodifiableSet());
    }

    /** A stem as the index holds it. The tag keeps the languages apart. */
    String tagged(String stem) {
        return WordForms.FOREIGN + stem + code;
    }

    String untagged(String tagged) {
        return tagged.substring(WordForms.FOREIGN.length(), tagged.length() - CODE_LENGTH);
    }

    /** The language of a tagged stem, or null for an English one. */
    static @Nullable Language ofTag(String stem) {
        return stem.startsWith(WordForms.FOREIGN) ? BY_CODE.get(stem.substring(stem.length() - CODE_LENGTH)) : null;
    }

    /** Whether a word's stem may stand in the middle of it, after a prefix or another word. */
    boolean hasInnerStems() {
        return this == GERMAN || this == HEBREW || this == ARABIC;
    }
}
