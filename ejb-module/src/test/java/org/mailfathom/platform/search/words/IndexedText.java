package org.mailfathom.platform.search.words;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/** The terms that the index holds for one text. */
record IndexedText(Set<String> words, Set<String> stems) {
    private static final WordSequences SEQUENCES = new WordSequences(new WordStemmer());

    static synchronized IndexedText of(String text) {
        SEQUENCES.clear();
        SEQUENCES.begin(true);
        SEQUENCES.add(text, 1, false);
        assertThat(SEQUENCES.end()).isEqualTo(WordTokenizer.of(text).size());
        return new IndexedText(termsBy(WordSequences::wordOf), termsBy(SEQUENCES::stemOf));
    }

    boolean hasAFormOf(String typed) {
        String word = Iterables.getOnlyElement(WordTokenizer.of(typed));
        return !Collections.disjoint(
                stems, new QueryWords(List.of(typed)).formsOf(word).stems());
    }

    /** Whether it has the query's number as one term, in some spelling. */
    boolean hasNumber(String typed) {
        return words.contains(typed)
                || JoinedNumber.inQuery(typed).stream()
                        .anyMatch(number -> !Collections.disjoint(words, number.terms()));
    }

    private static Set<String> termsBy(IntUnaryOperator termOf) {
        return Arrays.stream(SEQUENCES.tokens(), 0, SEQUENCES.length())
                .map(termOf)
                .filter(term -> term != WordSequences.NONE)
                .mapToObj(SEQUENCES.vocabulary::textOf)
                .collect(toSet());
    }
}
