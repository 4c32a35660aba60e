package org.mailfathom.platform.search.words;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A query's word in any of its forms. Nothing says what language a query is in, so the word has stems in each that writes its
 * script. Only a text in that language holds such a stem, which keeps the others out of a search among English texts.
 *
 *
 * @param stem its English stem, by which two forms of one word are told in a query
 * @param stems its stems in every language, and those of its other spellings
 */
public record WordForms(String stem, List<String> stems) {
    static WordForms of(String word, Collection<String> otherSpellings, WordStemmer english) {
        String own = english.of(word);
        Set<String> stems = new LinkedHashSet<>();
        stems.add(own);
        for (String spelling : otherSpellings) {
            stems.add(english.of(spelling));
        }
        for (Language language : Language.in(Language.writing(word) & ~Language.ENGLISH.bit)) {
            for (String stem : LanguageStemmer.of(language).ofQuery(word)) {
                stems.add(language.tagged(stem));
            }
        }
        return new WordForms(own, List.copyOf(stems));
    }
}
