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
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.IndexQueries;
import org.mailfathom.platform.search.index.TermWeights;
import org.mailfathom.platform.search.words.WordForms;

/** Scores documents by a query's {@link TermWeights}, whose statistics take the place of the index's own. */
final class LuceneWordScorer {
    /** One word in one field. */
    private record FieldScorer(String field, WordForms word, Similarity.SimScorer formula) {}

    /** The same in one segment, with the postings of each of its stems there. Documents must be asked for in rising order. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Occurrences(List<PostingsEnum> stems, byte[] norms, Similarity.SimScorer formula) {
        /** By the most frequent of its first so many stems. */
        float scoreOf(int document, int count) throws IOException {
            int frequency = 0;
            for (int at = 0; at < Math.min(count, stems.size()); at++) {
                if (advance(stems.get(at), document) == document) {
                    frequency = Math.max(frequency, stems.get(at).freq());
                }
            }
            return frequency == 0 ? 0 : formula.score(frequency, norms[document]);
        }

        float scoreOf(int document) throws IOException {
            return scoreOf(document, stems.size());
        }

        /** The first document from that one on that has a stem, of all but the first so many. */
        int next(int document, int skipped) throws IOException {
            int next = DocIdSetIterator.NO_MORE_DOCS;
            for (int at = skipped; at < stems.size(); at++) {
                next = Math.min(next, advance(stems.get(at), document));
            }
            return next;
        }

        private static int advance(PostingsEnum postings, int document) throws IOException {
            return postings.docID() < document ? postings.advance(document) : postings.docID();
        }
    }

    private final DocAndFloatFeatureBuffer batch = new DocAndFloatFeatureBuffer();
    private final IndexSearcher searcher;
    private final List<LeafReaderContext> leaves;
    private final LucenePostings postings;
    private final TermWeights weights;
    private final Similarity bm25;
    private final float[] totals;

    private LuceneWordScorer(IndexSearcher searcher, LucenePostings postings, TermWeights weights) {
        this.searcher = searcher;
        this.leaves = searcher.getIndexReader().leaves();
        this.postings = postings;
        this.weights = weights;
        this.bm25 = new BM25Similarity(TermWeights.SATURATION, weights.lengthNormalization());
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

    /** Few words are in a file, or in a second language. So all get their score by the commonest stem in one plain walk, and those few get the difference. */
    private void add(TermWeights.Stem stem) throws IOException {
        FieldScorer text = scorerOf(IndexFields.STEMS, stem.forms(), stem.weight());
        FieldScorer files = scorerOf(IndexFields.FILE_STEMS, stem.forms(), stem.weight() * TermWeights.FILE_WEIGHT);
        for (LeafReaderContext leaf : leaves) {
            Occurrences all = occurrencesIn(leaf, text);
            while (!all.stems().isEmpty() && nextBatchOf(all.stems().getFirst())) {
                addBatch(leaf.docBase, all.norms(), all.formula());
            }
            Occurrences inFiles = occurrencesIn(leaf, files);
            if (all.stems().size() > 1 || !inFiles.stems().isEmpty()) {
                addDifferences(leaf.docBase, occurrencesIn(leaf, text), inFiles);
            }
        }
    }

    private void addDifferences(int first, Occurrences inText, Occurrences inFiles) throws IOException {
        for (int document = -1;
                (document = Math.min(inText.next(document + 1, 1), inFiles.next(document + 1, 0)))
                        != DocIdSetIterator.NO_MORE_DOCS; ) {
            float counted = inText.scoreOf(document, 1);
            totals[first + document] += combined(inText.scoreOf(document), inFiles.scoreOf(document)) - counted;
        }
    }

    private void add(TermWeights.SameForm form) throws IOException {
        for (LeafReaderContext leaf : leaves) {
            for (PostingsEnum all : postings.of(leaf, form.field(), List.of(form.word()))) {
                while (nextBatchOf(all)) {
                    addToBatch(leaf.docBase, form.bonus());
                }
            }
        }
    }

    private void add(TermWeights.Phrase phrase) throws IOException {
        LuceneMatches inARow = LuceneMatches.of(searcher, IndexQueries.withPhrase(phrase.words()));
        for (WordForms word : phrase.counted()) {
            FieldScorer text = scorerOf(IndexFields.STEMS, word, phrase.weight());
            FieldScorer files = scorerOf(IndexFields.FILE_STEMS, word, phrase.weight() * TermWeights.FILE_WEIGHT);
            for (LeafReaderContext leaf : leaves) {
                if (inARow.countIn(leaf) > 0) {
                    Occurrences inText = occurrencesIn(leaf, text);
                    Occurrences inFiles = occurrencesIn(leaf, files);
                    var documents = new BitSetIterator(inARow.in(leaf), 0);
                    while (documents.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
                        int document = documents.docID();
                        totals[leaf.docBase + document] +=
                                combined(inText.scoreOf(document), inFiles.scoreOf(document));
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

    private Occurrences occurrencesIn(LeafReaderContext leaf, FieldScorer scorer) throws IOException {
        List<PostingsEnum> stems =
                postings.of(leaf, scorer.field(), scorer.word().stems());
        return new Occurrences(
                stems, stems.isEmpty() ? new byte[0] : LuceneNorms.of(leaf, scorer.field()), scorer.formula());
    }

    private FieldScorer scorerOf(String field, WordForms word, float weight) {
        long documents = weights.documents();
        int frequency = weights.documentFrequency(word);
        return new FieldScorer(
                field,
                word,
                bm25.scorer(
                        weight,
                        new CollectionStatistics(
                                field, documents, documents, documents * weights.averageLength(field), documents),
                        new TermStatistics(new BytesRef(word.stem()), frequency, frequency)));
    }

    private static float combined(float inText, float inFiles) {
        return Math.max(inText, inFiles) + TermWeights.TIE_BREAKER * Math.min(inText, inFiles);
    }
}
