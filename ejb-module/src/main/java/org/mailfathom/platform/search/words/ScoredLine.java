package org.mailfathom.platform.search.words;

import java.util.List;
import org.apache.lucene.util.ArrayUtil;

/** A line or a sentence, and what its function words and its accented letters say of its language. */
final class ScoredLine {
    /** What a function word counts. One of a single letter counts half, and so does an accented name. */
    static final int POINTS = 2;

    /** With so many points, a line speaks for itself. */
    static final int CLEAR = 2 * POINTS;

    private static final int AFTER_HYPHEN = 1 << 31;
    private static final int NEIGHBOURHOOD = 400;

    /** Each of these is a word in none of the other languages. */
    private static final List<String> SURELY_ENGLISH =
            List.of(" the ", " and ", " you", " that ", " with ", " this ", " from ");

    final String text;

    /** How many words of its document come before it. */
    final int firstWord;

    final int words;

    /** The languages that have its highest number of {@link #points}. */
    final int winners;

    final int points;

    /** For each word, the languages that have its letters, and {@link #AFTER_HYPHEN}. Those beyond its end are 0. */
    private int[] marks = {};

    ScoredLine(String text, int firstWord) {
        this.text = text;
        this.firstWord = firstWord;
        var tally = new LanguageTally();
        int count = 0;
        int end = -2;
        for (var word = new WordTokenizer(text); word.next(); count++) {
            int letters = LanguageHints.ofLetters(word);
            int functionWord = LanguageHints.ofFunctionWord(word.folded());
            if (letters != 0) {
                tally.add(letters, Character.isUpperCase(text.charAt(word.start())) ? POINTS / 2 : POINTS);
            }
            if (functionWord != 0 && standsInProse(text, word)) {
                tally.add(functionWord, word.end() - word.start() == 1 ? POINTS / 2 : POINTS);
            }
            int mark = letters | (word.start() == end + 1 && text.charAt(end) == '-' ? AFTER_HYPHEN : 0);
            if (mark != 0) {
                marks = ArrayUtil.grow(marks, count + 1);
                marks[count] = mark;
            }
            end = word.end();
        }
        words = count;
        points = tally.most(LanguageTally.ANY);
        winners = tally.reaching(LanguageTally.ANY, points);
    }

    boolean isClear() {
        return points >= CLEAR;
    }

    /** The languages that have the letters beyond ASCII of the word with that index. */
    int lettersOf(int word) {
        return word < marks.length ? marks[word] & ~AFTER_HYPHEN : 0;
    }

    boolean hasHyphenBefore(int word) {
        return word < marks.length && (marks[word] & AFTER_HYPHEN) != 0;
    }

    /** Whether the line around an offset is plainly English. It is quick, and reads only the neighbourhood. */
    static boolean isEnglishAt(String text, int offset) {
        int from = Math.max(0, offset - NEIGHBOURHOOD);
        int to = Math.min(text.length(), offset + NEIGHBOURHOOD);
        int start = startAt(text, offset, from);
        int end = endAt(text, offset, to);
        if (hasEnglish(text, start, end)) {
            return true;
        }
        if (!hasEnglish(text, from, to)) {
            return false;
        }
        var line = new ScoredLine(text.substring(start, end), 0);
        return !line.isClear() || (line.winners & Language.ENGLISH.bit) != 0;
    }

    /** Where the line around an offset starts, or the limit if that is nearer. */
    static int startAt(String text, int offset, int limit) {
        int start = offset;
        while (start > limit && !endsLine(text, start - 1)) {
            start--;
        }
        return start;
    }

    /** The offset of the line break or the full stop that ends it, or the limit if that is nearer. */
    static int endAt(String text, int offset, int limit) {
        int end = offset;
        while (end < limit && !endsLine(text, end)) {
            end++;
        }
        return end;
    }

    /** The com and de of an address are no words of Portuguese. */
    static boolean standsInProse(String text, WordTokenizer word) {
        char before = word.start() == 0 ? ' ' : text.charAt(word.start() - 1);
        char after = word.end() == text.length() ? ' ' : text.charAt(word.end());
        return !joins(before) && (!joins(after) || endsLine(text, word.end()));
    }

    private static boolean hasEnglish(String text, int from, int to) {
        for (String word : SURELY_ENGLISH) {
            if (text.indexOf(word, from, to) >= 0) {
                return true;
            }
        }
        return false;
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
}
