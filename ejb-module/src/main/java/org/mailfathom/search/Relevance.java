package org.mailfathom.search;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;
import org.mailfathom.embedding.Embeddings;
import org.mailfathom.embedding.Vectors;

/**
 * Orders the emails that a search finds, by their words and their meaning together. Every email that passes the filters
 * is scored by both, so each has a place in one order, which a cursor can take up again.
 */
final class Relevance {
    /** Each side is scaled by the spread between its best email and this one. */
    private static final int SPREAD_OVER = 100;

    // A side whose best are all alike has little to say, and is not stretched as if it had.
    private static final float LEAST_SPREAD_OF_WORDS = 0.25f;
    private static final float LEAST_SPREAD_OF_MEANING = 0.15f;

    // Keywords are mostly the mail's own words, and a sentence mostly is not.
    private static final float MEANING_IN_KEYWORDS = 0.25f;
    private static final float MEANING_IN_A_SENTENCE = 0.6f;

    /** An email with none of the words is found only if its likeness is within this of the best. */
    private static final float NEAR_THE_BEST = 0.15f;

    /**
     * What a search's first page fixes for the rest.
     *
     * @param vectorsUntil a vector that was made later is not used
     * @param least the likeness at which an email with none of the words is found
     */
    record Scale(
            WordScores.Statistics statistics,
            long vectorsUntil,
            float wordsFrom,
            float wordsSpread,
            float meaningFrom,
            float meaningSpread,
            float least) {}

    record Place(float score, long receivedAt, long key) {}

    private static final Comparator<Place> RISING = Comparator.comparingDouble(Place::score)
            .thenComparingLong(Place::receivedAt)
            .thenComparingLong(Place::key);

    private final IndexReader reader;
    private final boolean needsAMatch;
    private final float shareOfMeaning;
    private final FixedBitSet eligible;
    private final float[] words;

    /** NaN for an email that has no vector. */
    private final float[] likeness;

    private final Scale scale;

    Relevance(
            IndexSearcher searcher,
            Query strict,
            WordScores scores,
            Wish wish,
            Embeddings.@Nullable Meaning meaning,
            @Nullable Scale earlier)
            throws IOException {
        this.reader = searcher.getIndexReader();
        this.needsAMatch = wish.needsAMatch();
        this.shareOfMeaning = wish.sentence() ? MEANING_IN_A_SENTENCE : MEANING_IN_KEYWORDS;
        this.eligible = new FixedBitSet(reader.maxDoc() + 1);

        this.likeness = new float[meaning == null ? 0 : reader.maxDoc()];
        markEligible(searcher, strict);
        this.words = scores.of(eligible);
        long vectorsUntil =
                meaning == null ? 0 : compare(meaning, earlier == null ? Long.MAX_VALUE : earlier.vectorsUntil());
        this.scale = earlier != null
                ? earlier
                : scale(scores.statistics(), vectorsUntil, meaning == null ? 0 : meaning.leastSimilarity());
    }

    Scale scale() {
        return scale;
    }

    /** The best first, and the newest among equals. */
    List<Place> page(@Nullable Place after, int size) throws IOException {
        var best = new java.util.PriorityQueue<>(RISING);
        float least = Float.NEGATIVE_INFINITY;
        for (LeafReaderContext leaf : reader.leaves()) {
            NumericDocValues received = DocValues.getNumeric(leaf.reader(), EmailDocument.RECEIVED);
            NumericDocValues keys = DocValues.getNumeric(leaf.reader(), EmailDocument.KEY);
            int count = leaf.reader().maxDoc();
            for (int number = 0; number < count; number++) {
                float score = scoreOf(leaf.docBase + number);
                if (score >= least && received.advanceExact(number) && keys.advanceExact(number)) {
                    var place = new Place(score, received.longValue(), keys.longValue());
                    if ((after == null || RISING.compare(place, after) < 0) && best.add(place) && best.size() > size) {
                        best.remove();
                        least = best.element().score();
                    }
                }
            }
        }
        return best.stream().sorted(RISING.reversed()).toList();
    }

    /** NaN for one that is not found. */
    private float scoreOf(int document) {
        float near = likeness.length == 0 ? Float.NaN : likeness[document];
        if (!eligible.get(document) || (needsAMatch && words[document] == 0 && !(near >= scale.least()))) {
            return Float.NaN;
        }
        float byWords = (words[document] - scale.wordsFrom()) / scale.wordsSpread();
        // An email that is not embedded yet goes by its words alone, and so is at no loss.
        return Float.isNaN(near)
                ? byWords
                : (1 - shareOfMeaning) * byWords
                        + shareOfMeaning * (near - scale.meaningFrom()) / scale.meaningSpread();
    }

    /** Gives the time of the latest vector that it used. */
    private long compare(Embeddings.Meaning meaning, long until) throws IOException {
        Arrays.fill(likeness, Float.NaN);
        long latest = 0;
        for (LeafReaderContext leaf : reader.leaves()) {
            BinaryDocValues vectors = DocValues.getBinary(leaf.reader(), EmailDocument.vectors(meaning.profileId()));
            for (int number = 0; number < leaf.reader().maxDoc(); number++) {
                if (eligible.get(leaf.docBase + number) && vectors.advanceExact(number)) {
                    BytesRef stored = vectors.binaryValue();
                    long madeAt = Vectors.madeAt(stored.bytes, stored.offset);
                    if (madeAt <= until && stored.length > Long.BYTES) {
                        latest = Math.max(latest, madeAt);
                        likeness[leaf.docBase + number] =
                                meaning.probe().likenessTo(stored.bytes, stored.offset, stored.length);
                    }
                }
            }
        }
        return latest;
    }

    private Scale scale(WordScores.Statistics statistics, long vectorsUntil, float leastSimilarity) {
        float[] byWords = ends(words);
        float[] byMeaning = ends(likeness);
        return new Scale(
                statistics,
                vectorsUntil,
                byWords[0],
                Math.max(byWords[1] - byWords[0], Math.max(byWords[1] * LEAST_SPREAD_OF_WORDS, Float.MIN_NORMAL)),
                byMeaning[0],
                Math.max(byMeaning[1] - byMeaning[0], LEAST_SPREAD_OF_MEANING),
                Math.max(leastSimilarity, byMeaning[1] - NEAR_THE_BEST));
    }

    /** The last of the best, or 0 if there are fewer; and the very best. */
    private static float[] ends(float[] scores) {
        var best = new java.util.PriorityQueue<>(Collections.nCopies(SPREAD_OVER, 0f));
        float last = 0;
        for (float score : scores) {
            if (score > last) {
                best.remove();
                best.add(score);
                last = best.element();
            }
        }
        return new float[] {last, Collections.max(best)};
    }

    /** In bulk, Lucene intersects its clauses as sets of bits. */
    private void markEligible(IndexSearcher searcher, Query strict) throws IOException {
        Weight weight = searcher.createWeight(searcher.rewrite(strict), ScoreMode.COMPLETE_NO_SCORES, 1);
        for (LeafReaderContext leaf : reader.leaves()) {
            if (weight.bulkScorer(leaf) instanceof BulkScorer scorer) {
                var marking = new LeafCollector() {
                    @Override
                    public void setScorer(Scorable unused) {}

                    @Override
                    public void collect(int document) {
                        eligible.set(leaf.docBase + document);
                    }
                };
                scorer.score(marking, leaf.reader().getLiveDocs(), 0, DocIdSetIterator.NO_MORE_DOCS);
            }
        }
    }
}
