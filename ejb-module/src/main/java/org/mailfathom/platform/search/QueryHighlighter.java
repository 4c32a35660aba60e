package org.mailfathom.platform.search;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.search.query.RankedQuery;
import org.mailfathom.platform.search.words.FormMatcher;
import org.mailfathom.platform.search.words.JoinedNumber;
import org.mailfathom.platform.search.words.WordForms;
import org.mailfathom.platform.search.words.WordTokenizer;

/** Finds a search's words in a text: single ones in any of their forms, numbers however they are grouped, and phrases as they are. It is not thread-safe. */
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

    private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

    /** These bits of an ASCII letter are the same in either case. */
    private static final int LETTER_BITS = 0x1F;

    private static final Comparator<Hit> IN_TEXT_ORDER =
            Comparator.comparingInt(Hit::start).thenComparingInt(hit -> -hit.end());

    /** {@code sought} is the same for the hits of one word or phrase. */
    record Hit(int start, int end, Object sought) {}

    private final FormMatcher forms;

    /** The beginning of each ASCII word that may be a hit, or a part of one. */
    private final String[] beginnings;

    /** What such a word may hold further on, if it is a compound. */
    private final String[] innerParts;

    /** For each first letter of the beginnings, a bit for each second one. */
    private final int[] secondLetters;

    /** Likewise for the second and third letters of the inner parts, each of which is a beginning too. */
    private final int[] innerThirdLetters;

    private final boolean seeksNumber;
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
        List<String> singles = all.stream()
                .filter(words -> words.size() == 1)
                .map(List::getFirst)
                .toList();
        forms = new FormMatcher(Lists.transform(singles, query.words()::formsOf));
        beginnings = Stream.concat(
                        forms.beginnings(),
                        all.stream().filter(words -> words.size() > 1).flatMap(List::stream))
                .distinct()
                .toArray(String[]::new);
        innerParts = forms.innerParts().distinct().toArray(String[]::new);
        secondLetters = secondLettersOf(beginnings);
        innerThirdLetters = secondLettersOf(
                Stream.of(innerParts).map(part -> part.substring(1)).toArray(String[]::new));
        seeksNumber = singles.stream().anyMatch(word -> word.length() > 3 && DIGIT.matchesAnyOf(word));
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
        var walk = new Walk(text);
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
            walk.take(start, end);
        }
        if (seeksNumber) {
            walk.takeNumbers();
        }
        walk.hits.sort(IN_TEXT_ORDER);
        return walk.hits;
    }

    /**
     * The next character that is not ASCII, that begins a word with the right two letters, or that begins an inner part; or -1. Most of a text holds neither,
     * and this passes over it several times as fast as the tokenizer.
     */
    private int nextCandidate(String text, int from) {
        for (int at = from; at < text.length(); at++) {
            char first = text.charAt(at);
            char second = at + 1 < text.length() ? text.charAt(at + 1) : ' ';
            if (first >= 0x80
                    || (follows(secondLetters, first, second)
                            && !SEPARATOR.matches(first)
                            && (at == 0 || SEPARATOR.matches(text.charAt(at - 1)) || hasInnerPartAt(text, at)))) {
                return at;
            }
        }
        return -1;
    }

    private boolean hasInnerPartAt(String text, int at) {
        if (at + 2 >= text.length()
                || !follows(innerThirdLetters, text.charAt(at + 1), text.charAt(at + 2))
                || !follows(secondLetters, text.charAt(at), text.charAt(at + 1))) {
            return false;
        }
        for (String part : innerParts) {
            if (text.regionMatches(true, at, part, 0, part.length())) {
                return true;
            }
        }
        return false;
    }

    private static boolean follows(int[] secondLetters, char first, char second) {
        return (secondLetters[first & LETTER_BITS] & (1 << (second & LETTER_BITS))) != 0;
    }

    private static int[] secondLettersOf(String[] words) {
        int[] secondLetters = new int[LETTER_BITS + 1];
        for (String word : words) {
            secondLetters[word.charAt(0) & LETTER_BITS] |=
                    word.length() == 1 ? -1 : 1 << (word.charAt(1) & LETTER_BITS);
        }
        return secondLetters;
    }

    /** Gathers the hits of one text, and remembers as many words as the longest phrase has. */
    private final class Walk {
        private final String text;
        private final List<Hit> hits = new ArrayList<>();
        private final String[] recent = new String[longest + 1];
        private final String[] recentTranscribed = new String[longest + 1];
        private final int[] starts = new int[longest + 1];
        private int count;

        Walk(String text) {
            this.text = text;
        }

        void skipWord() {
            remember("", "", 0);
        }

        void take(int from, int to) {
            for (var word = new WordTokenizer(text.substring(from, to)); hits.size() < MAX_HITS && word.next(); ) {
                int start = from + word.start();
                int end = from + word.end();
                if (text.startsWith("-", end)) {
                    takeHyphenated(word.folded(), start, end + 1);
                }
                if (!word.isAscii() || word.startsWithOneOf(beginnings) || hasInnerPart(start, end)) {
                    take(word, start, end);
                } else {
                    skipWord();
                }
            }
        }

        void takeNumbers() {
            for (JoinedNumber number : JoinedNumber.inText(text)) {
                for (String term : number.terms()) {
                    if (hits.size() < MAX_HITS && forms.ofTerm(term) instanceof WordForms sought) {
                        hits.add(new Hit(number.start(), number.end(), sought.stem()));
                    }
                }
            }
        }

        private boolean hasInnerPart(int start, int end) {
            for (int at = start + 1; at < end; at++) {
                if (hasInnerPartAt(text, at)) {
                    return true;
                }
            }
            return false;
        }

        private void takeHyphenated(String first, int start, int next) {
            int end = SEPARATOR.indexIn(text, next);
            var second = new WordTokenizer(text.substring(next, end < 0 ? text.length() : end));
            if (second.next()
                    && second.start() == 0
                    && forms.ofHyphenated(first, second.folded()) instanceof WordForms sought) {
                hits.add(new Hit(start, next + second.end(), sought.stem()));
            }
        }

        private void take(WordTokenizer word, int start, int end) {
            String transcribed = requireNonNullElse(word.transcribed(), word.folded());
            remember(word.folded(), transcribed, start);
            if (forms.of(word, text, start) instanceof WordForms sought) {
                hits.add(new Hit(start, end, sought.stem()));
            }
            takePhrases(word.folded(), end);
            if (!transcribed.equals(word.folded())) {
                takePhrases(transcribed, end);
            }
        }

        private void takePhrases(String lastWord, int end) {
            for (List<String> phrase : phrasesByLastWord.get(lastWord)) {
                int first = count - phrase.size();
                if (first >= 0
                        && IntStream.range(0, phrase.size()).allMatch(i -> wasWritten(first + i, phrase.get(i)))) {
                    hits.add(new Hit(starts[first % recent.length], end, phrase));
                }
            }
        }

        private boolean wasWritten(int number, String word) {
            return word.equals(recent[number % recent.length])
                    || word.equals(recentTranscribed[number % recent.length]);
        }

        private void remember(String word, String transcribed, int start) {
            int place = count++ % recent.length;
            recent[place] = word;
            recentTranscribed[place] = transcribed;
            starts[place] = start;
        }
    }
}
