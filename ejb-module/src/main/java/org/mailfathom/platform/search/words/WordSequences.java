package org.mailfathom.platform.search.words;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.apache.lucene.util.ArrayUtil;

/**
 * The words and stems of documents as numbers, in the order in which they were written. One field of one document is a sequence.
 * Both stores index what this makes of a text. A token is a term's number above its kind and its weight.
 */
public final class WordSequences {
    public static final int WEIGHT_BITS = 4;
    public static final int WEIGHT_MASK = (1 << WEIGHT_BITS) - 1;

    /** Stands between two texts of a field, so that no phrase reaches from one into the next. */
    public static final int GAP = -1;

    /** Of a token that is no term of the field asked for. */
    public static final int NONE = -1;

    // The kinds of token. A word counts for its English stem, unless it is foreign.
    private static final int WORD = 0;
    private static final int FOREIGN_WORD = 1 << WEIGHT_BITS;
    private static final int OTHER_SPELLING = 2 << WEIGHT_BITS;
    private static final int STEM = 3 << WEIGHT_BITS;
    private static final int KIND = 3 << WEIGHT_BITS;
    private static final int TERM_SHIFT = WEIGHT_BITS + 2;

    private static final int MAX_GROWTH = 1 << 20;

    /** Where a number begins or ends. It stands in both places, so that a phrase can lead up to it or go on from it. */
    private record NumberEdge(int offset, String term, boolean begins) {}

    public final Vocabulary vocabulary;

    private int[] tokens = new int[1024];
    private int length;

    /** Where each sequence starts in {@link #tokens}, and where the last one ends. */
    private int[] starts = new int[16];

    private int count;
    private int[] scratch = {};

    // Of the sequence under way.
    private boolean stemmed;
    private int weights;

    /** The first token whose language has yet to be settled. */
    private int unsettled;

    private LineSelector selector = new LineSelector();

    private final Queue<NumberEdge> edges = new PriorityQueue<>(Comparator.comparingInt(NumberEdge::offset));

    public WordSequences(WordStemmer stemmer) {
        this.vocabulary = new Vocabulary(stemmer);
    }

    /** The term that a token is in a field of words, or {@link #NONE}. */
    public static int wordOf(int token) {
        return (token & KIND) == STEM ? NONE : token >>> TERM_SHIFT;
    }

    /** Whether a token takes the next position. Any other stands where the one before it does. */
    public static boolean advances(int token) {
        return (token & KIND) <= FOREIGN_WORD || token == GAP;
    }

    /** The term that a token is in a field of stems, or {@link #NONE}. */
    public int stemOf(int token) {
        if ((token & KIND) == WORD) {
            return vocabulary.stemOf(token >>> TERM_SHIFT);
        }
        return (token & KIND) == STEM && token != GAP ? token >>> TERM_SHIFT : NONE;
    }

    /** Begins a sequence with the number {@link #count()}. Without {@code stemmed}, its languages are not looked for. */
    public void begin(boolean stemmed) {
        this.stemmed = stemmed;
        length = starts[count];
        weights = 0;
        unsettle();
    }

    /** With {@code continues}, a phrase may reach from the text before into this one. */
    public void add(String text, int weight, boolean continues) {
        if (!continues && length > starts[count]) {
            append(GAP);
        }
        selector.begin(text);
        var numbers = new NumberScanner(text);
        var word = new WordTokenizer(text);
        for (int rare = addPlainWords(word, weight); rare != NONE; rare = addPlainWords(word, weight)) {
            addRareWord(word, rare, weight, numbers);
        }
        edges.clear();
    }

    /** Gives the texts so far their stems in other languages than English. Later texts of the sequence get languages of their own. */
    public void settleLanguages() {
        List<ScoredLine> lines = stemmed ? selector.lines() : List.of();
        if (!lines.isEmpty()) {
            addStems(lines, new LineLanguages(lines, selector.isMostlyEnglish()));
        }
        unsettle();
    }

    /** Gives the sum of the weights of the sequence's words. With no word, no sequence is added. */
    public int end() {
        settleLanguages();
        if (weights > 0) {
            starts = ArrayUtil.grow(starts, count + 2);
            starts[++count] = length;
        }
        return weights;
    }

    public int count() {
        return count;
    }

    public int length() {
        return length;
    }

    public int[] tokens() {
        return tokens;
    }

    public int startOf(int sequence) {
        return starts[sequence];
    }

    public int endOf(int sequence) {
        return starts[sequence + 1];
    }

    /** Room to sort so many tokens in. It is the same for each field, so a flush leaves no large array as garbage. */
    public int[] scratch(int size) {
        if (scratch.length < size) {
            scratch = new int[Math.max(size, tokens.length)];
        }
        return scratch;
    }

    /** Keeps the vocabulary and the memory. */
    public void clear() {
        length = 0;
        count = 0;
    }

    private void unsettle() {
        selector = new LineSelector();
        unsettled = length;
    }

