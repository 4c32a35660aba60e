package org.mailfathom.platform.documents;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What Tesseract has read on a page. It also finds letters in leaves, gravel and text that is upside down, but is seldom sure of them.
 *
 * @param text without the lines that are noise
 * @param characters the letters and digits of all words, noise too
 * @param sureCharacters those of the words that are too long and too certain to be chance
 */
record RecognizedPage(String text, int characters, int sureCharacters) {

    // Tesseract's confidence is in percent.
    private static final int SURE_WORD_CONFIDENCE = 80;
    private static final int MIN_LINE_CONFIDENCE = 55;
    private static final int MIN_SURE_WORD_LENGTH = 3;
    private static final int MIN_SURE_CHARACTERS = 5;
    private static final int ENOUGH_AMID_NOISE = 15;

    private record Word(String text, double confidence) {
        int characters() {
            return (int) text.codePoints().filter(Character::isLetterOrDigit).count();
        }

        boolean isSure() {
            return confidence >= SURE_WORD_CONFIDENCE
                    && (text.codePoints()
                                            .filter(Character::isLetterOrDigit)
                                            .distinct()
                                            .count()
                                    >= MIN_SURE_WORD_LENGTH
                            || text.codePoints().anyMatch(Character::isIdeographic));
        }
    }

    /** Tesseract's table has these columns: level, page, block, paragraph, line, word, four for the box, confidence and text. */
    static RecognizedPage ofTable(String table) {
        Map<List<String>, List<Word>> lines = new LinkedHashMap<>();
        table.lines()
                .map(row -> Splitter.on('\t').splitToList(row))
                .filter(cells -> cells.size() == 12 && !cells.get(11).isBlank())
                .forEach(cells -> lines.computeIfAbsent(cells.subList(2, 5), place -> new ArrayList<>())
                        .add(new Word(cells.get(11).strip(), Double.parseDouble(cells.get(10)))));
        List<Word> words = lines.values().stream().flatMap(List::stream).toList();
        int characters = words.stream().mapToInt(Word::characters).sum();
        int sure =
                words.stream().filter(Word::isSure).mapToInt(Word::characters).sum();
        boolean isText = sure >= ENOUGH_AMID_NOISE || (sure >= MIN_SURE_CHARACTERS && 3 * sure >= characters);
        String text = lines.values().stream()
                .map(RecognizedPage::withoutNoise)
                .filter(line -> !line.isEmpty())
                .collect(joining("\n"));
        return new RecognizedPage(isText ? text : "", characters, sure);
    }

    /** Whether another way of reading the page is unlikely to find more. */
    boolean isConvincing() {
        return !text.isEmpty() && 2 * sureCharacters >= characters;
    }

    RecognizedPage orBetter(RecognizedPage other) {
        return other.sureCharacters > sureCharacters ? other : this;
    }

    /** A doubtful word among good ones is kept, since names and numbers are such words. */
    private static String withoutNoise(List<Word> line) {
        boolean good = line.stream().mapToDouble(Word::confidence).average().orElse(0) >= MIN_LINE_CONFIDENCE;
        return line.stream()
                .filter(word -> good || word.isSure())
                .map(Word::text)
                .collect(joining(" "));
    }
}
