package org.mailfathom.platform.search.words;

import com.google.common.collect.ImmutableMap;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** What one word says of its language. */
final class LanguageHints {
    /** Letters and endings that English has almost only in words from German. */
    private static final Pattern GERMAN =
            Pattern.compile("...ung(en)?$|...ungs..|[hk]eit|sch[lmnrw]|schaft|[eiu]cht|..zw");

    private static final int MIN_GERMAN_LENGTH = 8;

    private static final Map<String, Integer> FUNCTION_WORDS = functionWords();

    private LanguageHints() {}

    /** The languages in which a folded word is an article, a pronoun or the like. */
    static int ofFunctionWord(String word) {
        return FUNCTION_WORDS.getOrDefault(word, 0);
    }

    /** The languages that have all the letters beyond ASCII of the word that the tokenizer is at. */
    static int ofLetters(WordTokenizer word) {
        int languages = 0;
        String composed = word.isAscii() ? "" : word.composed();
        for (int at = 0; at < composed.length(); at++) {
            int those = composed.charAt(at) < 0x80 ? 0 : Language.withLetter(composed.charAt(at));
            languages = (languages & those) != 0 ? languages & those : languages | those;
        }
        return languages;
    }

    /** The language that a folded word is in, whatever stands around it: by its script, or by its German look. It is 0 for most English words. */
    static int ofSpelling(String word) {
        int usual = Integer.lowestOneBit(Language.writing(word));
        if (usual != Language.ENGLISH.bit) {
            return usual;
        }
        // Few English words have any of these, which spares the others the pattern.
        boolean mayBeGerman = word.length() >= MIN_GERMAN_LENGTH
                && (word.contains("ch") || word.contains("ung") || word.contains("eit") || word.contains("zw"));
        return mayBeGerman && GERMAN.matcher(word).find() ? Language.GERMAN.bit : 0;
    }

    private static Map<String, Integer> functionWords() {
        Map<String, Integer> languages = new HashMap<>();
        for (Language language : Language.values()) {
            for (String word : language.functionWords()) {
                languages.merge(word, language.bit, (some, more) -> some | more);
            }
        }
        return ImmutableMap.copyOf(languages);
    }
}
