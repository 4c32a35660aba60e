package org.mailfathom.platform.core;

import com.google.common.base.CharMatcher;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads a table of words in several languages that is packed beside a class. */
public final class WordTable {
    private static final Pattern NOT_A_LETTER = Pattern.compile("\\P{L}+");

    private WordTable() {}

    /** Gives each row's words by their columns. The first row names the columns, bars part the cells, and commas the words. */
    public static List<ListMultimap<String, String>> rowsOf(Class<?> neighbour, String name) {
        List<List<String>> lines = ClasspathText.of(neighbour, name)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(Splitter.on('|').trimResults()::splitToList)
                .toList();
        List<String> columns = lines.getFirst();
        List<ListMultimap<String, String>> rows = new ArrayList<>();
        for (List<String> cells : lines.subList(1, lines.size())) {
            Preconditions.checkState(cells.size() == columns.size(), "%s lacks a cell in %s", cells.getFirst(), name);
            ListMultimap<String, String> row = ArrayListMultimap.create();
            for (int at = 0; at < cells.size(); at++) {
                row.putAll(
                        columns.get(at),
                        Splitter.on(',').trimResults().omitEmptyStrings().split(cells.get(at)));
            }
            rows.add(row);
        }
        return rows;
    }

    /** Leaves out case and accents, in which the spellings of one word differ. */
    public static String folded(String word) {
        return CharMatcher.whitespace()
                .trimAndCollapseFrom(
                        Normalizer.normalize(word, Normalizer.Form.NFKD)
                                .replaceAll("\\p{M}", "")
                                .toLowerCase(Locale.ROOT)
                                .replace('ı', 'i')
                                .replace('’', '\''),
                        ' ');
    }

    /** The letters of {@link #folded} alone. */
    public static String letters(String word) {
        return NOT_A_LETTER.matcher(folded(word)).replaceAll("");
    }
}
