package org.mailfathom.search;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.Set;
import org.apache.lucene.analysis.snowball.SnowballFilter;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.ResourceText;
import org.mailfathom.query.Words;
import org.tartarus.snowball.ext.EnglishStemmer;

/** Brings the forms of an English word together. Other languages' words mostly pass as they are. One thread uses one of these. */
final class Stems {
    /** Snowball's list, with each word as {@link Words} would part it. */
    private static final Set<String> TOO_COMMON = ResourceText.of(SnowballFilter.class, "english_stop.txt")
            .lines()
            .flatMap(line -> Words.of(line.replaceFirst("\\|.*", "")).stream())
            .collect(toUnmodifiableSet());

    /** With these, a sentence says that it is about a mail and what was said there, which holds for every mail. */
    private static final Set<String> FRAMING = Set.copyOf(Words.of(ResourceText.of(Stems.class, "framing.txt")));

    private record Stemmed(String word, String stem) {}

    /** By the hash of the word. A race loses an entry at worst. */
    private static final @Nullable Stemmed[] RECENT = new Stemmed[1 << 15];

    private final EnglishStemmer stemmer = new EnglishStemmer();

    static boolean isTooCommon(String word) {
        return TOO_COMMON.contains(word);
    }

    static boolean isFraming(String word) {
        return FRAMING.contains(word);
    }

    String of(String word) {
        if (word.length() < 3 || word.charAt(word.length() - 1) < 'a' || word.charAt(word.length() - 1) > 'z') {
            return word;
        }
        int slot = word.hashCode() & (RECENT.length - 1);
        if (RECENT[slot] instanceof Stemmed recent && recent.word().equals(word)) {
            return recent.stem();
        }
        stemmer.setCurrent(word);
        stemmer.stem();
        var stemmed = new Stemmed(word, stemmer.getCurrent());
        RECENT[slot] = stemmed;
        return stemmed.stem();
    }
}
