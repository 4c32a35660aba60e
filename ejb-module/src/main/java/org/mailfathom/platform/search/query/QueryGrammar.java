package org.mailfathom.platform.search.query;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.mailfathom.platform.core.Refusal;

/** The query language of one type of document: the syntax that {@link QueryParser} reads, the {@link TimeQueryOperator}s, and the type's own operators. */
public final class QueryGrammar {
    public static final int MAX_LENGTH = 1_000;

    private final Map<String, QueryOperator> operatorsByWord;
    private final String example;

    /** An operator and its colon. The word is the first group if spaces follow, and else the second. */
    final Pattern prefix;

    /** What other search engines take as syntax. It is text here, and whoever meant it otherwise must be told. */
    final Pattern foreignSyntax;

    /** The first operator serves as the example in warnings. */
    public QueryGrammar(List<? extends QueryOperator> operators) {
        List<QueryOperator> all = Stream.<QueryOperator>concat(
                        operators.stream(), Stream.of(TimeQueryOperator.values()))
                .toList();
        operatorsByWord = Maps.uniqueIndex(all, QueryOperator::word);
        example = all.getFirst().word() + ":value";
        // The first alternative matches nothing, so that no operator need allow a space.
        String spaced = Stream.concat(
                        Stream.of("(?!)"),
                        all.stream().filter(QueryOperator::allowsSpace).map(QueryOperator::word))
                .collect(joining("|"));
        prefix = Pattern.compile("(?i)(" + spaced + "): +(?=[^\\s)])|([a-z_]{2,20}):(?=[^\\s)/])");
        foreignSyntax = Pattern.compile("NOT|\\||\\{\\p{L}.*|.*\\p{L}\\*|(?i:" + spaced + "):");
    }

    /** A blank query matches everything, and one that is all punctuation matches nothing. */
    public ParsedQuery parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw Refusal.invalidArgument("queryText is longer than " + MAX_LENGTH + " characters. Shorten it.");
        }
        return new QueryParser(this, text).parse();
    }

    /**
     * For a query that chooses what to change: whatever a search would warn of is refused.
     *
     * @param changed what would be changed, for the refusal, such as "notes"
     */
    public ParsedQuery parseStrictly(String text, String changed) {
        ParsedQuery parsed = parse(text);
        if (!parsed.warnings().isEmpty()) {
            throw Refusal.invalidArgument("queryText is not clear enough to change " + changed + " by: "
                    + parsed.warnings().getFirst().replace("was searched as", "would be taken as")
                    + " Correct it, or put text in quotes.");
        }
        requireValid(parsed.criterion());
        return parsed;
    }

    /** For a sentence in which nothing is an operator. */
    public static ParsedQuery parseAsWords(String text) {
        List<SearchQueryNode> words = Splitter.on(QueryParser.WORD_END)
                .splitToStream(text)
                .flatMap(word -> QueryParser.words(word, SearchQueryNode.Binding.BARE).stream())
                .toList();
        return new ParsedQuery(
                words.isEmpty()
                        ? new SearchQueryNode.Any(List.of())
                        : new SearchQueryNode.All(NumberGrouper.grouped(words)),
                List.of());
    }

    Optional<QueryOperator> operator(String word) {
        return Optional.ofNullable(operatorsByWord.get(word.toLowerCase(Locale.ROOT)));
    }

    String example() {
        return example;
    }

    private static void requireValid(SearchQueryNode node) {
        switch (node) {
            case SearchQueryNode.All all -> all.parts().forEach(QueryGrammar::requireValid);
            case SearchQueryNode.Any any -> any.parts().forEach(QueryGrammar::requireValid);
            case SearchQueryNode.Not not -> requireValid(not.part());
            case SearchQueryNode.Condition condition -> condition.operator().requireValid(condition.value());
            default -> {}
        }
    }
}