    /** Stops at the next rare word and gives its number, or {@link #NONE} at the end. Nearly every word of an English text is added here. */
    private int addPlainWords(WordTokenizer word, int weight) {
        int first = length;
        int english = 0;
        int rare = NONE;
        int withinNumber = edges.isEmpty() ? 0 : Vocabulary.RARE;
        while (word.next()) {
            int entry = vocabulary.entryOf(word) | withinNumber;
            if ((entry & Vocabulary.RARE) != 0) {
                rare = entry >>> Vocabulary.FLAG_BITS;
                break;
            }
            english += entry & Vocabulary.ENGLISH_FUNCTION_WORD;
            append(((entry >>> Vocabulary.FLAG_BITS) << TERM_SHIFT) | WORD | weight);
        }
        selector.skip(length - first, english);
        weights += (length - first) * weight;
        return rare;
    }

    /** One that may be foreign, or a part of a number. */
    private void addRareWord(WordTokenizer word, int number, int weight, NumberScanner numbers) {
        long hints = vocabulary.hintsOf(number);
        if (Vocabulary.hasDigit(hints)) {
            findEdges(numbers, numbers.runAt(word.start()));
            // A number may begin with the capitals before this word.
            addEdgesBefore(word.start(), weight);
        }
        selector.take(word, hints);
        append((number << TERM_SHIFT) | WORD | weight);
        weights += weight;
        if (word.transcribed() instanceof String transcribed) {
            addSpelling(transcribed, weight);
        }
        addEdgesBefore(word.end(), weight);
    }

    private void findEdges(NumberScanner numbers, List<NumberScanner.Block> run) {
        if (!run.isEmpty()) {
            for (JoinedNumber number : JoinedNumber.inRun(numbers, run)) {
                for (String term : number.terms()) {
                    edges.add(new NumberEdge(number.start(), term, true));
                    edges.add(new NumberEdge(number.end() - 1, term, false));
                }
            }
        }
    }

    private void addEdgesBefore(int offset, int weight) {
        while (!edges.isEmpty() && edges.element().offset() < offset) {
            NumberEdge edge = edges.remove();
            addSpelling(edge.term(), edge.begins() ? weight : 0);
        }
    }

    /** With no weight, it counts for no stem. */
    private void addSpelling(String term, int weight) {
        int number = vocabulary.numberOf(term);
        append((number << TERM_SHIFT) | OTHER_SPELLING);
        if (stemmed && weight > 0) {
            append((vocabulary.stemOf(number) << TERM_SHIFT) | STEM | weight);
        }
    }

    private void addStems(List<ScoredLine> lines, LineLanguages languages) {
        int at = unsettled;
        int words = 0;
        for (ScoredLine line : lines) {
            for (; words < line.firstWord; at++) {
                words += (tokens[at] & KIND) <= FOREIGN_WORD ? 1 : 0;
            }
            addStems(line, at, languages.of(line));
        }
    }

    /** For the words of a line that is in those languages. They are the first from that token on. */
    private void addStems(ScoredLine line, int from, int ofLine) {
        int previous = NONE;
        for (int at = from, index = 0; index < line.words; at++) {
            int token = tokens[at];
            if ((token & KIND) == WORD) {
                int word = token >>> TERM_SHIFT;
                int those = languagesOf(word, ofLine, line.lettersOf(index));
                if (those != 0 && (those & Language.ENGLISH.bit) == 0) {
                    tokens[at] |= FOREIGN_WORD;
                }
                for (int rest = those & ~Language.ENGLISH.bit; rest != 0; rest &= rest - 1) {
                    addStemsOf(word, Language.firstIn(rest), token & WEIGHT_MASK);
                }
                // Strom-Rechnung is also written as one word.
                if (line.hasHyphenBefore(index) && (those & Language.GERMAN.bit) != 0 && previous != NONE) {
                    String stem = LanguageStemmer.of(Language.GERMAN)
                            .stemOf(vocabulary.textOf(previous) + vocabulary.textOf(word));
                    append((vocabulary.numberOf(Language.GERMAN.tagged(stem)) << TERM_SHIFT)
                            | STEM
                            | (token & WEIGHT_MASK));
                }
                previous = those == 0 ? NONE : word;
                index++;
            }
        }
    }

    private int languagesOf(int word, int ofLine, int withItsLetters) {
        long hints = vocabulary.hintsOf(word);
        int possible = Vocabulary.languagesWriting(hints);
        int those = (ofLine & possible) != 0 ? ofLine & possible : Integer.lowestOneBit(possible);
        if ((those & withItsLetters) == 0) {
            those |= Integer.lowestOneBit(withItsLetters & possible);
        }
        return those | Vocabulary.ownLanguageIn(hints);
    }

    private void addStemsOf(int word, Language language, int weight) {
        for (int stem : vocabulary.stemsOf(word, language)) {
            append((stem << TERM_SHIFT) | STEM | weight);
        }
    }

    private void append(int token) {
        if (length == tokens.length) {
            tokens = Arrays.copyOf(tokens, length + Math.min(length, MAX_GROWTH));
        }
        tokens[length++] = token;
    }
}
