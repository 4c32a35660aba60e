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
    // The flags of an entry, below the word's number.
    static final int FLAG_BITS = 2;

    /** The word is a function word of English, and of no other language. */
    static final int ENGLISH_FUNCTION_WORD = 1;

    /** The word has a digit, or may be foreign. */
    static final int RARE = 2;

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

    /** Of the word that the tokenizer is at: its number above its flags. */
    int entryOf(WordTokenizer word) {
        long packed = word.packed();
        int slot = 2 * (int) ((packed * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - RECENT_BITS));
        return packed != 0 && recent[slot] == packed ? (int) recent[slot + 1] : lookUp(word, slot);
    }

    private int lookUp(WordTokenizer word, int slot) {
        int number = numberOf(word.folded());
        hints = ArrayUtil.grow(hints, size());
        if (hints[number] == 0) {
            hints[number] = hintsFor(word.folded());
        }
        int functionWord = functionWordIn(hints[number]);
        boolean rare = !word.isAscii()
                || (hints[number] & (HAS_DIGIT | HAS_OWN_LANGUAGE)) != 0
                || (functionWord != 0 && (functionWord & Language.ENGLISH.bit) == 0);
        int entry = (number << FLAG_BITS)
                | (rare ? RARE : 0)
                | (functionWord == Language.ENGLISH.bit ? ENGLISH_FUNCTION_WORD : 0);
        recent[slot] = word.packed();
        recent[slot + 1] = entry;
        return entry;
    }

    /** What a word that has an entry says of its language, packed for the static methods below. */
    long hintsOf(int word) {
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

    private static long hintsFor(String word) {
        return Language.hasDigit(word)
                ? KNOWN | HAS_DIGIT
                : KNOWN
                        | (LanguageHints.ofSpelling(word) == 0 ? 0 : HAS_OWN_LANGUAGE)
                        | ((long) Language.writing(word) << Integer.SIZE)
                        | LanguageHints.ofFunctionWord(word);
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
