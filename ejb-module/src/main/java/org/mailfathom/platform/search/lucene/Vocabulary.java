package org.mailfathom.platform.search.lucene;

import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.BytesRefBuilder;
import org.apache.lucene.util.BytesRefComparator;
import org.apache.lucene.util.BytesRefHash;
import org.apache.lucene.util.StringSorter;
import org.mailfathom.platform.search.query.WordStemmer;
import org.mailfathom.platform.search.query.WordTokenizer;

/** Numbers words and their stems, from 0 up. Each word is turned into bytes and stemmed only once. */
final class Vocabulary {
    private static final int RECENT_BITS = 16;

    private final BytesRefHash words = new BytesRefHash();
    private final WordStemmer stemmer;

    /** Pairs of a packed word and its number. Most look-ups end here, and touch the memory once. */
    private final long[] recent = new long[2 << RECENT_BITS];

    /** One more than the number of each word's stem, or 0 where nobody has asked for it. */
    private int[] stems = {};

    Vocabulary(WordStemmer stemmer) {
        this.stemmer = stemmer;
    }

    int size() {
        return words.size();
    }

    long bytesUsed() {
        return words.ramBytesUsed() + (long) Integer.BYTES * stems.length;
    }

    /** Of the word that the tokenizer is at. */
    int numberOf(WordTokenizer word) {
        long packed = word.packed();
        if (packed == 0) {
            return numberOf(word.folded());
        }
        int slot = 2 * (int) ((packed * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - RECENT_BITS));
        if (recent[slot] != packed) {
            recent[slot + 1] = numberOf(word.folded());
            recent[slot] = packed;
        }
        return (int) recent[slot + 1];
    }

    int stemOf(int word) {
        if (word >= stems.length || stems[word] == 0) {
            learnStemOf(word);
        }
        return stems[word] - 1;
    }

    /** Points {@code bytes} at a word. */
    BytesRef get(int word, BytesRef bytes) {
        return words.get(word, bytes);
    }

    /** Puts the first so many numbers into the order of their words' bytes. */
    void sort(int[] numbers, int count) {
        new StringSorter(BytesRefComparator.NATURAL) {
            @Override
            protected void get(BytesRefBuilder unused, BytesRef result, int at) {
                words.get(numbers[at], result);
            }

            @Override
            protected void swap(int one, int other) {
                int number = numbers[one];
                numbers[one] = numbers[other];
                numbers[other] = number;
            }
        }.sort(0, count);
    }

    private void learnStemOf(int word) {
        String written = words.get(word, new BytesRef()).utf8ToString();
        String stem = stemmer.of(written);
        stems = ArrayUtil.grow(stems, size());
        stems[word] = 1 + (stem.equals(written) ? word : numberOf(stem));
    }

    private int numberOf(String word) {
        int number = words.add(new BytesRef(word));
        return number < 0 ? -number - 1 : number;
    }
}
