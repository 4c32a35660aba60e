package org.mailfathom.platform.search.words;

import java.util.Set;
import org.mailfathom.platform.core.ClasspathText;
import org.tartarus.snowball.ext.EnglishStemmer;

/** Brings the forms of an English word together. {@link Language} has the other languages. It is not thread-safe. */
public final class WordStemmer {
    private static final Set<String> STOP_WORDS = Language.ENGLISH.functionWords();

    /** Words with which a sentence says that something was said or is looked for. They tell no document from another. */
    private static final Set<String> FRAMING =
            Set.copyOf(WordTokenizer.of(ClasspathText.of(WordStemmer.class, "framing.txt")));

    /** A cached word is packed into 60 bits, at five a letter. */
    private static final int MAX_CACHED_LENGTH = 12;

    /** Pairs of a recent word and its stem, as numbers: asking then touches the memory once, and leaves no garbage that lives long. */
    private final long[] recent;

    private final EnglishStemmer stemmer = new EnglishStemmer();

    /** A stemmer with almost no cache, for the few words of a query. */
    public WordStemmer() {
        this(1);
    }

    /** It remembers up to that many words, a power of two. */
    private WordStemmer(int words) {
        recent = new long[2 * words];
    }

    /** For a store that takes one change at a time. */
    public static WordStemmer forIndexing() {
        return new WordStemmer(1 << 16);
    }

    public static boolean isStopWord(String word) {
        return STOP_WORDS.contains(word);
    }

    public static boolean isFraming(String word) {
        return FRAMING.contains(word);
    }

    public String of(String word) {
        if (word.length() < 3 || word.charAt(word.length() - 1) < 'a' || word.charAt(word.length() - 1) > 'z') {
            return word;
        }
        long packed = pack(word);
        int slot = (int) ((packed * 0x9E3779B97F4A7C15L) >>> 32) & (recent.length - 2);
        if (packed != 0 && recent[slot] == packed) {
            return recent[slot + 1] == packed ? word : unpack(recent[slot + 1]);
        }
        stemmer.setCurrent(word);
        stemmer.stem();
        String stem = stemmer.getCurrent();
        if (packed != 0 && pack(stem) != 0) {
            recent[slot] = packed;
            recent[slot + 1] = pack(stem);
        }
        return stem;
    }

    /** 0 for a word that is too long, or has more than the letters a to z. */
    private static long pack(String word) {
        long packed = 0;
        for (int at = word.length() - 1; at >= 0; at--) {
            char letter = word.charAt(at);
            if (at >= MAX_CACHED_LENGTH || letter < 'a' || letter > 'z') {
                return 0;
            }
            packed = (packed << 5) | (letter - 'a' + 1);
        }
        return packed;
    }

    private static String unpack(long packed) {
        var word = new StringBuilder(MAX_CACHED_LENGTH);
        for (long rest = packed; rest != 0; rest >>>= 5) {
            word.append((char) ('a' - 1 + (rest & 31)));
        }
        return word.toString();
    }
}
