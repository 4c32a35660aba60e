package org.mailfathom.platform.search.query;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.search.words.WordTokenizer;

/**
 * Parses one query in Gmail's syntax. No text is a syntax error: a quote or bracket that is never closed ends with the query, and other
 * punctuation only separates words. OR binds more tightly than the space.
 */
final class QueryParser {
    private static final int MAX_NESTING = 10;
    private static final CharMatcher QUOTE = CharMatcher.anyOf("\"“”„");
    static final CharMatcher WORD_END =
            CharMatcher.whitespace().or(CharMatcher.anyOf("()")).or(QUOTE);

    /** Hebrew marks an abbreviation with a sign for which most people type a quote. */
    private static final Pattern HEBREW_ABBREVIATION = Pattern.compile("(?<=[א-ת])\"(?=[א-ת]{1,3}(?![א-ת]))");

    private final QueryGrammar grammar;
    private final String text;
    private final Set<String> warnings = new LinkedHashSet<>();
    private int at;

    QueryParser(QueryGrammar grammar, String text) {
        this.grammar = grammar;
        this.text = HEBREW_ABBREVIATION.matcher(text).replaceAll("״");
    }

    ParsedQuery parse() {
        Optional<SearchQueryNode> criterion = all(null, 0);
        if (criterion.isEmpty() && !CharMatcher.whitespace().matchesAllOf(text)) {
            return new ParsedQuery(
                    new SearchQueryNode.Any(List.of()),
                    List.of("The query holds no word; punctuation is not searchable."));
        }
        return new ParsedQuery(criterion.orElse(new SearchQueryNode.All(List.of())), List.copyOf(warnings));
    }

    /** Within {@code title:(…)}, the scope is the operator that bare words take. */
    private Optional<SearchQueryNode> all(@Nullable QueryOperator scope, int depth) {
        if (depth > MAX_NESTING) {
            throw Refusal.invalidArgument("queryText nests more than " + MAX_NESTING + " parentheses. Flatten it.");
        }
        List<List<SearchQueryNode>> groups = new ArrayList<>();
        boolean alternative = false;
        Set<Integer> joined = new HashSet<>();
        while (skipSpace()) {
            if (take(')')) {
                if (depth > 0) {
                    break;
                }
            } else if (!groups.isEmpty() && takeKeyword("OR")) {
                alternative = true;
            } else if (!groups.isEmpty() && takeKeyword("AND")) {
                joined.addAll(List.of(groups.size() - 1, groups.size()));
            } else {
                Optional<SearchQueryNode> next = signed(scope, depth);
                if (next.isPresent()) {
                    if (!alternative) {
                        groups.add(new ArrayList<>());
                    }
                    groups.getLast().add(next.get());
                    alternative = false;
                }
            }
        }
        joined.stream()
                .filter(number -> number < groups.size())
                .forEach(number -> groups.get(number).replaceAll(QueryParser::joined));
        List<SearchQueryNode> parts = NumberGrouper.grouped(groups.stream()
                .map(group -> group.size() == 1 ? group.getFirst() : new SearchQueryNode.Any(group))
                .toList());
        return parts.size() > 1
                ? Optional.of(new SearchQueryNode.All(parts))
                : parts.stream().findAny();
    }

    private static SearchQueryNode joined(SearchQueryNode part) {
        return part instanceof SearchQueryNode.Text text && text.binding() == SearchQueryNode.Binding.BARE
                ? new SearchQueryNode.Text(text.words(), text.typed(), SearchQueryNode.Binding.JOINED)
                : part;
    }

    private Optional<SearchQueryNode> signed(@Nullable QueryOperator scope, int depth) {
        // Two dashes start an option that somebody pasted, such as --force.
        if (!text.startsWith("--", at) && take('-')) {
            return term(scope, depth).map(SearchQueryNode.Not::new);
        }
        return term(scope, depth);
    }

    private Optional<SearchQueryNode> term(@Nullable QueryOperator scope, int depth) {
        Matcher prefix = grammar.prefix.matcher(text).region(at, text.length());
        if (!prefix.lookingAt()) {
            return value(scope, depth);
        }
        Optional<QueryOperator> operator = grammar.operator(requireNonNullElse(prefix.group(1), prefix.group(2)));
        if (operator.isEmpty()) {
            warnings.add(prefix.group() + " is not an operator, and was searched as text.");
            return value(scope, depth);
        }
        at = prefix.end();
        return value(operator.get(), depth);
    }

    private Optional<SearchQueryNode> value(@Nullable QueryOperator scope, int depth) {
        if (take('(')) {
            return all(scope, depth + 1);
        }
        boolean quoted = at < text.length() && QUOTE.matches(text.charAt(at));
        int start = quoted ? at + 1 : at;
        int found = (quoted ? QUOTE : WORD_END).indexIn(text, start);
        int end = found < 0 ? text.length() : found;
        at = quoted && found >= 0 ? end + 1 : end;
        String value = text.substring(start, end).strip();
        if (!quoted && grammar.foreignSyntax.matcher(value).matches()) {
            warnings.add(Texts.abbreviated(value, 40) + " was searched as text. There is -word, OR and "
                    + grammar.example() + ", and no wildcard.");
        }
        if (scope == null) {
            return words(value, quoted ? SearchQueryNode.Binding.QUOTED : SearchQueryNode.Binding.BARE);
        }
        if (scope.objectionTo(value).orElse(null) instanceof String objection) {
            warnings.add(scope.word() + ":" + Texts.abbreviated(value, 40) + " " + objection
                    + ", and was searched as text.");
            return words(scope.word() + ":" + value, SearchQueryNode.Binding.BARE);
        }
        return Optional.of(new SearchQueryNode.Condition(scope, value));
    }

    static Optional<SearchQueryNode> words(String value, SearchQueryNode.Binding binding) {
        List<String> words = WordTokenizer.of(value);
        return words.isEmpty() ? Optional.empty() : Optional.of(new SearchQueryNode.Text(words, value, binding));
    }

    private boolean skipSpace() {
        while (at < text.length() && CharMatcher.whitespace().matches(text.charAt(at))) {
            at++;
        }
        return at < text.length();
    }

    private boolean take(char expected) {
        boolean found = at < text.length() && text.charAt(at) == expected;
        at += found ? 1 : 0;
        return found;
    }

    /** At the end of the query it joins nothing, and is a word. */
    private boolean takeKeyword(String keyword) {
        int after = at + keyword.length();
        boolean found = text.startsWith(keyword, at)
                && !text.substring(after).isBlank()
                && WORD_END.matches(text.charAt(after));
        at = found ? after : at;
        return found;
    }
}
