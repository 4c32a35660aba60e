package org.mailfathom.platform.search.words;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * Tells the languages of each line or sentence of one document, by its function words and its accented letters. A line with
 * too few of them is in the document's main languages. Where it is in doubt, a line gets several. Once a document is
 * clearly English it is only skimmed, for an accent or for two function words in a row that belong to another language.
 */
final class LineLanguages {
    private static final int ENGLISH = Language.ENGLISH.bit;

    /** What a function word counts. One of a single letter counts half, and so does an accented name. */
    private static final int POINTS = 2;

    /** With so many points, a line speaks for itself. */
    private static final int CLEAR = 2 * POINTS;

    /** A document with fewer points may be a greeting and a signature around a few words in another language. */
    private static final int AMPLE = 8 * POINTS;

    private static final int MAX_GUESSED_LINES = 8;
    private static final int MAX_GUESSED_WORDS = 6;
    private static final char FIRST_BEYOND_LATIN = 0x250;
    private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();
    private static final int NEIGHBOURHOOD = 400;

    /** Each of these is a word in none of the other languages. */
    private static final List<String> SURELY_ENGLISH =
            List.of(" the ", " and ", " you", " that ", " with ", " this ", " from ");

    private static final CharMatcher NOT_PROSE = CharMatcher.anyOf("@/_=0123456789");

    /** It ends before the token {@code end}. {@code winners} are the languages that have its highest number of {@code points}. */
    record Line(String text, int from, int to, int end, int winners, int points) {}

    private final int[] points = new int[Integer.SIZE];
    private final int[] totals = new int[Integer.SIZE];
    private final List<Line> lines = new ArrayList<>();

    /** The languages that have points in this line. */
    private int counted;

    /** Those that have won a clear line. */
    private int seen;

    private String text = "";
    private int from;
    private int to;
    private int guesses;

    private boolean skimming;

    /** While skimming: the languages of the last function word, and how many English ones there have been. */
    private int lastFunctionWord;

    private int skimmedEnglish;
    private final IntUnaryOperator tokenOfEarlierWord;

    /** The function gives the token of the word that came so many words before the next one. */
    LineLanguages(IntUnaryOperator tokenOfEarlierWord) {
        this.tokenOfEarlierWord = tokenOfEarlierWord;
    }

    /** Whether the line around an offset is plainly English. It is quick, and reads only the neighbourhood. */
    static boolean isEnglishAt(String text, int offset) {
        int from = Math.max(0, offset - NEIGHBOURHOOD);
        int to = Math.min(text.length(), offset + NEIGHBOURHOOD);
        int start = startOfLine(text, offset, from);
        int end = offset;
        while (end < to && !endsLine(text, end)) {
            end++;
        }
        if (hasEnglish(text, start, end)) {
            return true;
        }
        if (!hasEnglish(text, from, to)) {
            return false;
        }
        Line line = whole(text.substring(start, end));
        return line.points() < CLEAR || (line.winners() & ENGLISH) != 0;
    }

    private static int startOfLine(String text, int offset, int limit) {
        int start = offset;
        while (start > limit && !endsLine(text, start - 1)) {
            start--;
        }
        return start;
    }

    private static boolean hasEnglish(String text, int from, int to) {
        for (String word : SURELY_ENGLISH) {
            if (text.indexOf(word, from, to) >= 0) {
                return true;
            }
        }
        return false;
    }

    /** The languages whose function words a query has most of; 0 if it has too few to tell. */
    static int ofQuery(String text) {
        Line line = whole(text);
        return line.points() >= CLEAR ? line.winners() : 0;
    }

    private static Line whole(String text) {
        var languages = new LineLanguages(words -> 0);
        languages.begin(text);
        for (var word = new WordTokenizer(text); word.next(); ) {
            languages.count(word, LanguageHints.ofFunctionWord(word.folded()), LanguageHints.ofLetters(word));
        }
        return languages.close(0);
    }

    void begin(String next) {
        text = next;
        from = 0;
        to = 0;
    }

    /** Takes the text's next word, which is that token of the document, and the languages of which it is a function word or has the letters. It says whether a hyphen joins it to the last. */
    boolean take(WordTokenizer word, int token, int functionWord, int letters) {
        if (skimming) {
            int both = functionWord & lastFunctionWord;
            lastFunctionWord = functionWord == 0 ? lastFunctionWord : functionWord;
            skimmedEnglish += functionWord & ENGLISH;
            // English has the lowest bit.
            if (Integer.lowestOneBit(both) <= ENGLISH && letters == 0) {
                return false;
            }
            resumeAt(word.start());
        }
        return read(word, token, functionWord, letters);
    }

    /** Goes back to the start of the line in which a word begins, and counts up to that word. */
    private void resumeAt(int offset) {
        int start = startOfLine(text, offset, Math.max(from, offset - NEIGHBOURHOOD));
        int words = 0;
        to = start;
        for (var word = new WordTokenizer(text, start); word.next() && word.start() < offset; words++) {
            count(word, LanguageHints.ofFunctionWord(word.folded()), 0);
            to = word.end();
        }
        endSkimmed(tokenOfEarlierWord.applyAsInt(words));
        from = start;
        skimming = false;
    }

    private void endSkimmed(int token) {
        lines.add(new Line(text, from, from, token, ENGLISH, CLEAR));
        totals[0] += POINTS * skimmedEnglish;
        skimmedEnglish = 0;
    }

