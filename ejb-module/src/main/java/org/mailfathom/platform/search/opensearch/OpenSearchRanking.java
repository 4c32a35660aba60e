package org.mailfathom.platform.search.opensearch;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.primitives.Floats;
import com.nimbusds.oauth2.sdk.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.ClasspathText;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.embedding.EmbeddingService;
import org.mailfathom.platform.embedding.VectorCodec;
import org.mailfathom.platform.search.index.HybridRanking;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.IndexQueries;
import org.mailfathom.platform.search.index.TermWeights;
import org.mailfathom.platform.search.words.WordForms;

/** Has OpenSearch work out the scores that {@code LuceneRanking} does, by scripts that are given every figure. */
final class OpenSearchRanking implements HybridRanking {
    /** The index scores a stem by how often it stands there. */
    private static final String BM25 =
            "params.weight * _score / (_score + params.fixed + params.byLength * doc[params.length].value)";

    private static final String SCORE = ClasspathText.of(OpenSearchRanking.class, "score.painless");

    /** No score may be negative there, so this is added to each. A document that is not found has 0. */
    private static final int SCORE_OFFSET = 32;

    /** OpenSearch takes 1,024 clauses in a query, and a stem is one for the text and one for the files. */
    private static final int MAX_STEMS = 300;

    private static final List<Map<String, String>> BEST_FIRST = Stream.of("_score", IndexFields.TIME, IndexFields.KEY)
            .map(field -> Map.of(field, "desc"))
            .toList();

    private final OpenSearchIndexReader reader;
    private final Request request;
    private final Object strict;
    private final List<Object> words = new ArrayList<>();
    private final Function<WordForms, List<String>> stems;
    private final Scale scale;

    OpenSearchRanking(OpenSearchIndexReader reader, Request request) throws IOException {
        this.reader = reader;
        this.request = request;
        this.strict = OpenSearchQueries.of(request.strict());
        List<TermWeights.Part> parts = request.weights().parts();
        this.stems = stemsToAskFor(parts);
        for (TermWeights.Part part : parts) {
            words.add(queryFor(part));
        }
        this.scale = request.earlier() instanceof Scale earlier ? earlier : measure();
    }

    @Override
    public Scale scale() {
        return scale;
    }

    @Override
    public List<RankedHit> page(@Nullable RankedHit after, int size) throws IOException {
        boolean needsAMatch = request.query().needsAMatch();
        Object query =
                scored(byWords(request.meaning() == null && needsAMatch), scale, request.shareOfMeaning(), needsAMatch);
        Map<String, Object> from =
                after == null ? Map.of() : Map.of("search_after", List.of(after.score(), after.time(), after.key()));
        return reader.hits(query, BEST_FIRST, size, from)
                .valueStream()
                .map(hit -> new RankedHit(
                        hit.at("/sort/0").floatValue(),
                        hit.at("/sort/1").asLong(),
                        hit.at("/sort/2").asLong()))
                .toList();
    }

    /** A long query has too many stems. It keeps those that a match has, and the same share of them for each word. */
    private Function<WordForms, List<String>> stemsToAskFor(List<TermWeights.Part> parts) throws IOException {
        List<WordForms> all = parts.stream()
                .flatMap(part -> switch (part) {
                    case TermWeights.Stem stem -> Stream.of(stem.forms());
                    case TermWeights.Phrase phrase -> phrase.counted().stream();
                    case TermWeights.SameForm form -> Stream.<WordForms>empty();
                })
                .toList();
        List<String> every = all.stream().flatMap(word -> word.stems().stream()).toList();
        if (every.size() <= MAX_STEMS) {
            return WordForms::stems;
        }
        Set<String> held = reader.stemsIn(request.strict(), Set.copyOf(every));
        return word -> Stream.concat(
                        Stream.of(word.stem()), word.stems().stream().filter(held::contains))
                .distinct()
                .limit(Math.max(1, MAX_STEMS / all.size()))
                .toList();
    }

    private Scale measure() throws IOException {
        float[] byWords = words.isEmpty() ? new float[0] : best(byWords(true), 0);
        if (!(request.meaning() instanceof EmbeddingService.QueryEmbedding meaning)) {
            return request.scaleFor(byWords, new float[0], 0);
        }
        long until =
                reader.highest(OpenSearchWriter.madeAt(IndexFields.vectors(meaning.profileId())), request.strict());
        var asItIs = new Scale(request.weights().statistics(), until, 0, 1, 0, 1, 0);
        return request.scaleFor(
                byWords,
                best(scored(OpenSearchQueries.unscored(request.strict()), asItIs, 1, true), SCORE_OFFSET),
                until);
    }

