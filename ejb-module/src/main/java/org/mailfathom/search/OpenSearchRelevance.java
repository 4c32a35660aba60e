package org.mailfathom.search;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.embedding.Embeddings;
import org.mailfathom.embedding.Vectors;
import org.mailfathom.kernel.ResourceText;
import org.mailfathom.mailbox.Place;

/** Has OpenSearch work out the scores that {@link LuceneRelevance} does, by scripts that are given every figure. */
final class OpenSearchRelevance implements Relevance {
    /** The index scores a stem by how often it stands there. */
    private static final String BM25 =
            "params.weight * _score / (_score + params.fixed + params.byLength * doc[params.length].value)";

    private static final String SCORE = ResourceText.of(OpenSearchRelevance.class, "score.painless");

    /** No score may be negative there, so this is added to each. An email that is not found has 0. */
    private static final int ABOVE = 32;

    private static final List<Map<String, String>> BEST_FIRST = Stream.of(
                    "_score", EmailDocument.RECEIVED, EmailDocument.KEY)
            .map(field -> Map.of(field, "desc"))
            .toList();

    private final OpenSearchView view;
    private final Search search;
    private final Object strict;
    private final List<Object> words = new ArrayList<>();
    private final Scale scale;

    OpenSearchRelevance(OpenSearchView view, Search search) throws IOException {
        this.view = view;
        this.search = search;
        this.strict = OpenSearchQuery.of(search.strict());
        for (Weighing.Part part : search.weighing().parts()) {
            words.add(queryFor(part));
        }
        this.scale = search.earlier() instanceof Scale earlier ? earlier : measure();
    }

    @Override
    public Scale scale() {
        return scale;
    }

    @Override
    public List<Place> page(@Nullable Place after, int size) throws IOException {
        Object matches = byWords(search.meaning() == null && search.wish().needsAMatch());
        return view.hits(
                        scored(
                                matches,
                                scale,
                                search.shareOfMeaning(),
                                search.wish().needsAMatch()),
                        BEST_FIRST,
                        size,
                        after == null
                                ? Map.of()
                                : Map.of("search_after", List.of(after.score(), after.receivedAt(), after.key())))
                .valueStream()
                .map(hit -> new Place(
                        hit.at("/sort/0").floatValue(),
                        hit.at("/sort/1").asLong(),
                        hit.at("/sort/2").asLong()))
                .toList();
    }

    private Scale measure() throws IOException {
        float[] byWords = words.isEmpty() ? new float[0] : best(byWords(true), 0);
        if (!(search.meaning() instanceof Embeddings.Meaning meaning)) {
            return search.scaleFor(byWords, new float[0], 0);
        }
        long until = view.highest(OpenSearchWriter.madeAt(meaning.profileId()), search.strict());
        var asItIs = new Scale(search.weighing().statistics(), until, 0, 1, 0, 1, 0);
        return search.scaleFor(
                byWords, best(scored(OpenSearchQuery.unscored(search.strict()), asItIs, 1, true), ABOVE), until);
    }

    private float[] best(Object query, int above) throws IOException {
        return com.google.common.primitives.Floats.toArray(view.hits(query, List.of("_score"), SPREAD_OVER, Map.of())
                .valueStream()
                .map(hit -> hit.path("_score").floatValue() - above)
                .toList());
    }

    private Object byWords(boolean needsOne) {
        return Map.of("bool", Map.of("filter", strict, "should", words, "minimum_should_match", needsOne ? 1 : 0));
    }

    private Object scored(Object matches, Scale by, float shareOfMeaning, boolean needsAMatch) {
        Map<String, Object> figures = new HashMap<>(Map.of(
                "above", ABOVE,
                "needsAMatch", needsAMatch,
                "shareOfMeaning", shareOfMeaning,
                "wordsFrom", by.wordsFrom(),
                "wordsSpread", by.wordsSpread(),
                "meaningFrom", by.meaningFrom(),
                "meaningSpread", by.meaningSpread(),
                "least", by.least()));
        if (search.meaning() instanceof Embeddings.Meaning meaning && by.vectorsUntil() > 0) {
            figures.putAll(Map.of(
                    "vectors", OpenSearchQuery.nameOf(EmailDocument.vectors(meaning.profileId())),
                    "madeAt", OpenSearchWriter.madeAt(meaning.profileId()),
                    "until", by.vectorsUntil(),
                    // A script reads a string's characters much faster than a list's numbers.
                    "probe",
                            meaning.probe().values().stream()
                                    .map(value -> Character.toString(value + 256))
                                    .collect(joining()),
                    "scale", meaning.probe().scale(),
                    "laterPassage", Vectors.LATER_PASSAGE,
                    "shareOfTheMean", Vectors.SHARE_OF_THE_MEAN));
        }
        return Map.of(
                "script_score",
                Map.of("query", matches, "min_score", 1, "script", Map.of("source", SCORE, "params", figures)));
    }

    private Object queryFor(Weighing.Part part) throws IOException {
        return switch (part) {
            case Weighing.Stem(String stem, float weight) -> stem(stem, weight);
            case Weighing.SameForm(String word, float bonus) ->
                Map.of(
                        "constant_score",
                        Map.of("filter", OpenSearchQuery.term(EmailDocument.TEXT, word), "boost", bonus));
            case Weighing.Phrase phrase ->
                Map.of(
                        "bool",
                        Map.of(
                                "filter", OpenSearchQuery.of(IndexQuery.withPhrase(phrase.words())),
                                "should",
                                        phrase.stems().stream()
                                                .map(stem -> stem(stem, phrase.weight()))
                                                .toList()));
        };
    }

    private Object stem(String stem, float weight) {
        return Map.of(
                "dis_max",
                Map.of(
                        "tie_breaker",
                        Weighing.LESSER_OF_TWO,
                        "queries",
                        List.of(
                                bm25(EmailDocument.STEMS, stem, weight),
                                bm25(EmailDocument.FILE_STEMS, stem, weight * Weighing.IN_A_FILE))));
    }

    private Object bm25(String field, String stem, float weight) {
        Weighing weighing = search.weighing();
        int holders = weighing.holders(stem);
        Object figures = Map.of(
                "weight",
                weight * Math.log(1 + (weighing.emails() - holders + 0.5) / (holders + 0.5)),
                "fixed",
                Weighing.SATURATION * (1 - Weighing.BY_LENGTH),
                "byLength",
                Weighing.SATURATION * Weighing.BY_LENGTH / weighing.usualLength(field),
                "length",
                OpenSearchWriter.lengthOf(field));
        return Map.of(
                "script_score",
                Map.of(
                        "query",
                        OpenSearchQuery.term(field, stem),
                        "script",
                        Map.of("source", BM25, "params", figures)));
    }
}
