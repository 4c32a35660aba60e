package org.mailfathom.platform.search.query;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A query as a search reads it. Its bare words only rank, and all else must hold.
 *
 * @param strict what must hold
 * @param bare each bare word; as a phrase where punctuation parts it, or its script has no spaces
 * @param required the words and phrases that {@code strict} asks for. Where there are none, a document must match a bare word, or their meaning
 * @param typed the words as they were written, for a model to read; without a lead-in such as "who said that"
 * @param sentence it is put as a sentence, and so more likely in other words than the document's
 * @param isFraming tells the words that frame a sentence, such as "said", and count for little in one
 */
public record RankedQuery(
        SearchQueryNode strict,
        List<List<String>> bare,
        List<List<String>> required,
        String typed,
        boolean sentence,
        Predicate<String> isFraming) {
    /** More add nothing to a ranking but time. */
    private static final int MAX_BARE_WORDS = 48;

    private static final int MIN_SENTENCE_WORDS = 5;
    private static final Pattern NUMBER_OR_ADDRESS = Pattern.compile("[\\d@]|\\w[.:/]+\\w");
    private static final Pattern CONTRACTION = Pattern.compile(".*\\p{L}['’]\\p{L}{1,2}\\P{L}*");

    /** {@code framingWords} are those of the type of document, beside the general ones. */
    public static RankedQuery of(SearchQueryNode node, Set<String> framingWords) {
        Predicate<String> isFraming = word -> WordStemmer.isFraming(word) || framingWords.contains(word);
        List<SearchQueryNode> parts = flattened(node).toList();
        Predicate<SearchQueryNode> isBare =
                part -> part instanceof SearchQueryNode.Text text && text.binding() == SearchQueryNode.Binding.BARE;
        var strict = new SearchQueryNode.All(parts.stream()
                .filter(isBare.negate())
                .map(part -> inAnyForm(part, new WordStemmer()))
                .toList());
        List<List<String>> required = texts(parts.stream().filter(isBare.negate()))
                .map(SearchQueryNode.Text::words)
                .toList();
        List<List<String>> all = texts(parts.stream().filter(isBare))
                .flatMap(RankedQuery::piecesOf)
                .distinct()
                .toList();
        List<List<String>> telling = all.stream()
                .filter(words -> !words.stream().allMatch(WordStemmer::isStopWord))
                .toList();
        boolean sentence = all.size() >= MIN_SENTENCE_WORDS && all.size() - telling.size() >= 2;
        List<SearchQueryNode.Text> written = texts(parts.stream()).toList();
        Predicate<SearchQueryNode.Text> leadsIn = text -> sentence
                && text.words().stream().allMatch(word -> WordStemmer.isStopWord(word) || isFraming.test(word));
        String typed = written.stream()
                .dropWhile(written.stream().allMatch(leadsIn) ? text -> false : leadsIn)
                .map(SearchQueryNode.Text::typed)
                .collect(joining(" "));
        return new RankedQuery(
                strict,
                (telling.isEmpty() ? all : telling)
                        .stream().limit(MAX_BARE_WORDS).toList(),
                required,
                typed,
                sentence,
                isFraming);
    }

    /** Without words there is nothing to rank by. */
    public boolean hasWords() {
        return !bare.isEmpty() || !required.isEmpty();
    }

    public boolean needsAMatch() {
        return required.isEmpty() && !bare.isEmpty();
    }

    public List<String> singleWords() {
        return bare.stream()
                .filter(words -> words.size() == 1)
                .map(List::getFirst)
                .toList();
    }

    private static Stream<SearchQueryNode> flattened(SearchQueryNode node) {
        return node instanceof SearchQueryNode.All(List<SearchQueryNode> parts)
                ? parts.stream().flatMap(RankedQuery::flattened)
                : Stream.of(node);
    }

    private static Stream<SearchQueryNode.Text> texts(Stream<SearchQueryNode> parts) {
        return parts.flatMap(SearchQueryNode::positiveLeaves)
                .filter(SearchQueryNode.Text.class::isInstance)
                .map(SearchQueryNode.Text.class::cast);
    }

    /** A word under OR or AND is found in its other forms too. One in quotes, or after a minus, is not. */
    private static SearchQueryNode inAnyForm(SearchQueryNode node, WordStemmer stemmer) {
        return switch (node) {
            case SearchQueryNode.All(List<SearchQueryNode> parts) ->
                new SearchQueryNode.All(
                        parts.stream().map(part -> inAnyForm(part, stemmer)).toList());
            case SearchQueryNode.Any(List<SearchQueryNode> parts) ->
                new SearchQueryNode.Any(
                        parts.stream().map(part -> inAnyForm(part, stemmer)).toList());
            case SearchQueryNode.Text text
            when text.binding() != SearchQueryNode.Binding.QUOTED
                    && text.words().size() == 1 ->
                new SearchQueryNode.Stem(stemmer.of(text.words().getFirst()));
            default -> node;
        };
    }

    /** A number or an address counts only whole. A compound also counts by its words, and a run of Chinese by its pairs. */
    private static Stream<List<String>> piecesOf(SearchQueryNode.Text text) {
        List<String> words = text.words();
        Stream<List<String>> pieces;
        if (words.stream().anyMatch(word -> WordTokenizer.standsAlone(word.codePointAt(0)))) {
            pieces = IntStream.range(1, words.size()).mapToObj(end -> words.subList(end - 1, end + 1));
        } else if (NUMBER_OR_ADDRESS.matcher(text.typed()).find()) {
            pieces = Stream.empty();
        } else {
            List<List<String>> parts = words.stream()
                    .filter(word -> word.length() > 1)
                    .map(List::of)
                    .toList();
            // Dave's, or didn't.
            if (CONTRACTION.matcher(text.typed()).matches()) {
                return Stream.of(words.subList(0, Math.max(1, words.size() - 1)));
            }
            pieces = parts.stream();
        }
        return Stream.concat(Stream.of(words), pieces);
    }
}
