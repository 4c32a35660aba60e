package org.mailfathom.platform.search.words;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * A query's word in any of its forms. Nothing says what language a query is in, so the word has stems in each that writes its
 * script. Only a text in that language holds such a stem, which keeps the others out of a search among English texts.
 *
 * @param spellings the folded word, and then its other spellings
 * @param stem its English stem, by which two forms of one word are told in a query
 * @param stems its stems in every language
 */
public record WordForms(List<String> spellings, String stem, List<String> stems) {
    static WordForms of(String word, Collection<String> otherSpellings, WordStemmer english) {
        List<String> spellings = ImmutableSet.<String>builder()
                .add(word)
                .addAll(otherSpellings)
                .build()
                .asList();
        SortedSet<String> stems = new TreeSet<>(Lists.transform(spellings, english::of));
        for (Language language : Language.in(Language.writing(word) & ~Language.ENGLISH.bit)) {
            LanguageStemmer.of(language).ofQuery(word).forEach(stem -> stems.add(language.tagged(stem)));
        }
        return new WordForms(spellings, english.of(word), List.copyOf(stems));
    }
}
