package org.mailfathom.platform.search;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.lucene.search.Query;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.SearchIndexReader;
import org.mailfathom.platform.search.words.QueryWords;

/** Corrects a word that almost no document has, to a similar word of the documents in scope. */
record TypoCorrector(SearchIndexReader view, Query scope, QueryWords queryWords) {
    private static final int MAX_WORDS = 6;
    private static final int MIN_LENGTH = 4;
    private static final int MIN_LENGTH_FOR_TWO_EDITS = 8;

    /** A typo may match a few documents, whose writers made the same mistake. */
    private static final int MAX_MATCHES_OF_A_TYPO = 2;

    private static final int MIN_MATCHES_OF_A_CORRECTION = 30;

    /** How many documents in scope have it in some form, up to that many. */
    int countOf(String word, int limit) throws IOException {
        return view.countWith(queryWords.formsOf(word), scope, limit);
    }

    /** By the word as it was typed. A number is never corrected. */
    Map<String, String> correctionsOf(List<String> words) throws IOException {
        Map<String, String> corrections = new LinkedHashMap<>();
        int tried = 0;
        for (String word : words) {
            int count = word.length() >= MIN_LENGTH && word.chars().allMatch(Character::isLetter)
                    ? countOf(word, MAX_MATCHES_OF_A_TYPO + 1)
                    : Integer.MAX_VALUE;
            if (count <= MAX_MATCHES_OF_A_TYPO && tried++ < MAX_WORDS) {
                nearest(
                                word,
                                count == 0 && word.length() >= MIN_LENGTH_FOR_TWO_EDITS ? 2 : 1,
                                count == 0 ? 1 : MIN_MATCHES_OF_A_CORRECTION)
                        .ifPresent(meant -> corrections.put(word, meant));
            }
        }
        return corrections;
    }

    /** The fewest edits first, and then the commonest. The first letter is seldom the wrong one. */
    private Optional<String> nearest(String word, int edits, int minCount) throws IOException {
        List<SearchIndexReader.SimilarWord> candidates = new ArrayList<>();
        for (String field : List.of(IndexFields.TEXT, IndexFields.FILE_TEXT)) {
            candidates.addAll(view.wordsSimilarTo(field, word, edits, scope));
        }
        candidates.removeIf(other -> other.word().equals(word)
                || other.documents() < minCount
                || other.word().length() < MIN_LENGTH
                || queryWords.isStopWord(other.word()));
        return candidates.stream()
                .min(Comparator.comparingInt(SearchIndexReader.SimilarWord::edits)
                        .thenComparing(SearchIndexReader.SimilarWord::documents, Comparator.reverseOrder())
                        .thenComparing(SearchIndexReader.SimilarWord::word))
                .map(SearchIndexReader.SimilarWord::word);
    }
}
