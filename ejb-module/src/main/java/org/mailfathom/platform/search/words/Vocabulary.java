package org.mailfathom.platform.search.words;

import java.util.HashMap;
import java.util.Map;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.BytesRefBuilder;
import org.apache.lucene.util.BytesRefComparator;
import org.apache.lucene.util.BytesRefHash;
import org.apache.lucene.util.StringSorter;

/** Numbers words and their stems, from 0 up. Each word is turned into bytes and stemmed only once. */
public final class Vocabulary {
    private static final int RECENT_BITS = 16;
    private static final long BYTES_OF_A_MAP_ENTRY = 88;
    private static final long KNOWN = 1L << 63;
    private static final long HAS_OWN_LANGUAGE = 1L << 62;
    private static final long HAS_DIGIT = 1L << 61;

    private final BytesRefHash words = new BytesRefHash();
    private final WordStemmer stemmer;

    /** Pairs of a packed word and its entry. Most look-ups end here, and touch the memory once. */
    private final long[] recent = new long[2 << RECENT_BITS];

    /** One more than the number of each word's stem, or 0 where nobody has asked for it. */
    private int[] stems = {};

    /** Of each word that has been asked about: three flags, the languages of its script, and those of which it is a function word. */
    private long[] hints = {};

    /** By a word's number above a language's bit. */
    private final Map<Long, int[]> stemsByLanguage = new HashMap<>();

    Vocabulary(WordStemmer stemmer) {
        this.stemmer = stemmer;
    }

    public int size() {
        return words.size();
    }

    public long bytesUsed() {
        return words.ramBytesUsed()
                + (long) Integer.BYTES * stems.length
                + (long) Long.BYTES * hints.length
                + BYTES_OF_A_MAP_ENTRY * stemsByLanguage.size();
    }

    /**
     * Of the word that the tokenizer is at: its number in the lower half, and above that the languages of which it is a function word.
     * It is negative if the word has a digit or a language of its own.
     */
    long entryOf(WordTokenizer word) {
        long packed = word.packed();
        if (packed == 0) {
            return entryOf(word.folded());
        }
        int slot = 2 * (int) ((packed * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - RECENT_BITS));
        if (recent[slot] != packed) {
            recent[slot + 1] = entryOf(word.folded());
            recent[slot] = packed;
        }
        return recent[slot + 1];
    }

    private long entryOf(String word) {
        int number = numberOf(word);
        long known = hintsOf(number);
        return ((known & (HAS_DIGIT | HAS_OWN_LANGUAGE)) == 0 ? 0 : Long.MIN_VALUE)
                | ((long) functionWordIn(known) << Integer.SIZE)
                | number;
    }

    /** What a word says of its language, packed for the static methods below. */
    long hintsOf(int word) {
        if (word >= hints.length || hints[word] == 0) {
            learnHintsOf(word);
        }
        return hints[word];
    }

    static boolean hasDigit(long hints) {
        return (hints & HAS_DIGIT) != 0;
    }

    static int functionWordIn(long hints) {
        return (int) hints;
    }

    static int languagesWriting(long hints) {
        return (int) ((hints & ~(KNOWN | HAS_OWN_LANGUAGE | HAS_DIGIT)) >>> Integer.SIZE);
    }

    /** As {@link LanguageHints#ofSpelling} gives it. */
    static int ownLanguageIn(long hints) {
        if ((hints & HAS_OWN_LANGUAGE) == 0) {
            return 0;
        }
        int usual = Integer.lowestOneBit(languagesWriting(hints));
        return usual == Language.ENGLISH.bit ? Language.GERMAN.bit : usual;
    }

    /** Its stems in a language other than English. The array is shared, and must not be changed. */
    int[] stemsOf(int word, Language language) {
        return stemsByLanguage.computeIfAbsent(
                ((long) word << Integer.SIZE) | language.bit,
                unused -> LanguageStemmer.of(language).ofText(textOf(word)).stream()
                        .mapToInt(stem -> numberOf(language.tagged(stem)))
                        .toArray());
    }

    /** Its English stem. */
    int stemOf(int word) {
        if (word >= stems.length || stems[word] == 0) {
            learnStemOf(word);
        }
        return stems[word] - 1;
    }

    public String textOf(int word) {
        return words.get(word, new BytesRef()).utf8ToString();
    }

    /** Points {@code bytes} at a word. */
    public BytesRef get(int word, BytesRef bytes) {
        return words.get(word, bytes);
    }

    /** Puts the first so many numbers into the order of their words' bytes. */
    public void sort(int[] numbers, int count) {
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

    private void learnHintsOf(int word) {
        String written = textOf(word);
        hints = ArrayUtil.grow(hints, size());
        hints[word] = KNOWN
                | (Language.hasDigit(written) ? HAS_DIGIT : 0)
                | (LanguageHints.ofSpelling(written) == 0 ? 0 : HAS_OWN_LANGUAGE)
                | ((long) Language.writing(written) << Integer.SIZE)
                | LanguageHints.ofFunctionWord(written);
    }

    private void learnStemOf(int word) {
        String written = textOf(word);
        String stem = stemmer.of(written);
        stems = ArrayUtil.grow(stems, size());
        stems[word] = 1 + (stem.equals(written) ? word : numberOf(stem));
    }

    int numberOf(String word) {
        int number = words.add(new BytesRef(word));
        return number < 0 ? -number - 1 : number;
    }
}
