package org.mailfathom.platform.search.words;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableSet;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The ways in which a text may spell a typed phrase, and still be an exact match. */
public final class PhraseSpellings {
    private static final int MAX_SPELLINGS = 10;
    private static final CharMatcher ASCII_LETTER =
            CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('A', 'Z'));

    private PhraseSpellings() {}

    /**
     * Each spelling is one or two phrases of folded words, all of which must occur. A number's groups take any number of
     * positions, so the phrase up to the number and the phrase from it on are looked for apart.
     */
    public static List<Set<List<String>>> of(String typed) {
        if (ASCII_LETTER.matchesAllOf(typed)) {
            return List.of(Set.of(WordTokenizer.of(typed)));
        }
        Set<Set<List<String>>> spellings = new LinkedHashSet<>();
        spellings.add(Set.of(WordTokenizer.of(typed)));
        spellings.add(Set.of(transcribed(typed)));
        for (JoinedNumber number : JoinedNumber.inQuery(typed)) {
            List<String> before = WordTokenizer.of(typed.substring(0, number.start()));
            List<String> after = WordTokenizer.of(typed.substring(number.end()));
            for (String term : number.terms()) {
                List<String> upTo =
                        Stream.concat(before.stream(), Stream.of(term)).toList();
                List<String> from =
                        Stream.concat(Stream.of(term), after.stream()).toList();
                spellings.add(
                        before.isEmpty() ? Set.of(from) : after.isEmpty() ? Set.of(upTo) : ImmutableSet.of(upTo, from));
            }
        }
        return spellings.stream().limit(MAX_SPELLINGS).toList();
    }

    /** Its folded words, with ue for ü and so on. */
    public static List<String> transcribed(String typed) {
        List<String> words = new ArrayList<>();
        for (var word = new WordTokenizer(Normalizer.normalize(typed, Normalizer.Form.NFC)); word.next(); ) {
            words.add(requireNonNullElse(word.transcribed(), word.folded()));
        }
        return words;
    }
}