    private boolean read(WordTokenizer word, int token, int functionWord, int letters) {
        char between = word.start() - to == 1 && to > 0 ? text.charAt(to) : 0;
        if (between != ' ') {
            endIfBrokenBefore(word.start(), token);
        }
        to = word.end();
        if (letters != 0) {
            skimming = false;
        }
        if (skimming) {
            lastFunctionWord = functionWord;
        } else if ((functionWord | letters) != 0) {
            count(word, functionWord, letters);
        }
        return between == '-';
    }

    private void endIfBrokenBefore(int word, int token) {
        for (int at = to; at < word; at++) {
            if (endsLine(text, at)) {
                end(token);
                from = word;
                skimming = seen == ENGLISH && totals[0] >= AMPLE;
                return;
            }
        }
    }

    /** Ends the line before that token. */
    void end(int token) {
        if (skimming) {
            endSkimmed(token);
        } else if (to > from) {
            Line line = close(token);
            lines.add(line);
            int credited = line.points() >= CLEAR ? line.winners() : line.winners() & ENGLISH;
            seen |= credited;
            for (int rest = credited; rest != 0; rest &= rest - 1) {
                totals[Integer.numberOfTrailingZeros(rest)] += line.points();
            }
        }
    }

    List<Line> lines() {
        return lines;
    }

    /** The languages of the document as a whole: English unless it is far behind, and likewise the foremost of the others. */
    int main() {
        int others = most(totals, seen & ~ENGLISH);
        int english = most(totals, ENGLISH);
        return (4 * english >= others ? ENGLISH : 0)
                | (4 * others >= english ? reaching(totals, seen & ~ENGLISH, others - others / 4) : 0);
    }

    /** Ask it once for each line, in their order, when all have been taken. */
    int of(Line line, int main) {
        int winners = line.winners();
        boolean scant = most(totals, seen) < AMPLE;
        if (line.points() >= CLEAR && (winners & ENGLISH) != 0) {
            return ENGLISH | (winners & main);
        }
        int languages = main;
        if (line.points() >= CLEAR) {
            languages = (winners & main) != 0 && !scant ? (winners & main) | (main & ENGLISH) : winners | main;
        } else if (scant && (winners & ENGLISH) == 0) {
            languages |= winners;
        }
        return scant && winners != ENGLISH ? languages | guess(line) : languages;
    }

    /** Starts on another document. */
    void clear() {
        lines.clear();
        Arrays.fill(totals, 0);
        seen = 0;
        guesses = 0;
        skimming = false;
    }

    /** Where some of the document is English, a lone word or a name is no reason to think of another language. */
    private int guess(Line line) {
        if (guesses == MAX_GUESSED_LINES) {
            return 0;
        }
        List<String> prose = new ArrayList<>();
        boolean anySmall = false;
        for (String word : WORDS.split(line.text().substring(line.from(), line.to()))) {
            if (NOT_PROSE.matchesNoneOf(word) && word.charAt(0) < FIRST_BEYOND_LATIN) {
                prose.add(word);
                anySmall |= Character.isLowerCase(word.charAt(0));
            }
        }
        // A longer line would have function words, if it were in one of the languages.
        boolean telling = anySmall && prose.size() >= 2 && prose.size() <= MAX_GUESSED_WORDS;
        if (prose.isEmpty() || (!telling && most(totals, ENGLISH) >= CLEAR)) {
            return 0;
        }
        guesses++;
        return LanguageGuesser.guess(String.join(" ", prose));
    }

    private void count(WordTokenizer word, int functionWord, int letters) {
        if (letters != 0) {
            add(letters, Character.isUpperCase(text.charAt(word.start())) ? POINTS / 2 : POINTS);
        }
        if (functionWord != 0 && standsInProse(word)) {
            add(functionWord, word.end() - word.start() == 1 ? POINTS / 2 : POINTS);
        }
    }

    private void add(int languages, int more) {
        counted |= languages;
        for (int rest = languages; rest != 0; rest &= rest - 1) {
            points[Integer.numberOfTrailingZeros(rest)] += more;
        }
    }

    private Line close(int token) {
        int most = most(points, counted);
        var line = new Line(text, from, to, token, reaching(points, counted, most), most);
        for (; counted != 0; counted &= counted - 1) {
            points[Integer.numberOfTrailingZeros(counted)] = 0;
        }
        return line;
    }

    /** The com and de of an address are no words of Portuguese. */
    private boolean standsInProse(WordTokenizer word) {
        char before = word.start() == 0 ? ' ' : text.charAt(word.start() - 1);
        char after = word.end() == text.length() ? ' ' : text.charAt(word.end());
        return !joins(before) && (!joins(after) || endsLine(text, word.end()));
    }

    private static boolean joins(char character) {
        return switch (character) {
            case '.', '/', '@', '_', '-', '=', '&', '%', '\\', '$', ':' -> true;
            default -> false;
        };
    }

    private static boolean endsLine(String text, int at) {
        return switch (text.charAt(at)) {
            case '\n' -> true;
            case '.', '!', '?' -> at + 1 == text.length() || text.charAt(at + 1) <= ' ';
            default -> false;
        };
    }

    private static int most(int[] points, int languages) {
        int most = 0;
        for (int rest = languages; rest != 0; rest &= rest - 1) {
            most = Math.max(most, points[Integer.numberOfTrailingZeros(rest)]);
        }
        return most;
    }

    private static int reaching(int[] points, int languages, int least) {
        int reaching = 0;
        for (int rest = languages; rest != 0; rest &= rest - 1) {
            reaching |= points[Integer.numberOfTrailingZeros(rest)] >= least ? Integer.lowestOneBit(rest) : 0;
        }
        return reaching;
    }
}
