package org.mailfathom.search;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.mailfathom.query.Criterion;
import org.mailfathom.query.Words;

/**
 * A query as a search reads it. Its bare words only rank, and all else must hold.
 *
 * @param strict what must hold
 * @param bare each bare word; as a phrase where punctuation parts it, or its script has no spaces
 * @param demanded the words and phrases that {@code strict} asks for. Where there are none, a mail must match a bare word, or their meaning
 * @param typed the words as they were written, for a model to read; without a lead-in such as "who said that"
 * @param sentence it is put as a sentence, and so more likely in other words than the mail's
 */
record Wish(Criterion strict, List<List<String>> bare, List<List<String>> demanded, String typed, boolean sentence) {
    /** More add nothing to a ranking but time. */
    private static final int MOST_BARE = 48;

    private static final int SHORTEST_SENTENCE = 5;

    static Wish of(Criterion criterion) {
        List<Criterion> parts = flattened(criterion).toList();
        Predicate<Criterion> isBare = part -> part instanceof Criterion.Text text && text.bond() == Criterion.Bond.BARE;
        var strict = new Criterion.All(parts.stream()
                .filter(isBare.negate())
                .map(part -> inAnyForm(part, new Stems()))
                .toList());
        List<List<String>> demanded = texts(parts.stream().filter(isBare.negate()))
                .map(Criterion.Text::words)
                .toList();
        List<List<String>> all = texts(parts.stream().filter(isBare))
                .flatMap(Wish::piecesOf)
                .distinct()
                .toList();
        List<List<String>> telling = all.stream()
                .filter(words -> !words.stream().allMatch(Stems::isTooCommon))
                .toList();
        boolean sentence = all.size() >= SHORTEST_SENTENCE && all.size() - telling.size() >= 2;
        List<Criterion.Text> written = texts(parts.stream()).toList();
        Predicate<Criterion.Text> leadsIn = text ->
                sentence && text.words().stream().allMatch(word -> Stems.isTooCommon(word) || Stems.isFraming(word));
        String typed = written.stream()
                .dropWhile(written.stream().allMatch(leadsIn) ? text -> false : leadsIn)
                .map(Criterion.Text::typed)
                .collect(joining(" "));
        return new Wish(
                strict,
                (telling.isEmpty() ? all : telling).stream().limit(MOST_BARE).toList(),
                demanded,
                typed,
                sentence);
    }

    boolean needsAMatch() {
        return demanded.isEmpty() && !bare.isEmpty();
    }

    List<String> singleWords() {
        return bare.stream()
                .filter(words -> words.size() == 1)
                .map(List::getFirst)
                .toList();
    }

    private static Stream<Criterion> flattened(Criterion criterion) {
        return criterion instanceof Criterion.All(List<Criterion> parts)
                ? parts.stream().flatMap(Wish::flattened)
                : Stream.of(criterion);
    }

    private static Stream<Criterion.Text> texts(Stream<Criterion> parts) {
        return parts.flatMap(Criterion::sought)
                .filter(Criterion.Text.class::isInstance)
                .map(Criterion.Text.class::cast);
    }

    /** A word under OR or AND is found in its other forms too. One in quotes, or after a minus, is not. */
    private static Criterion inAnyForm(Criterion criterion, Stems stems) {
        return switch (criterion) {
            case Criterion.All(List<Criterion> parts) ->
                new Criterion.All(
                        parts.stream().map(part -> inAnyForm(part, stems)).toList());
            case Criterion.Any(List<Criterion> parts) ->
                new Criterion.Any(
                        parts.stream().map(part -> inAnyForm(part, stems)).toList());
            case Criterion.Text text
            when text.bond() != Criterion.Bond.QUOTED && text.words().size() == 1 ->
                new Criterion.Stem(stems.of(text.words().getFirst()));
            default -> criterion;
        };
    }

    /** A number or an address counts only whole. A compound also counts by its words, and a run of Chinese by its pairs. */
    private static Stream<List<String>> piecesOf(Criterion.Text text) {
        List<String> words = text.words();
        Stream<List<String>> pieces;
        if (words.stream().anyMatch(word -> Words.standsAlone(word.codePointAt(0)))) {
            pieces = IntStream.range(1, words.size()).mapToObj(end -> words.subList(end - 1, end + 1));
        } else if (text.typed().matches("(?s).*[\\d@].*|.*\\w[.:/]+\\w.*")) {
            pieces = Stream.empty();
        } else {
            List<List<String>> parts = words.stream()
                    .filter(word -> word.length() > 1)
                    .map(List::of)
                    .toList();
            // Dave's, or didn't.
            if (text.typed().matches(".*\\p{L}['’]\\p{L}{1,2}\\P{L}*")) {
                return Stream.of(words.subList(0, Math.max(1, words.size() - 1)));
            }
            pieces = parts.stream();
        }
        return Stream.concat(Stream.of(words), pieces);
    }
}
