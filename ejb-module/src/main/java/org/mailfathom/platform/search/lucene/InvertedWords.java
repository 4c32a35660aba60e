package org.mailfathom.platform.search.lucene;

import static org.mailfathom.platform.search.words.WordSequences.WEIGHT_BITS;
import static org.mailfathom.platform.search.words.WordSequences.WEIGHT_MASK;

import java.io.IOException;
import java.util.Arrays;
import org.apache.lucene.index.BaseTermsEnum;
import org.apache.lucene.index.ImpactsEnum;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.search.words.Vocabulary;
import org.mailfathom.platform.search.words.WordSequences;

/**
 * The terms and postings of one field of a new segment, made from {@link WordSequences} by a counting sort. It can only
 * be read from start to end, and before the next field is made, which is all that a postings format does. A stem's frequency is the sum of its words' weights.
 */
final class InvertedWords extends BaseTermsEnum {

    private static final int BLOCK_BITS = 6;

    private final WordSequences words;
    private final Vocabulary vocabulary;
    private final boolean stemmed;

    /** Lucene's number of each document that has the field. The index into this is called its ordinal. */
    private final int[] documents;

    /** By ordinal, the offset of a document's first token among all tokens of the field. */
    private final int[] offsets;

    /** For each block of offsets, the ordinal of the document in which it begins. */
    private final int[] ordinals;

    /** The numbers of the terms, in their order. */
    private final int[] terms;

    /** The offset above the weight of each token, term after term. */
    private final int[] occurrences;

    /** By the number of a term, where its occurrences end. */
    private final int[] ends;

    private final Postings postings = new Postings();
    private final BytesRef term = new BytesRef();
    private int current = -1;

    /** Each of the documents has the sequence at the same index. */
    InvertedWords(WordSequences words, int[] documents, int[] sequences, boolean stemmed) {
        this.words = words;
        this.vocabulary = words.vocabulary;
        this.stemmed = stemmed;
        this.documents = documents;
        offsets = new int[sequences.length + 1];
        // Each word brings at most one new stem.
        ends = new int[(stemmed ? 2 : 1) * vocabulary.size()];
        for (int ordinal = 0; ordinal < sequences.length; ordinal++) {
            int start = words.startOf(sequences[ordinal]);
            int end = words.endOf(sequences[ordinal]);
            offsets[ordinal + 1] = offsets[ordinal] + end - start;
            count(words.tokens(), start, end);
        }
        ordinals = ordinalsOfBlocks(offsets);

        terms = sortedTerms(ends);
        // Each count becomes the start of its term's occurrences, and reaches their end as they are filled in.
        int total = 0;
        for (int number : terms) {
            int count = ends[number];
            ends[number] = total;
            total += count;
        }
        occurrences = words.scratch(total);
        for (int ordinal = 0; ordinal < sequences.length; ordinal++) {
            int sequence = sequences[ordinal];
            distribute(words.tokens(), words.startOf(sequence), words.endOf(sequence), offsets[ordinal]);
        }
    }

    private int termOf(int token) {
        return stemmed ? words.stemOf(token) : WordSequences.wordOf(token);
    }

    private void count(int[] tokens, int start, int end) {
        for (int at = start; at < end; at++) {
            int number = termOf(tokens[at]);
            if (number != WordSequences.NONE) {
                ends[number]++;
            }
        }
    }

    private static int[] ordinalsOfBlocks(int[] offsets) {
        int[] ordinals = new int[(offsets[offsets.length - 1] >> BLOCK_BITS) + 1];
        int block = 0;
        for (int ordinal = 0; ordinal + 1 < offsets.length; ordinal++) {
            while (block << BLOCK_BITS < offsets[ordinal + 1]) {
                ordinals[block++] = ordinal;
            }
        }
        return ordinals;
    }

    private int[] sortedTerms(int[] counts) {
        int[] used = new int[vocabulary.size()];
        int count = 0;
        for (int number = 0; number < used.length; number++) {
            if (counts[number] > 0) {
                used[count++] = number;
            }
        }
        vocabulary.sort(used, count);
        return Arrays.copyOf(used, count);
    }

    private void distribute(int[] tokens, int start, int end, int offset) {
        int position = offset - 1;
        for (int at = start; at < end; at++) {
            int token = tokens[at];
            int number = termOf(token);
            position += WordSequences.advances(token) ? 1 : 0;
            if (number != WordSequences.NONE) {
                occurrences[ends[number]++] = (position << WEIGHT_BITS) | (token & WEIGHT_MASK);
            }
        }
    }

    @Override
    public @Nullable BytesRef next() {
        return ++current < terms.length ? vocabulary.get(terms[current], term) : null;
    }

    @Override
    public BytesRef term() {
        return term;
    }

    @Override
    public PostingsEnum postings(@Nullable PostingsEnum reuse, int flags) {
        postings.reset(current == 0 ? 0 : ends[terms[current - 1]], ends[terms[current]]);
        return postings;
    }

    @Override
    public SeekStatus seekCeil(BytesRef text) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void seekExact(long ord) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long ord() {
        throw new UnsupportedOperationException();
    }

    @Override
    public int docFreq() {
        throw new UnsupportedOperationException();
    }

    @Override
    public long totalTermFreq() {
        throw new UnsupportedOperationException();
    }

    @Override
    public ImpactsEnum impacts(int flags) {
        throw new UnsupportedOperationException();
    }

    private final class Postings extends PostingsEnum {
        private int document;
        private int documentOffset;
        private int frequency;
        private int nextPosition;
        private int nextDocument;
        private int end;

        void reset(int start, int end) {
            this.document = -1;
            this.nextDocument = start;
            this.end = end;
        }

        @Override
        public int nextDoc() {
            int at = nextDocument;
            if (at == end) {
                document = NO_MORE_DOCS;
                return document;
            }
            int offset = occurrences[at] >>> WEIGHT_BITS;
            int ordinal = ordinals[offset >> BLOCK_BITS];
            while (offsets[ordinal + 1] <= offset) {
                ordinal++;
            }
            int limit = offsets[ordinal + 1] << WEIGHT_BITS;
            int weights = 0;
            do {
                weights += occurrences[at++] & WEIGHT_MASK;
            } while (at < end && occurrences[at] < limit);
            frequency = stemmed ? weights : at - nextDocument;
            nextPosition = nextDocument;
            nextDocument = at;
            documentOffset = offsets[ordinal];
            document = documents[ordinal];
            return document;
        }

        @Override
        public int docID() {
            return document;
        }

        @Override
        public int freq() {
            return frequency;
        }

        @Override
        public int nextPosition() {
            return (occurrences[nextPosition++] >>> WEIGHT_BITS) - documentOffset;
        }

        @Override
        public int startOffset() {
            return -1;
        }

        @Override
        public int endOffset() {
            return -1;
        }

        @Override
        public @Nullable BytesRef getPayload() {
            return null;
        }

        @Override
        public int advance(int target) throws IOException {
            return slowAdvance(target);
        }

        @Override
        public long cost() {
            return documents.length;
        }
    }
}
