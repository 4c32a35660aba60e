package org.mailfathom.platform.search.index;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.embedding.EmbeddingService;
import org.mailfathom.platform.search.query.RankedQuery;

/**
 * Orders the documents that a search finds, by their words and their meaning together. Every document that passes the filters
 * is scored by both, so each has a place in one order, which a cursor can take up again.
 */
public interface HybridRanking {
    /** For keywords, the scores by words and those by meaning are each scaled by the spread of their best 100. */
    int SPREAD_OVER = 100;

    /**
     * How a type of document is ranked.
     *
     * @param favorsAllKeywords a keyword counts much for just being there, however long the document is
     * @param demandsALead a document with none of the words must be clearly near, or stand out from the others. Among many documents, some
     *     always come fairly near by chance
     * @param authorField the words of the author's name, where a sentence that names the author is to favor their documents
     */
    record Options(
            boolean favorsAllKeywords,
            boolean demandsALead,
            @Nullable String authorField) {}

    /**
     * What is to be ranked.
     *
     * @param strict what must hold
     * @param earlier on a later page
     */
    record Request(
            Query strict,
            RankedQuery query,
            TermWeights weights,
            EmbeddingService.@Nullable QueryEmbedding meaning,
            Options options,
            @Nullable Scale earlier) {
        // Keywords are mostly the document's own words, and a sentence mostly is not.
        private static final float MEANING_IN_KEYWORDS = 0.25f;
        private static final float MEANING_IN_A_SENTENCE = 0.6f;

        // If the best scores are all alike, their small differences are not stretched.
        private static final float MIN_SPREAD_OF_WORDS = 0.25f;
        private static final float MIN_SPREAD_OF_MEANING = 0.15f;

        // In a sentence the spreads are fixed. Otherwise the best match of a few chance words would always count as
        // much as a match of all. That of the words is a share of what the whole query weighs.
        private static final float SPREAD_OF_WORDS_IN_A_SENTENCE = 0.24f;
        private static final float SPREAD_OF_MEANING_IN_A_SENTENCE = 0.2f;

        /** A document with none of the words is found only if its similarity is within this of the best. */
        private static final float MAX_DISTANCE_FROM_BEST = 0.15f;

        /** By how much a document stands out from the 100th best. */
        private static final float LEAD = 0.15f;

        /** This far above the model's minimum, a document is near whatever the others are. */
        private static final float CLEARLY_NEAR = 0.17f;

        /** How far the bundled model's minimum is from 1. */
        private static final float USUAL_RANGE = 0.72f;

        private static final float MIN_SHARE_OF_THE_RANGE = 0.25f;

        public float shareOfMeaning() {
            return query.sentence() ? MEANING_IN_A_SENTENCE : MEANING_IN_KEYWORDS;
        }

        /** Works out the scale from the scores, of which the best {@link #SPREAD_OVER} suffice. */
        public Scale scaleFor(float[] words, float[] similarity, long vectorsUntil) {
            float[] byWords = ends(words);
            float[] byMeaning = ends(similarity);
            float wordsSpread = query.sentence()
                    ? SPREAD_OF_WORDS_IN_A_SENTENCE * weights.total()
                    : Math.max(byWords[1] - byWords[0], byWords[1] * MIN_SPREAD_OF_WORDS);
            float meaningSpread = query.sentence()
                    ? inThisModel(SPREAD_OF_MEANING_IN_A_SENTENCE)
                    : Math.max(byMeaning[1] - byMeaning[0], inThisModel(MIN_SPREAD_OF_MEANING));
            return new Scale(
                    weights.statistics(),
                    vectorsUntil,
                    byWords[0],
                    Math.max(wordsSpread, Float.MIN_NORMAL),
                    byMeaning[0],
                    meaningSpread,
                    Math.max(floorAbove(byMeaning[0]), byMeaning[1] - inThisModel(MAX_DISTANCE_FROM_BEST)));
        }

        private float floorAbove(float hundredthBest) {
            float least = meaning == null ? 0 : meaning.minSimilarity();
            return options.demandsALead()
                    ? Math.clamp(hundredthBest + inThisModel(LEAD), least, least + inThisModel(CLEARLY_NEAR))
                    : least;
        }

        /** The distances above are the bundled model's. In a model whose cosines all lie near 1, they are smaller. */
        private float inThisModel(float distance) {
            return meaning == null
                    ? distance
                    : distance * Math.clamp((1 - meaning.minSimilarity()) / USUAL_RANGE, MIN_SHARE_OF_THE_RANGE, 1);
        }

        /** The 100th best score, or 0 if there are fewer; and the best. */
        private static float[] ends(float[] scores) {
            float[] rising = Arrays.copyOf(scores, scores.length + SPREAD_OVER);
            Arrays.sort(rising);
            return new float[] {rising[scores.length], rising[rising.length - 1]};
        }
    }

    /**
     * What a search's first page fixes for the rest.
     *
     * @param vectorsUntil a vector that was made later is not used
     * @param minSimilarity the similarity at which a document with none of the words is found
     */
    record Scale(
            TermWeights.Statistics statistics,
            long vectorsUntil,
            float wordsFrom,
            float wordsSpread,
            float meaningFrom,
            float meaningSpread,
            float minSimilarity) {}

    record RankedHit(float score, long time, long key) implements IndexHit {}

    Scale scale();

    /** The best first, and the newest among equals. */
    List<RankedHit> page(@Nullable RankedHit after, int size) throws IOException;
}
