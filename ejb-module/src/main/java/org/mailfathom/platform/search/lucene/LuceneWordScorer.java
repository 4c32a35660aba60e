package org.mailfathom.platform.search.lucene;

import java.io.IOException;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.search.CollectionStatistics;
import org.apache.lucene.search.DocAndFloatFeatureBuffer;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.TermStatistics;
import org.apache.lucene.search.similarities.BM25Similarity;
import org.apache.lucene.search.similarities.Similarity;
import org.apache.lucene.util.BitSetIterator;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.IndexQueries;
import org.mailfathom.platform.search.index.TermWeights;

/** Scores documents by a query's {@link TermWeights}, whose statistics take the place of the index's own. */
final class LuceneWordScorer {
    private static final Similarity BM25 = new BM25Similarity(TermWeights.SATURATION, TermWeights.LENGTH_NORMALIZATION);

    /** One stem in one field. */
    private record FieldScorer(String field, String stem, Similarity.SimScorer formula) {}

    /** The same in one segment, whose documents must be asked for in rising order. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Occurrences(PostingsEnum postings, byte[] norms, Similarity.SimScorer formula) {
        float scoreOf(int document) throws IOException {
            int at = postings.docID() < document ? postings.advance(document) : postings.docID();
            return at == document ? formula.score(postings.freq(), norms[document]) : 0;
        }
    }

    private final DocAndFloatFeatureBuffer batch = new DocAndFloatFeatureBuffer();
    private final IndexSearcher searcher;
    private final List<LeafReaderContext> leaves;
    private final LucenePostings postings;
    private final TermWeights weights;
    private final float[] totals;

    private LuceneWordScorer(IndexSearcher searcher, LucenePostings postings, TermWeights weights) {
        this.searcher = searcher;
        this.leaves = searcher.getIndexReader().leaves();
        this.postings = postings;
        this.weights = weights;
        this.totals = new float[searcher.getIndexReader().maxDoc()];
    }

    /** The score of each document, by Lucene's number. It scores one word after another, which is quicker than all together. */
    static float[] of(IndexSearcher searcher, LucenePostings postings, TermWeights weights) throws IOException {
        var scorer = new LuceneWordScorer(searcher, postings, weights);
        for (TermWeights.Part part : weights.parts()) {
            switch (part) {
                case TermWeights.Stem stem -> scorer.add(stem);
                case TermWeights.SameForm form -> scorer.add(form);
                case TermWeights.Phrase phrase -> scorer.add(phrase);
            }
        }
        return scorer.totals;
    }

    /** Few words are in a file. So all get their score in the text in one plain walk, and those few get the difference. */
    private void add(TermWeights.Stem stem) throws IOException {
        FieldScorer text = scorerOf(IndexFields.STEMS, stem.stem(), stem.weight());
        FieldScorer files = scorerOf(IndexFields.FILE_STEMS, stem.stem(), stem.weight() * TermWeights.FILE_WEIGHT);
        for (LeafReaderContext leaf : leaves) {
            if (occurrencesIn(leaf, text) instanceof Occurrences all) {
                while (nextBatchOf(all.postings())) {
                    addBatch(leaf.docBase, all.norms(), all.formula());
                }
            }
            if (occurrencesIn(leaf, files) instanceof Occurrences inFiles) {
                Occurrences inText = occurrencesIn(leaf, text);
                while (inFiles.postings().nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
                    int document = inFiles.postings().docID();
                    float counted = scoreOf(inText, document);
                    totals[leaf.docBase + document] += combined(counted, inFiles.scoreOf(document)) - counted;
                }
            }
        }
    }

    private void add(TermWeights.SameForm form) throws IOException {
        for (LeafReaderContext leaf : leaves) {
            if (postings.of(leaf, IndexFields.TEXT, form.word()) instanceof PostingsEnum all) {
                while (nextBatchOf(all)) {
                    addToBatch(leaf.docBase, form.bonus());
                }
            }
        }
    }

    private void add(TermWeights.Phrase phrase) throws IOException {
        LuceneMatches inARow = LuceneMatches.of(searcher, IndexQueries.withPhrase(phrase.words()));
        for (String stem : phrase.stems()) {
            FieldScorer text = scorerOf(IndexFields.STEMS, stem, phrase.weight());
            FieldScorer files = scorerOf(IndexFields.FILE_STEMS, stem, phrase.weight() * TermWeights.FILE_WEIGHT);
            for (LeafReaderContext leaf : leaves) {
                if (inARow.countIn(leaf) > 0) {
                    Occurrences inText = occurrencesIn(leaf, text);
                    Occurrences inFiles = occurrencesIn(leaf, files);
                    var documents = new BitSetIterator(inARow.in(leaf), 0);
                    while (documents.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
                        int document = documents.docID();
                        totals[leaf.docBase + document] +=
                                combined(scoreOf(inText, document), scoreOf(inFiles, document));
                    }
                }
            }
        }
    }

    private boolean nextBatchOf(PostingsEnum all) throws IOException {
        if (all.docID() < 0) {
            all.nextDoc();
        }
        all.nextPostings(DocIdSetIterator.NO_MORE_DOCS, batch);
        return batch.size > 0;
    }

    private void addBatch(int first, byte[] norms, Similarity.SimScorer formula) {
        int[] documents = batch.docs;
        float[] frequencies = batch.features;
        for (int at = 0; at < batch.size; at++) {
            totals[first + documents[at]] += formula.score(frequencies[at], norms[documents[at]]);
        }
    }

    private void addToBatch(int first, float bonus) {
        int[] documents = batch.docs;
        for (int at = 0; at < batch.size; at++) {
            totals[first + documents[at]] += bonus;
        }
    }

    private @Nullable Occurrences occurrencesIn(LeafReaderContext leaf, FieldScorer scorer) throws IOException {
        return postings.of(leaf, scorer.field(), scorer.stem()) instanceof PostingsEnum found
                ? new Occurrences(found, LuceneNorms.of(leaf, scorer.field()), scorer.formula())
                : null;
    }

    private FieldScorer scorerOf(String field, String stem, float weight) {
        long documents = weights.documents();
        int frequency = weights.documentFrequency(stem);
        return new FieldScorer(
                field,
                stem,
                BM25.scorer(
                        weight,
                        new CollectionStatistics(
                                field, documents, documents, documents * weights.averageLength(field), documents),
                        new TermStatistics(new BytesRef(stem), frequency, frequency)));
    }

    private static float scoreOf(@Nullable Occurrences occurrences, int document) throws IOException {
        return occurrences == null ? 0 : occurrences.scoreOf(document);
    }

    private static float combined(float inText, float inFiles) {
        return Math.max(inText, inFiles) + TermWeights.TIE_BREAKER * Math.min(inText, inFiles);
    }
}
