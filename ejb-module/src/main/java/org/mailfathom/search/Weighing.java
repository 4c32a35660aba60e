package org.mailfathom.search;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;

/** What each of a wish's words counts in BM25. Each arrival changes its statistics, so a search's later pages bring those of its first. */
final class Weighing {
    static final float SATURATION = 1.2f * WeightedWords.USUAL;
    static final float BY_LENGTH = 0.75f;

    // What each counts, where a word's stem in the mail counts 1.
    static final float IN_A_FILE = 0.6f;
    private static final float FRAMING_WORD = 0.2f;
    private static final float CORRECTED_WORD = 0.7f;

    // What each adds to that.
    static final float LESSER_OF_TWO = 0.1f;
    private static final float SAME_FORM = 0.15f;
    private static final float WHOLE_COMPOUND = 0.3f;

    private static final int MOST_STEMS = 100;

    /** The number of emails in scope, the usual lengths of their text and of their files, and how many hold each stem of the query. */
    record Statistics(int emails, int length, int fileLength, List<Integer> holders) {}

    /** An email's score is the sum of these. */
    sealed interface Part {}

    /** The better of its scores in the mail and in its files, and a little of the other. */
    record Stem(String stem, float weight) implements Part {}

    /** For the word in the very form that was typed. */
    record SameForm(String word, float bonus) implements Part {}

    /** Where the words stand in a row, these stems count. */
    record Phrase(List<String> words, List<String> stems, float weight) implements Part {}

    private final Stems stems = new Stems();
    private final Wish wish;
    private final Collection<String> corrections;
    private final List<String> sought;
    private final Statistics statistics;

    Weighing(IndexView view, Query scope, Wish wish, Collection<String> corrections, @Nullable Statistics earlier)
            throws IOException {
        this.wish = wish;
        this.corrections = corrections;
        this.sought = Streams.stream(
                        Iterables.concat(corrections, Iterables.concat(wish.bare()), Iterables.concat(wish.demanded())))
                .map(stems::of)
                .distinct()
                .limit(MOST_STEMS)
                .toList();
        this.statistics = earlier != null ? earlier : view.statisticsOf(sought, scope);
    }

    Statistics statistics() {
        return statistics;
    }

    List<Part> parts() {
        List<Part> parts = new ArrayList<>();
        Set<String> counted = new HashSet<>();
        for (String word : Iterables.concat(wish.singleWords(), Iterables.concat(wish.demanded()))) {
            String stem = stems.of(word);
            if (counted.size() < MOST_STEMS && counted.add(stem)) {
                float weight = wish.sentence() && Stems.isFraming(word) ? FRAMING_WORD : 1;
                float rarity = (float) Math.log(1 + statistics.emails() / (double) holders(stem));
                parts.add(new Stem(stem, weight));
                parts.add(new SameForm(word, weight * SAME_FORM * rarity));
            }
        }
        corrections.forEach(word -> parts.add(new Stem(stems.of(word), CORRECTED_WORD)));
        for (List<String> phrase : wish.bare()) {
            if (phrase.size() > 1) {
                boolean countedApart = phrase.stream().anyMatch(word -> counted.contains(stems.of(word)));
                parts.add(new Phrase(
                        phrase,
                        phrase.stream().distinct().limit(2).map(stems::of).toList(),
                        countedApart ? WHOLE_COMPOUND : 1));
            }
        }
        return parts;
    }

    int emails() {
        return Math.max(1, statistics.emails());
    }

    int holders(String stem) {
        int place = sought.indexOf(stem);
        return place < 0 ? 1 : Math.clamp(statistics.holders().get(place), 1, emails());
    }

    int usualLength(String field) {
        return field.equals(EmailDocument.FILE_STEMS) ? statistics.fileLength() : statistics.length();
    }
}
