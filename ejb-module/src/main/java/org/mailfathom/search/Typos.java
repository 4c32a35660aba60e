package org.mailfathom.search;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.lucene.search.Query;

/** Finds what a word that matches next to nothing was meant to be, among the words of the mail in scope. */
record Typos(IndexView view, Query scope) {
    private static final int MOST_WORDS = 6;
    private static final int SHORTEST = 4;
    private static final int FOR_TWO_EDITS = 8;

    /** Somebody else may have made the same slip. */
    private static final int NEXT_TO_NOTHING = 2;

    private static final int MUCH_MORE = 30;

    /** How many emails in scope have it in some form, up to that many. */
    int countOf(String word, int most) throws IOException {
        return view.count(IndexQuery.withStem(new Stems().of(word)), scope, most);
    }

    /** By the word as it was typed. A number is never corrected. */
    Map<String, String> correctionsOf(List<String> words) throws IOException {
        Map<String, String> corrections = new LinkedHashMap<>();
        int tried = 0;
        for (String word : words) {
            int count = word.length() >= SHORTEST && word.chars().allMatch(Character::isLetter)
                    ? countOf(word, NEXT_TO_NOTHING + 1)
                    : Integer.MAX_VALUE;
            if (count <= NEXT_TO_NOTHING && tried++ < MOST_WORDS) {
                nearest(word, count == 0 && word.length() >= FOR_TWO_EDITS ? 2 : 1, count == 0 ? 1 : MUCH_MORE)
                        .ifPresent(meant -> corrections.put(word, meant));
            }
        }
        return corrections;
    }

    /** The fewest edits first, and then the commonest. The first letter is seldom the wrong one. */
    private Optional<String> nearest(String word, int edits, int leastCount) throws IOException {
        List<IndexView.Neighbour> candidates = new ArrayList<>();
        for (String field : List.of(EmailDocument.TEXT, EmailDocument.FILE_TEXT)) {
            candidates.addAll(view.neighboursOf(field, word, edits, scope));
        }
        candidates.removeIf(other -> other.word().equals(word)
                || other.emails() < leastCount
                || other.word().length() < SHORTEST
                || Stems.isTooCommon(other.word()));
        return candidates.stream()
                .min(Comparator.comparingInt(IndexView.Neighbour::edits)
                        .thenComparing(IndexView.Neighbour::emails, Comparator.reverseOrder())
                        .thenComparing(IndexView.Neighbour::word))
                .map(IndexView.Neighbour::word);
    }
}
