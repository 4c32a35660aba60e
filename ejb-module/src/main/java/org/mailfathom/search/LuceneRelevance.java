package org.mailfathom.search;

import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;
import org.mailfathom.embedding.Embeddings;
import org.mailfathom.embedding.Vectors;
import org.mailfathom.mailbox.Place;

/** Scores every email in one array for each side. */
final class LuceneRelevance implements Relevance {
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

    LuceneRelevance(IndexSearcher searcher, Search search) throws IOException {
        Embeddings.Meaning meaning = search.meaning();
        Scale earlier = search.earlier();
        this.reader = searcher.getIndexReader();
        this.needsAMatch = search.wish().needsAMatch();
        this.shareOfMeaning = search.shareOfMeaning();
        this.eligible = new FixedBitSet(reader.maxDoc() + 1);
        this.likeness = new float[meaning == null ? 0 : reader.maxDoc()];
        markEligible(searcher, search.strict());
        this.words = LuceneWordScores.of(reader, search.weighing(), eligible);
        long vectorsUntil =
                meaning == null ? 0 : compare(meaning, earlier == null ? Long.MAX_VALUE : earlier.vectorsUntil());
        this.scale = earlier != null ? earlier : search.scaleFor(words, likeness, vectorsUntil);
    }

    @Override
    public Scale scale() {
        return scale;
    }

    @Override
    public List<Place> page(@Nullable Place after, int size) throws IOException {
        var best = new PriorityQueue<>(RISING);
        float least = Float.NEGATIVE_INFINITY;
        boolean byWordsAlone = needsAMatch && likeness.length == 0;
        for (LeafReaderContext leaf : reader.leaves()) {
            NumericDocValues received = DocValues.getNumeric(leaf.reader(), EmailDocument.RECEIVED);
            NumericDocValues keys = DocValues.getNumeric(leaf.reader(), EmailDocument.KEY);
            int count = leaf.reader().maxDoc();
            for (int number = 0; number < count; number++) {
                if (byWordsAlone && words[leaf.docBase + number] == 0) {
                    continue;
                }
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

    private void markEligible(IndexSearcher searcher, Query strict) throws IOException {
        int from = 0;
        for (FixedBitSet segment : LuceneMatches.of(searcher, strict)) {
            FixedBitSet.orRange(segment, 0, eligible, from, segment.length());
            from += segment.length();
        }
    }
}
