package org.mailfathom.platform.search.words;

import java.util.ArrayList;
import java.util.List;

/**
 * Selects the lines of one document whose language has to be told. If the document is mostly English, those are only the
 * lines with a sign of another language: an accent, another script, a German look, or two foreign function words in a row.
 */
final class LineSelector {
    /** Of the function words that only English has. */
    private static final int MIN_ENGLISH_WORDS = 4;

    private static final int MIN_ENGLISH_WORDS_FOR_A_SIGN = 2;

    /** The first sign in a line, at that offset of a text. So many words of the document come before it. */
    private record Sign(String text, int offset, int wordsBefore) {
        ScoredLine line() {
            int start = ScoredLine.startAt(text, offset, 0);
            String line = text.substring(start, ScoredLine.endAt(text, offset, text.length()));
            int firstWord = wordsBefore;
            for (var word = new WordTokenizer(line); word.next() && start + word.start() < offset; ) {
                firstWord--;
            }
            return new ScoredLine(line, firstWord);
        }
    }

    private final List<String> texts = new ArrayList<>();
    private final List<Sign> firstSigns = new ArrayList<>();
    private int words;
    private int englishWords;
    private int signs;

    /** Where the last line with a sign ends, in the text under way. */
    private int lineEnd;

    /** The languages of the last foreign function word, or 0 if an English one has come since. */
    private int lastFunctionWord;

    void begin(String text) {
        texts.add(text);
        lineEnd = 0;
    }

    /** Takes words that are no sign, of which so many are function words of English alone. */
    void skip(int count, int english) {
        words += count;
        englishWords += english;
        lastFunctionWord = english == 0 ? lastFunctionWord : 0;
    }

    /** Takes the word that the tokenizer is at, with the hints that {@link Vocabulary} has for it. */
    void take(WordTokenizer word, long hints) {
        String text = texts.getLast();
        boolean isSign =
                Vocabulary.ownLanguageIn(hints) != 0 || (!word.isAscii() && Vocabulary.languagesWriting(hints) != 0);
        int functionWord = Vocabulary.functionWordIn(hints);
        if (functionWord != 0 && (functionWord & Language.ENGLISH.bit) == 0 && ScoredLine.standsInProse(text, word)) {
            isSign |= (functionWord & lastFunctionWord) != 0;
            lastFunctionWord = functionWord;
        }
        if (isSign) {
            signs++;
            if (word.start() >= lineEnd) {
                lineEnd = ScoredLine.endAt(text, word.start(), text.length());
                firstSigns.add(new Sign(text, word.start(), words));
            }
        }
        words++;
    }

    boolean isMostlyEnglish() {
        return englishWords >= Math.max(MIN_ENGLISH_WORDS, MIN_ENGLISH_WORDS_FOR_A_SIGN * signs);
    }

    /** In the order of the document. */
    List<ScoredLine> lines() {
        List<ScoredLine> lines = new ArrayList<>();
        if (isMostlyEnglish()) {
            firstSigns.forEach(sign -> lines.add(sign.line()));
        } else {
            texts.forEach(text -> addAllLines(text, lines));
        }
        return lines;
    }

    private static void addAllLines(String text, List<ScoredLine> lines) {
        for (int start = 0; start < text.length(); ) {
            int end = ScoredLine.endAt(text, start, text.length());
            int firstWord = lines.isEmpty() ? 0 : lines.getLast().firstWord + lines.getLast().words;
            var line = new ScoredLine(text.substring(start, end), firstWord);
            if (line.words > 0) {
                lines.add(line);
            }
            start = end + 1;
        }
    }
}
