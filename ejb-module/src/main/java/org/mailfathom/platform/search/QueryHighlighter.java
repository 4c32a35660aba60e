package org.mailfathom.platform.search;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.search.query.RankedQuery;
import org.mailfathom.platform.search.query.WordStemmer;
import org.mailfathom.platform.search.query.WordTokenizer;

/** Finds a search's words in a text: single ones in any of their forms, and phrases as they are. It is not thread-safe. */
public final class QueryHighlighter {
    /** Enough to choose from; a log file may repeat one word without end. */
    private static final int MAX_HITS = 300;

    /** The characters that are in no word, and end any. Some beyond ASCII do that too, which is left to the tokenizer. */
    private static final CharMatcher SEPARATOR = new CharMatcher() {
        @Override
        public boolean matches(char character) {
            return character < 0x80 && !Character.isLetterOrDigit(character);
        }
    };

    /** These bits of an ASCII letter are the same in either case. */
    private static final int LETTER_BITS = 0x1F;

    private static final Comparator<Hit> IN_TEXT_ORDER =
            Comparator.comparingInt(Hit::start).thenComparingInt(hit -> -hit.end());

    /** {@code sought} is the same for the hits of one word or phrase. */
    record Hit(int start, int end, Object sought) {}

    private final WordStemmer stemmer = new WordStemmer();
    private final Map<String, String> stemsByWord = new HashMap<>();
    private final Set<String> soughtStems;

    /** The beginning of each word that may be a hit, or a part of one. A stem differs from its word only in its last two letters. */
    private final String[] beginnings;

    /** For each first letter of those, a bit for each second one. */
    private final int[] secondLetters = new int[LETTER_BITS + 1];

    private final ListMultimap<String, List<String>> phrasesByLastWord;
    private final int longest;

    QueryHighlighter(RankedQuery query, Collection<String> corrections) {
        List<List<String>> all = Stream.of(
                        query.bare(),
                        query.required(),
                        corrections.stream().map(List::of).toList())
                .flatMap(List::stream)
                .distinct()
                .toList();
        soughtStems = all.stream()
                .filter(words -> words.size() == 1)
                .map(words -> stemmer.of(words.getFirst()))
                .collect(toSet());
        beginnings = Stream.concat(
                        soughtStems.stream().map(stem -> stem.substring(0, Math.max(1, stem.length() - 2))),
                        all.stream().filter(words -> words.size() > 1).flatMap(List::stream))
                .distinct()
                .toArray(String[]::new);
        for (String beginning : beginnings) {
            secondLetters[beginning.charAt(0) & LETTER_BITS] |=
                    beginning.length() == 1 ? -1 : 1 << (beginning.charAt(1) & LETTER_BITS);
        }
        phrasesByLastWord =
                Multimaps.index(all.stream().filter(words -> words.size() > 1).toList(), List::getLast);
        longest = all.stream().mapToInt(List::size).max().orElse(0);
    }

    public boolean isEmpty() {
        return longest == 0;
    }

    public boolean occursIn(String text) {
        return !in(text).isEmpty();
    }

    /** At most that many characters of a text: its start, and the stretch that has the most of the words. */
    public String excerpt(String text, int characters) {
        if (text.length() <= characters) {
            return text;
        }
        int head = characters / 4;
        int stretch = characters - head;
        List<Hit> hits = in(text);
        ToLongFunction<Hit> richness = first -> hits.stream()
                .filter(hit -> hit.start() >= first.start() && hit.end() <= first.start() + stretch * 3 / 4)
                .map(Hit::sought)
                .distinct()
                .count();
        int from = hits.stream()
                .max(Comparator.comparingLong(richness).thenComparingInt(hit -> -hit.start()))
                .map(hit -> hit.start() - stretch / 4)
                .orElse(0);
        return from <= head
                ? Texts.abbreviated(text, characters)
                : Texts.abbreviated(text, head) + "\n…"
                        + Texts.abbreviated(
                                text.substring(Texts.boundary(text, Math.min(from, text.length() - stretch))), stretch);
    }

    /** In the order of the text, and of two that start together the longer first. */
    List<Hit> in(String text) {
        var walk = new Walk();
        int end = 0;
        for (int at = nextCandidate(text, 0); at >= 0 && walk.hits.size() < MAX_HITS; at = nextCandidate(text, end)) {
            int start = at;
            while (start > end && !SEPARATOR.matches(text.charAt(start - 1))) {
                start--;
            }
            while (end < start && SEPARATOR.matches(text.charAt(end))) {
                end++;
            }
            if (end < start) {
                walk.skipWord();
            }
            end = SEPARATOR.indexIn(text, at);
            end = end < 0 ? text.length() : end;
            walk.take(text.substring(start, end), start);
        }
        walk.hits.sort(IN_TEXT_ORDER);
        return walk.hits;
    }

    /**
     * The next character that is not ASCII, or that begins a word with the right two letters; or -1. Most of a text holds neither,
     * and this passes over it several times as fast as the tokenizer.
     */
    private int nextCandidate(String text, int from) {
        for (int at = from; at < text.length(); at++) {
            char first = text.charAt(at);
            char second = at + 1 < text.length() ? text.charAt(at + 1) : ' ';
            if (first >= 0x80
                    || ((secondLetters[first & LETTER_BITS] & (1 << (second & LETTER_BITS))) != 0
                            && !SEPARATOR.matches(first)
                            && (at == 0 || SEPARATOR.matches(text.charAt(at - 1))))) {
                return at;
            }
        }
        return -1;
    }

    /** Gathers the hits of one text, and remembers as many words as the longest phrase has. */
    private final class Walk {
        private final List<Hit> hits = new ArrayList<>();
        private final String[] recent = new String[longest + 1];
        private final int[] starts = new int[longest + 1];
        private int count;

        void skipWord() {
            recent[count++ % recent.length] = "";
        }

        void take(String stretch, int offset) {
            for (var words = new WordTokenizer(stretch); hits.size() < MAX_HITS && words.next(); ) {
                if (words.startsWithOneOf(beginnings)) {
                    take(words.folded(), offset + words.start(), offset + words.end());
                } else {
                    skipWord();
                }
            }
        }

        private void take(String word, int start, int end) {
            recent[count % recent.length] = word;
            starts[count++ % recent.length] = start;
            String stem = stemsByWord.computeIfAbsent(word, stemmer::of);
            if (soughtStems.contains(stem)) {
                hits.add(new Hit(start, end, stem));
            }
            for (List<String> phrase : phrasesByLastWord.get(word)) {
                int first = count - phrase.size();
                if (first >= 0
                        && IntStream.range(0, phrase.size())
                                .allMatch(i -> phrase.get(i).equals(recent[(first + i) % recent.length]))) {
                    hits.add(new Hit(starts[first % recent.length], end, phrase));
                }
            }
        }
    }
}