    private float[] best(Object query, int offset) throws IOException {
        return Floats.toArray(reader.hits(query, List.of("_score"), SPREAD_OVER, Map.of())
                .valueStream()
                .map(hit -> hit.path("_score").floatValue() - offset)
                .toList());
    }

    private Object byWords(boolean needsOne) {
        return Map.of("bool", Map.of("filter", strict, "should", words, "minimum_should_match", needsOne ? 1 : 0));
    }

    private Object scored(Object matches, Scale by, float shareOfMeaning, boolean needsAMatch) {
        ObjectNode figures = Json.MAPPER
                .createObjectNode()
                .put("above", SCORE_OFFSET)
                .put("needsAMatch", needsAMatch)
                .put("shareOfMeaning", shareOfMeaning)
                .put("wordsFrom", by.wordsFrom())
                .put("wordsSpread", by.wordsSpread())
                .put("meaningFrom", by.meaningFrom())
                .put("meaningSpread", by.meaningSpread())
                .put("least", by.minSimilarity());
        if (request.meaning() instanceof EmbeddingService.QueryEmbedding meaning && by.vectorsUntil() > 0) {
            // A script reads a string's characters much faster than a list's numbers.
            String probe = meaning.vector().values().stream()
                    .map(value -> Character.toString(value + 256))
                    .collect(joining());
            figures.put("vectors", OpenSearchQueries.nameOf(IndexFields.vectors(meaning.profileId())))
                    .put("madeAt", OpenSearchWriter.madeAt(IndexFields.vectors(meaning.profileId())))
                    .put("until", by.vectorsUntil())
                    .put("probe", probe)
                    .put("scale", meaning.vector().scale())
                    .put("laterPassage", VectorCodec.LATER_PASSAGE_PENALTY)
                    .put("shareOfTheMean", VectorCodec.SHARE_OF_THE_MEAN);
        }
        Object script = Map.of("source", SCORE, "params", figures);
        return Map.of("script_score", Map.of("query", matches, "min_score", 1, "script", script));
    }

    private Object queryFor(TermWeights.Part part) throws IOException {
        return switch (part) {
            case TermWeights.Stem(WordForms word, float weight) -> stem(word, weight);
            case TermWeights.SameForm(String field, String word, float bonus) ->
                Map.of("constant_score", Map.of("filter", OpenSearchQueries.term(field, word), "boost", bonus));
            case TermWeights.Phrase(List<String> inARow, List<WordForms> counted, float weight) -> {
                Object filter = OpenSearchQueries.of(IndexQueries.withPhrase(inARow));
                yield Map.of(
                        "bool",
                        Map.of("filter", filter, "should", Lists.transform(counted, word -> stem(word, weight))));
            }
        };
    }

    private Object stem(WordForms word, float weight) {
        List<Object> fields = List.of(
                bm25(IndexFields.STEMS, word, weight),
                bm25(IndexFields.FILE_STEMS, word, weight * TermWeights.FILE_WEIGHT));
        return Map.of("dis_max", Map.of("tie_breaker", TermWeights.TIE_BREAKER, "queries", fields));
    }

    private Object bm25(String field, WordForms word, float weight) {
        TermWeights weights = request.weights();
        int frequency = weights.documentFrequency(word);
        ObjectNode figures = Json.MAPPER
                .createObjectNode()
                .put("weight", weight * Math.log(1 + (weights.documents() - frequency + 0.5) / (frequency + 0.5)))
                .put("fixed", TermWeights.SATURATION * (1 - weights.lengthNormalization()))
                .put("byLength", TermWeights.SATURATION * weights.lengthNormalization() / weights.averageLength(field))
                .put("length", OpenSearchWriter.lengthOf(field));
        Object script = Map.of("source", BM25, "params", figures);
        List<Object> each = Lists.transform(stems.apply(word), stem -> OpenSearchQueries.term(field, stem));
        return Map.of("script_score", Map.of("query", Map.of("dis_max", Map.of("queries", each)), "script", script));
    }
}
