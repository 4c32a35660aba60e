package org.mailfathom.platform.search.lucene;

import com.google.common.collect.ComparisonChain;
import com.nimbusds.oauth2.sdk.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.ReaderUtil;
import org.apache.lucene.search.IndexSearcher;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.embedding.EmbeddingService;
import org.mailfathom.platform.search.index.HybridRanking;
import org.mailfathom.platform.search.index.IndexFields;

/** Ranks in Lucene. It scores every document, into one array for words and one for meaning. */
final class LuceneRanking implements HybridRanking {
    private static final Comparator<RankedHit> RISING = (one, other) -> ComparisonChain.start()
            .compare(one.score(), other.score())
            .compare(one.time(), other.time())
            .compare(one.key(), other.key())
            .result();

    /** A page begins with this many of the likeliest documents for each of its places. Mostly, no other can then reach it. */
    private static final int LIKELIEST_FOR_EACH = 3;

    private static final int BATCH_SIZE = 128;

    private final List<LeafReaderContext> leaves;
    private final boolean needsAMatch;
    private final float shareOfMeaning;

    /** NaN for a document that does not pass the filters. */
    private final float[] words;

    /** Absent in a search by words alone. */
    private final @Nullable LuceneSimilarities similarities;

    private final Scale scale;

    LuceneRanking(IndexSearcher searcher, LucenePostings postings, Request request) throws IOException {
        Scale earlier = request.earlier();
        LuceneMatches eligible = LuceneMatches.of(searcher, request.strict());
        this.leaves = searcher.getIndexReader().leaves();
        this.needsAMatch = request.query().needsAMatch();
        this.shareOfMeaning = request.shareOfMeaning();
        this.words = LuceneWordScorer.of(searcher, postings, request.weights());
        eligible.blankOthersIn(words);
        this.similarities = request.meaning() instanceof EmbeddingService.QueryEmbedding meaning
                ? new LuceneSimilarities(
                        searcher.getIndexReader(),
                        meaning,
                        eligible,
                        earlier == null ? Long.MAX_VALUE : earlier.vectorsUntil())
                : null;
        this.scale = earlier != null
                ? earlier
                : request.scaleFor(
                        HighestValues.valuesOf(HighestValues.among(words, SPREAD_OVER), words),
                        similarities == null ? new float[0] : similarities.highest(SPREAD_OVER),
                        similarities == null ? 0 : similarities.latest());
    }

    @Override
    public Scale scale() {
        return scale;
    }

    @Override
    public List<RankedHit> page(@Nullable RankedHit after, int size) throws IOException {
        var page = new Page(after, size);
        var highest = new HighestValues(LIKELIEST_FOR_EACH * size);
        float othersReach = pickInto(highest, after == null ? Float.POSITIVE_INFINITY : after.score());
        int[] likeliest = highest.documents();
        page.offer(likeliest);
        // A ceiling above the last page's end may stand for a score below it.
        if (after != null || (othersReach > Float.NEGATIVE_INFINITY && othersReach >= page.lowest)) {
            offerTheRest(page, likeliest);
        }
        return page.hits();
    }

    /** Picks among the found documents that score no more than a limit. No other of them scores above the answer. */
    private float pickInto(HighestValues highest, float limit) {
        float toBeat = Float.NEGATIVE_INFINITY;
        float least = toBeat;
        for (int document = nextReaching(least, 0); document >= 0; document = nextReaching(least, document + 1)) {
            float score = scoreOf(document);
            if (score <= limit) {
                toBeat = highest.offer(document, score);
                least = Math.nextUp(toBeat);
            }
        }
        return toBeat;
    }

    private void offerTheRest(Page page, int[] offered) throws IOException {
        int[] batch = new int[BATCH_SIZE];
        int count = 0;
        for (int document = nextReaching(page.lowest, 0);
                document >= 0;
                document = nextReaching(page.lowest, document + 1)) {
            if (Arrays.binarySearch(offered, document) < 0) {
                batch[count++] = document;
            }
            if (count == BATCH_SIZE) {
                page.offer(batch);
                count = 0;
            }
        }
        page.offer(Arrays.copyOf(batch, count));
    }

    /** The first found document from a number on whose score may be that high, or -1. */
    private int nextReaching(float least, int from) {
        if (similarities == null) {
            for (int document = from; document < words.length; document++) {
                if (scaled(words[document]) >= least && isFound(words[document], Float.NaN)) {
                    return document;
                }
            }
        } else {
            float[] near = similarities.atMost();
            for (int document = from; document < words.length; document++) {
                if (mixed(scaled(words[document]), near[document]) >= least
                        && isFound(words[document], near[document])) {
                    return document;
                }
            }
        }
        return -1;
    }

    /** NaN for one that is not found. It is a ceiling while the document's similarity is one. */
    private float scoreOf(int document) {
        float near = similarities == null ? Float.NaN : similarities.atMost()[document];
        return isFound(words[document], near) ? mixed(scaled(words[document]), near) : Float.NaN;
    }

    private boolean isFound(float byWords, float near) {
        return !needsAMatch || byWords != 0 || near >= scale.minSimilarity();
    }

    private float scaled(float byWords) {
        return (byWords - scale.wordsFrom()) / scale.wordsSpread();
    }

    /** A document that is not embedded yet goes by its words alone, and so is at no loss. */
    private float mixed(float byWords, float near) {
        return Float.isNaN(near)
                ? byWords
                : (1 - shareOfMeaning) * byWords
                        + shareOfMeaning * (near - scale.meaningFrom()) / scale.meaningSpread();
    }

    /** Keeps the best of the documents that it is offered, by their exact scores. */
    private final class Page {
        private final PriorityQueue<RankedHit> best = new PriorityQueue<>(RISING);
        private final @Nullable RankedHit after;
        private final int size;

        /** A document with a lower score cannot get in any more. */
        private float lowest = Float.NEGATIVE_INFINITY;

        Page(@Nullable RankedHit after, int size) {
            this.after = after;
            this.size = size;
        }

        /** Takes their numbers in rising order. */
        void offer(int[] documents) throws IOException {
            if (similarities != null) {
                similarities.settle(documents);
            }
            for (int at = 0; at < documents.length; ) {
                LeafReaderContext leaf = leaves.get(ReaderUtil.subIndex(documents[at], leaves));
                NumericDocValues times = DocValues.getNumeric(leaf.reader(), IndexFields.TIME);
                NumericDocValues keys = DocValues.getNumeric(leaf.reader(), IndexFields.KEY);
                for (int end = leaf.docBase + leaf.reader().maxDoc();
                        at < documents.length && documents[at] < end;
                        at++) {
                    float score = scoreOf(documents[at]);
                    int number = documents[at] - leaf.docBase;
                    if (score >= lowest && times.advanceExact(number) && keys.advanceExact(number)) {
                        offer(new RankedHit(score, times.longValue(), keys.longValue()));
                    }
                }
            }
        }

        private void offer(RankedHit hit) {
            if (after == null || RISING.compare(hit, after) < 0) {
                best.add(hit);
                if (best.size() > size) {
                    best.remove();
                }
                lowest = best.size() < size ? lowest : best.element().score();
            }
        }

        List<RankedHit> hits() {
            List<RankedHit> hits = new ArrayList<>(best);
            hits.sort(RISING.reversed());
            return hits;
        }
    }
}
