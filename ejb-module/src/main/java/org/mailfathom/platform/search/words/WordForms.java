package org.mailfathom.platform.search.words;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/**
 * A query's word in any of its forms. Nothing says what language a query is in, so the word has stems in each that writes its
 * script. Only a text in that language holds such a stem, which keeps the others out of a search among English texts.
 *
 * @param stem its English stem, by which two forms of one word are told in a query
 * @param stems that, those of its other spellings, and its stems in the other languages
 */
public record WordForms(String stem, List<String> stems) {
    /** Begins each stem that is not English, and no word. */
    public static final String FOREIGN = "~";

    /** An agent's searches repeat most of their words. */
    private static final LoadingCache<String, List<String>> FOREIGN_STEMS = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(500)
            .expireAfterAccess(Duration.ofMinutes(1))
            .build(CacheLoader.from(WordForms::foreignStemsOf));

    static WordForms of(
            String word, Collection<String> otherSpellings, WordStemmer english, Predicate<String> mayOccur) {
        String own = english.of(word);
        ImmutableSet.Builder<String> stems = ImmutableSet.<String>builder().add(own);
        for (String spelling : otherSpellings) {
            stems.add(english.of(spelling));
        }
        for (String stem : FOREIGN_STEMS.getUnchecked(word)) {
            if (mayOccur.test(stem)) {
                stems.add(stem);
            }
        }
        return new WordForms(own, stems.build().asList());
    }

    private static List<String> foreignStemsOf(String word) {
        List<String> stems = new ArrayList<>();
        for (Language language : Language.in(Language.writing(word) & ~Language.ENGLISH.bit)) {
            for (String stem : LanguageStemmer.of(language).ofQuery(word)) {
                stems.add(language.tagged(stem));
            }
        }
        return stems;
    }
}
