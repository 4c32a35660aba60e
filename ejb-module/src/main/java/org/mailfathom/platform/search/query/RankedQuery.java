package org.mailfathom.platform.search.query;

import static java.util.stream.Collectors.joining;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.mailfathom.platform.search.words.JoinedNumber;
import org.mailfathom.platform.search.words.PhraseSpellings;
import org.mailfathom.platform.search.words.QueryWords;
import org.mailfathom.platform.search.words.WordStemmer;
import org.mailfathom.platform.search.words.WordTokenizer;

/**
 * A query as a search reads it. Its bare words only rank, and all else must hold.
 *
 * @param strict what must hold
 * @param bare each bare word; as a phrase where punctuation parts it, or its script has no spaces
 * @param required the words and phrases that {@code strict} asks for. Where there are none, a document must match a bare word, or their meaning
 * @param typed the words as they were written, for a model to read; without a lead-in such as "who said that"
 * @param sentence it is put as a sentence, and so more likely in other words than the document's
 * @param isFraming tells the words that frame a sentence, such as "said", and count for little in one
 * @param words gives the forms of each word
 */
public record RankedQuery(
        SearchQueryNode strict,
        List<List<String>> bare,
        List<List<String>> required,
        String typed,
        boolean sentence,
        Predicate<String> isFraming,
        QueryWords words) {
    /** More add nothing to a ranking but time. */
    private static final int MAX_BARE_WORDS = 48;

    private static final int MIN_SENTENCE_WORDS = 5;
    private static final Pattern ADDRESS = Pattern.compile("@|://");
    private static final Pattern NUMBER_OR_ADDRESS = Pattern.compile("[\\d@]|\\w[.:/]+\\w");

    /** Dave's, didn't, and a Turkish name with its endings: Ankara'dan. */
    private static final Pattern CONTRACTION =
            Pattern.compile("(?:.*\\p{L}['’ʼ]\\p{L}{1,2}|\\p{Lu}\\p{L}{2,}['’ʼ]\\p{Ll}+)\\P{L}*");

    /** A French or Italian article or pronoun that has lost its vowel: l'eau, dell'ordine. */
    private static final Pattern ELISION = Pattern.compile(
            "(?i)\\P{L}*(?:[cdjlmnst]|\\w*qu|un|(?:a|da|de|ne|su|que)ll|quest)['’ʼ](?![dlmrstv])\\p{L}.*");

    /**
     * Reads a parsed query.
     *
     * @param framingWords those of the type of document, beside the general ones
     * @param mayOccur tells the foreign stems that are worth looking for
     */
    public static RankedQuery of(SearchQueryNode node, Set<String> framingWords, Predicate<String> mayOccur) {
        Predicate<String> isFraming = word -> WordStemmer.isFraming(word) || framingWords.contains(word);
        List<SearchQueryNode> parts = flattened(node).toList();
        Predicate<SearchQueryNode> isBare = part -> part instanceof SearchQueryNode.GroupedNumber
                || (part instanceof SearchQueryNode.Text text && text.binding() == SearchQueryNode.Binding.BARE);
        var words = new QueryWords(parts.stream().flatMap(RankedQuery::typedIn).toList(), mayOccur);
        var strict = new SearchQueryNode.All(parts.stream()
                .filter(isBare.negate())
                .map(part -> inAnyForm(part, words))
                .toList());
        List<List<String>> required = texts(parts.stream().filter(isBare.negate()))
                .flatMap(text -> spellingsOf(text.words(), text.typed()))
                .toList();
        List<List<String>> all = parts.stream()
                .filter(isBare)
                .flatMap(RankedQuery::barePiecesOf)
                .distinct()
                .toList();
        List<List<String>> telling = all.stream()
                .filter(piece -> !piece.stream().allMatch(words::isStopWord))
                .toList();
        boolean sentence = all.size() >= MIN_SENTENCE_WORDS
                && all.stream()
                                .filter(piece -> piece.stream().allMatch(WordStemmer::isStopWord))
                                .count()
                        >= 2;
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
                isFraming,
                words);
    }

    /** Without words there is nothing to rank by. */
    public boolean hasWords() {
        return !bare.isEmpty() || !required.isEmpty();
    }

    public boolean needsAMatch() {
        return required.isEmpty() && !bare.isEmpty();
    }

    /** The words that a sentence writes with a capital, and that may therefore name somebody. */
    public Set<String> names() {
        Set<String> names = new HashSet<>();
        for (var word = new WordTokenizer(typed); sentence && word.next(); ) {
            if (Character.isUpperCase(typed.codePointAt(word.start()))) {
                names.add(word.folded());
            }
        }
        return names;
    }

    public List<String> singleWords() {
        return bare.stream()
                .filter(piece -> piece.size() == 1)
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
    private static SearchQueryNode inAnyForm(SearchQueryNode node, QueryWords words) {
        return switch (node) {
            case SearchQueryNode.All(List<SearchQueryNode> parts) ->
                new SearchQueryNode.All(
                        parts.stream().map(part -> inAnyForm(part, words)).toList());
            case SearchQueryNode.Any(List<SearchQueryNode> parts) ->
                new SearchQueryNode.Any(
                        parts.stream().map(part -> inAnyForm(part, words)).toList());
            case SearchQueryNode.Text text
            when text.binding() != SearchQueryNode.Binding.QUOTED
                    && text.words().size() == 1 ->
                new SearchQueryNode.Stem(words.formsOf(text.words().getFirst()));
            default -> node;
        };
    }

    private static Stream<String> typedIn(SearchQueryNode part) {
        return part instanceof SearchQueryNode.GroupedNumber number
                ? Stream.concat(
                        Stream.of(number.typed()), number.groups().stream().flatMap(RankedQuery::typedIn))
                : texts(Stream.of(part)).map(SearchQueryNode.Text::typed);
    }

    /** A text's words, and what else they are found as. A single word's other spellings are among its forms. */
    private static Stream<List<String>> spellingsOf(List<String> words, String typed) {
        Stream<List<String>> numbers = ADDRESS.matcher(typed).find()
                ? Stream.empty()
                : JoinedNumber.inQuery(typed).stream().map(number -> List.of(number.digits()));
        return Stream.concat(Stream.of(words, words.size() > 1 ? PhraseSpellings.transcribed(typed) : words), numbers)
                .distinct();
    }

    /** The groups of what is surely one number do not count apart. */
    private static Stream<List<String>> barePiecesOf(SearchQueryNode part) {
        if (!(part instanceof SearchQueryNode.GroupedNumber(List<SearchQueryNode> groups, String typed))) {
            return texts(Stream.of(part)).flatMap(RankedQuery::piecesOf);
        }
        return JoinedNumber.isSurelyOne(typed)
                ? spellingsOf(WordTokenizer.of(typed), typed)
                : Stream.concat(
                        groups.stream().flatMap(RankedQuery::barePiecesOf),
                        JoinedNumber.inQuery(typed).stream().map(number -> List.of(number.digits())));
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
            boolean elided = ELISION.matcher(text.typed()).matches();
            if (!elided && CONTRACTION.matcher(text.typed()).matches()) {
                return Stream.of(words.subList(0, Math.max(1, words.size() - 1)));
            }
            pieces = words.stream()
                    .skip(elided ? 1 : 0)
                    .filter(word -> word.length() > 1)
                    .map(List::of);
        }
        return Stream.concat(spellingsOf(words, text.typed()), pieces);
    }
}
