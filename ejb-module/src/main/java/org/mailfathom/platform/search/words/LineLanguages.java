package org.mailfathom.platform.search.words;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells the languages of the lines of one document. A line that says too little of itself is in the document's main
 * languages. Where it is in doubt, a line gets several.
 */
final class LineLanguages {
    private static final int ENGLISH = Language.ENGLISH.bit;

    /** A document with fewer points may be a greeting and a signature around a few words in another language. */
    private static final int AMPLE = 8 * ScoredLine.POINTS;

    private static final int MAX_GUESSED_LINES = 8;
    private static final int MAX_GUESSED_WORDS = 6;
    private static final char FIRST_BEYOND_LATIN = 0x250;
    private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();
    private static final CharMatcher NOT_PROSE = CharMatcher.anyOf("@/_=0123456789");

    /** English unless it is far behind, and likewise the foremost of the others. */
    private final int main;

    /** No language has ample points. */
    private final boolean scant;

    private final boolean partlyEnglish;
    private int guesses;

    /** Takes all the document's lines, or any of them if it is mostly English. */
    LineLanguages(List<ScoredLine> lines, boolean mostlyEnglish) {
        var totals = new LanguageTally();
        if (mostlyEnglish) {
            totals.add(ENGLISH, AMPLE);
        } else {
            lines.forEach(line -> totals.add(line.isClear() ? line.winners : line.winners & ENGLISH, line.points));
        }
        int others = totals.most(~ENGLISH);
        int english = totals.most(ENGLISH);
        main = (4 * english >= others ? ENGLISH : 0)
                | (4 * others >= english ? totals.reaching(~ENGLISH, others - others / 4) : 0);
        scant = Math.max(english, others) < AMPLE;
        partlyEnglish = english >= ScoredLine.CLEAR;
    }

    /** Ask it once for each line, in their order. */
    int of(ScoredLine line) {
        int winners = line.winners;
        if (line.isClear() && (winners & ENGLISH) != 0) {
            return ENGLISH | (winners & main);
        }
        int languages = main;
        if (line.isClear()) {
            languages = (winners & main) != 0 && !scant ? (winners & main) | (main & ENGLISH) : winners | main;
        } else if (scant && (winners & ENGLISH) == 0) {
            languages |= winners;
        }
        return scant && winners != ENGLISH ? languages | guess(line) : languages;
    }

    /** Where some of the document is English, a lone word or a name is no reason to think of another language. */
    private int guess(ScoredLine line) {
        if (guesses == MAX_GUESSED_LINES) {
            return 0;
        }
        List<String> prose = new ArrayList<>();
        boolean anySmall = false;
        for (String word : WORDS.split(line.text)) {
            if (NOT_PROSE.matchesNoneOf(word)
                    && word.chars().anyMatch(letter -> letter < FIRST_BEYOND_LATIN && Character.isLetter(letter))) {
                prose.add(word);
                anySmall |= Character.isLowerCase(word.charAt(0));
            }
        }
        // A longer line would have function words, if it were in one of the languages.
        boolean telling = anySmall && prose.size() >= 2 && prose.size() <= MAX_GUESSED_WORDS;
        if (prose.isEmpty() || (!telling && partlyEnglish)) {
            return 0;
        }
        guesses++;
        return LanguageGuesser.guess(String.join(" ", prose));
    }
}
