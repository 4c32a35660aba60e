package org.mailfathom.platform.search;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.mailfathom.platform.search.query.RankedQuery;
import org.mailfathom.platform.search.query.SearchQueryNode;
import org.mailfathom.platform.search.words.FormMatcher;
import org.mailfathom.platform.search.words.QueryWords;
import org.mailfathom.platform.search.words.WordTokenizer;

class QueryHighlighterProperties {
    private static final List<String> PIECES = List.of(
            "run",
            "Running",
            "RUNS",
            "rerun",
            "Testrunden",
            "Runde",
            "ru",
            "a",
            "an",
            "url",
            "URLs",
            "2x",
            "rx",
            "café",
            "cafe",
            "CAFÉS",
            " die und ",
            "éa",
            "東",
            "京",
            "ｒｕｎ",
            "\u0301",
            "😀",
            " ",
            " ",
            " ",
            "\n",
            "-",
            "’",
            "\u00a0",
            "_",
            "\"");

    @Property(tries = 300, seed = "3")
    void itFindsWhatAWalkOverEveryWordFinds(@ForAll long seed) {
        var random = new Random(seed);
        String text = piecesOf(random, 120);
        List<String> word = WordTokenizer.of(piecesOf(random, 1));
        List<String> phrase = WordTokenizer.of(piecesOf(random, 1) + " " + piecesOf(random, 1));
        List<List<String>> sought = Stream.of(word, phrase)
                .filter(words -> !words.isEmpty())
                .distinct()
                .toList();
        var query = new RankedQuery(
                new SearchQueryNode.All(List.of()),
                sought,
                List.of(),
                "",
                false,
                any -> false,
                new QueryWords(List.of()));

        assertThat(new QueryHighlighter(query, List.of())
                        .in(text).stream()
                                .map(hit -> List.of(hit.start(), hit.end()))
                                .distinct())
                .containsExactlyInAnyOrderElementsOf(spansOf(sought, text));
    }

    private static Set<List<Integer>> spansOf(List<List<String>> sought, String text) {
        var forms = new FormMatcher(sought.stream()
                .filter(one -> one.size() == 1)
                .map(one -> new QueryWords(List.of()).formsOf(one.getFirst()))
                .toList());
        List<String> words = new ArrayList<>();
        List<Integer> starts = new ArrayList<>();
        Set<List<Integer>> spans = new HashSet<>();
        for (var walk = new WordTokenizer(text); walk.next(); ) {
            words.add(walk.folded());
            starts.add(walk.start());
            for (List<String> one : sought) {
                int first = words.size() - one.size();
                if (one.size() == 1
                        ? forms.of(walk, text, walk.start()) != null
                        : first >= 0 && words.subList(first, words.size()).equals(one)) {
                    spans.add(List.of(starts.get(first), walk.end()));
                }
            }
        }
        return spans;
    }

    private static String piecesOf(Random random, int count) {
        return random.ints(count, 0, PIECES.size()).mapToObj(PIECES::get).collect(joining());
    }
}
