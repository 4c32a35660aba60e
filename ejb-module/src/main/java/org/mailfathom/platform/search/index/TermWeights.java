package org.mailfathom.platform.search.index;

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
import org.mailfathom.platform.search.query.RankedQuery;
import org.mailfathom.platform.search.words.WordForms;

/** Says what each of a query's words counts in BM25. Each new document changes the statistics, so a search's later pages bring those of its first. */
public final class TermWeights {
    public static final float SATURATION = 1.2f * WeightedWords.BODY_WEIGHT;
    private static final float LENGTH_NORMALIZATION = 0.75f;

    /** A long document has a sentence's many words somewhere by chance. */
    private static final float LENGTH_NORMALIZATION_IN_A_SENTENCE = 0.9f;

    // What each counts, where a word's stem in the document counts 1.
    public static final float FILE_WEIGHT = 0.6f;
    private static final float FRAMING_WORD = 0.2f;
    private static final float CORRECTED_WORD = 0.7f;

    // What each adds to that.
    public static final float TIE_BREAKER = 0.1f;

    private static final float SAME_FORM = 0.15f;
    private static final float SAME_FORM_IF_FAVORED = 0.7f;
    private static final float WHOLE_COMPOUND = 0.3f;
    private static final float NAMED_AUTHOR = 0.6f;

    private static final int MAX_STEMS = 100;

    /** The number of documents in scope, the usual lengths of their text and of their files, and how many hold each word of the query in some form. */
    public record Statistics(int documents, int length, int fileLength, List<Integer> documentFrequencies) {}

    /** A document's score is the sum of these. */
    public sealed interface Part {}

    /** The better of its scores in the document and in its files, and a little of the other. In each, its most frequent stem counts. */
    public record Stem(WordForms forms, float weight) implements Part {}

    /** For a field that has the word in the very form that was typed. */
    public record SameForm(String field, String word, float bonus) implements Part {}

    /** Where the words stand in a row, these count as stems do. */
    public record Phrase(List<String> words, List<WordForms> counted, float weight) implements Part {}

    private final RankedQuery query;
    private final Collection<String> corrections;
    private final float sameForm;
    private final @Nullable String authorField;
    private final List<WordForms> sought;
    private final Statistics statistics;

    public TermWeights(
            SearchIndexReader reader,
            Query scope,
            RankedQuery query,
            Collection<String> corrections,
            HybridRanking.Options options,
            @Nullable Statistics earlier)
            throws IOException {
        this.query = query;
        // In a sentence, that would favor the longest documents, which have most words somewhere.
        this.sameForm = options.favorsAllKeywords() && !query.sentence() ? SAME_FORM_IF_FAVORED : SAME_FORM;
        this.authorField = options.authorField();
        this.corrections = corrections;
        this.sought = Streams.stream(Iterables.concat(
                        corrections, Iterables.concat(query.bare()), Iterables.concat(query.required())))
                .distinct()
                .limit(MAX_STEMS)
                .map(this::formsOf)
                .toList();
        this.statistics = earlier != null ? earlier : reader.statisticsOf(sought, scope);
    }

    public Statistics statistics() {
        return statistics;
    }

    public List<Part> parts() {
        List<Part> parts = new ArrayList<>();
        Set<String> counted = new HashSet<>();
        Set<String> names = query.names();
        for (String word : Iterables.concat(query.singleWords(), Iterables.concat(query.required()))) {
            WordForms forms = formsOf(word);
            if (counted.size() < MAX_STEMS && counted.add(forms.stem())) {
                boolean frames = query.sentence() && query.isFraming().test(word);
                parts.add(new Stem(forms, frames ? FRAMING_WORD : 1));
                if (!frames) {
                    parts.add(new SameForm(IndexFields.TEXT, word, sameForm * rarityOf(forms)));
                }
                // Those who answer somebody repeat the name, so the text alone does not tell who wrote.
                if (authorField != null && names.contains(word)) {
                    parts.add(new SameForm(authorField, word, NAMED_AUTHOR * rarityOf(forms)));
                }
            }
        }
        corrections.forEach(word -> parts.add(new Stem(formsOf(word), CORRECTED_WORD)));
        for (List<String> phrase : query.bare()) {
            if (phrase.size() > 1) {
                boolean countedApart = phrase.stream()
                        .anyMatch(word -> counted.contains(formsOf(word).stem()));
                parts.add(new Phrase(
                        phrase,
                        phrase.stream().distinct().limit(2).map(this::formsOf).toList(),
                        countedApart ? WHOLE_COMPOUND : 1));
            }
        }
        return parts;
    }

    /** About what a document would score by its stems if it had all the words, and each of them often. */
    public float total() {
        return (float) parts().stream()
                .mapToDouble(part -> switch (part) {
                    case Stem stem -> stem.weight() * rarityOf(stem.forms());
                    case Phrase phrase ->
                        phrase.weight()
                                * phrase.counted().stream()
                                        .mapToDouble(this::rarityOf)
                                        .sum();
                    case SameForm form -> 0;
                })
                .sum();
    }

    public float lengthNormalization() {
        return query.sentence() ? LENGTH_NORMALIZATION_IN_A_SENTENCE : LENGTH_NORMALIZATION;
    }

    public int documents() {
        return Math.max(1, statistics.documents());
    }

    public int documentFrequency(WordForms word) {
        int place = sought.indexOf(word);
        return place < 0 ? 1 : Math.clamp(statistics.documentFrequencies().get(place), 1, documents());
    }

    public int averageLength(String field) {
        return field.equals(IndexFields.FILE_STEMS) ? statistics.fileLength() : statistics.length();
    }

    private float rarityOf(WordForms word) {
        return (float) Math.log(1 + documents() / (double) documentFrequency(word));
    }

    private WordForms formsOf(String word) {
        return query.words().formsOf(word);
    }
}
