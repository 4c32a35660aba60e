package org.mailfathom.platform.search.words;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class WordStemmerTest {
    private final WordStemmer remembering = WordStemmer.forIndexing();

    @Property(tries = 2_000, seed = "41")
    void aRememberedStemIsTheStemmersOwn(
            @ForAll
                    @net.jqwik.api.constraints.CharRange(from = 'a', to = 'z')
                    @net.jqwik.api.constraints.Chars({'é', '7'})
                    @net.jqwik.api.constraints.StringLength(min = 1, max = 12)
                    String start,
            @ForAll @net.jqwik.api.constraints.IntRange(max = 4) int ending) {
        String word = start + List.of("", "s", "ing", "ies", "ational").get(ending);
        String stem = new WordStemmer().of(word);

        assertThat(List.of(remembering.of(word), remembering.of(word))).containsOnly(stem);
    }
}
