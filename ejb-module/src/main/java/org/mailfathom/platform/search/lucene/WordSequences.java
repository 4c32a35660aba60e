package org.mailfathom.platform.search.lucene;

import static org.mailfathom.platform.search.index.WeightedWords.WEIGHT_BITS;

import java.util.Arrays;
import java.util.List;
import org.apache.lucene.util.ArrayUtil;
import org.mailfathom.platform.search.index.WeightedWords;
import org.mailfathom.platform.search.query.WordStemmer;
import org.mailfathom.platform.search.query.WordTokenizer;

/** The words of documents as numbers, in the order in which they were written. One field of one document is a sequence. */
final class WordSequences {
    /** Stands between two texts of a field, so that no phrase reaches from one into the next. */
    static final int GAP = -1;

    private static final int MAX_GROWTH = 1 << 20;

    final Vocabulary vocabulary;

    /** A word's number above its weight, or a {@link #GAP}. */
    private int[] tokens = new int[1024];

    private int length;

    /** Where each sequence starts in {@link #tokens}, and where the last one ends. */
    private int[] starts = new int[16];

    private int count;
    private int[] scratch = {};

    WordSequences(WordStemmer stemmer) {
        this.vocabulary = new Vocabulary(stemmer);
    }

    /** Adds a sequence with the number {@link #count()}, and gives the sum of its words' weights. With no word it adds none. */
    int add(List<WeightedWords> texts) {
        int start = starts[count];
        int weights = 0;
        length = start;
        for (WeightedWords text : texts) {
            if (!text.continues() && length > start) {
                append(GAP);
            }
            int before = length;
            for (var word = new WordTokenizer(text.text()); word.next(); ) {
                append((vocabulary.numberOf(word) << WEIGHT_BITS) | text.weight());
            }
            weights += (length - before) * text.weight();
        }
        if (weights > 0) {
            starts = ArrayUtil.grow(starts, count + 2);
            starts[++count] = length;
        }
        return weights;
    }

    int count() {
        return count;
    }

    int length() {
        return length;
    }

    int[] tokens() {
        return tokens;
    }

    int startOf(int sequence) {
        return starts[sequence];
    }

    int endOf(int sequence) {
        return starts[sequence + 1];
    }

    /** Room to sort so many tokens in. It is the same for each field, so a flush leaves no large array as garbage. */
    int[] scratch(int size) {
        if (scratch.length < size) {
            scratch = new int[Math.max(size, tokens.length)];
        }
        return scratch;
    }

    /** Keeps the vocabulary and the memory. */
    void clear() {
        length = 0;
        count = 0;
    }

    private void append(int token) {
        if (length == tokens.length) {
            tokens = Arrays.copyOf(tokens, length + Math.min(length, MAX_GROWTH));
        }
        tokens[length++] = token;
    }
}
