package org.mailfathom.platform.search.opensearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.search.index.HybridRanking;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.IndexQueries;
import org.mailfathom.platform.search.index.MutableDocumentFields;
import org.mailfathom.platform.search.index.SearchIndexReader;
import org.mailfathom.platform.search.index.SearchIndexReader.DatedHit;
import org.mailfathom.platform.search.index.TermWeights;
import org.mailfathom.platform.search.words.WordForms;

/** Reads the index in OpenSearch. Each request sees it as it then is. */
record OpenSearchIndexReader(OpenSearchClient client, String index) implements SearchIndexReader {
    private static final int PAGE_SIZE = 10_000;

    /** In effect no limit. The suggester knows no scope, so other people's words would fill any shorter list. */
    private static final int MAX_SUGGESTIONS = 100_000_000;

    private static final int WORDS_PER_REQUEST = 500;

    @Override
    public int count(Query query) throws IOException {
        return count(query, new MatchAllDocsQuery(), Integer.MAX_VALUE);
    }

    @Override
    public int countWith(WordForms word, Query scope, int limit) throws IOException {
        return count(IndexQueries.withStems(word.stems()), scope, limit);
    }

    private int count(Query query, Query scope, int limit) throws IOException {
        Object request = Map.of(
                "size", 0, "track_total_hits", limit, "query", OpenSearchQueries.of(IndexQueries.both(query, scope)));
        return Math.min(limit, search(request).at("/hits/total/value").asInt());
    }

    @Override
    public void visit(Query query, List<String> fields, Visitor visitor) throws IOException {
        if (fields.contains(IndexFields.KEY)) {
            visitEach(query, fields, visitor);
        } else {
            visitGroups(query, fields, null, group -> {
                visitor.visit(group);
                return true;
            });
        }
    }

    @Override
    public List<DatedHit> byDate(Query query, boolean newestFirst, @Nullable DatedHit after, int size)
            throws IOException {
        String order = newestFirst ? "desc" : "asc";
        JsonNode hits = hits(
                OpenSearchQueries.unscored(query),
                List.of(Map.of(IndexFields.TIME, order), Map.of(IndexFields.KEY, order)),
                size,
                after == null ? Map.of() : Map.of("search_after", List.of(after.time(), after.key())));
        return hits.valueStream()
                .map(hit -> new DatedHit(
                        hit.at("/sort/0").asLong(), hit.at("/sort/1").asLong()))
                .toList();
    }

    @Override
    public List<SimilarWord> wordsSimilarTo(String field, String word, int edits, Query scope) throws IOException {
        ObjectNode request = Json.MAPPER.createObjectNode().put("size", 0).put("track_total_hits", false);
        request.withObject("/suggest/near")
                .put("text", word)
                .putObject("term")
                .put("field", field)
                .put("max_edits", edits)
                .put("suggest_mode", "always")
                .put("max_term_freq", 1_000_000_000)
                .put("size", MAX_SUGGESTIONS);
        List<JsonNode> suggested =
                search(request).at("/suggest/near/0/options").valueStream().toList();
        List<SimilarWord> found = new ArrayList<>();
        for (List<JsonNode> some : Lists.partition(suggested, WORDS_PER_REQUEST)) {
            List<String> words =
                    some.stream().map(near -> near.path("text").asText()).toList();
            JsonNode counts = countEach(field, words, scope);
            for (int at = 0; at < words.size(); at++) {
                int documents = counts.path(at).path("doc_count").asInt();
                if (documents > 0) {
                    found.add(SimilarWord.of(
                            word, words.get(at), some.get(at).path("score").floatValue(), documents));
                }
            }
        }
        return found;
    }

    /** One bucket for each word, in their order. */
    private JsonNode countEach(String field, List<String> words, Query scope) throws IOException {
        List<Object> filters =
                words.stream().map(word -> OpenSearchQueries.term(field, word)).toList();
        Query matching = IndexQueries.both(IndexQueries.anyTerm(field, words), scope);
        return aggregate(matching, Map.of("words", Map.of("filters", Map.of("filters", filters))))
                .at("/words/buckets");
    }

    @Override
    public List<String> valuesWithPrefix(String field, String prefix, Query scope) throws IOException {
        String name = OpenSearchQueries.nameOf(field);
        List<String> found = new ArrayList<>();
        visitGroups(
                scope,
                List.of(name),
                Map.of(name, prefix),
                group -> group.name(name)
                        .filter(value -> value.startsWith(prefix))
                        .map(found::add)
                        .orElse(false));
        return found;
    }

    @Override
    public TermWeights.Statistics statisticsOf(List<WordForms> words, Query scope) throws IOException {
        Map<String, Object> figures = new HashMap<>();
        for (String field : List.of(IndexFields.STEMS, IndexFields.FILE_STEMS)) {
            figures.put(field, Map.of("stats", Map.of("field", OpenSearchWriter.lengthOf(field))));
        }
        for (int at = 0; at < words.size(); at++) {
            figures.put(
                    "stem" + at,
                    Map.of(
                            "filter",
                            OpenSearchQueries.of(
                                    IndexQueries.withStems(words.get(at).stems()))));
        }
        JsonNode found = aggregate(scope, figures);
        return new TermWeights.Statistics(
                found.path(IndexFields.STEMS).path("count").asInt(),
                Math.max(1, found.path(IndexFields.STEMS).path("avg").asInt()),
                Math.max(1, found.path(IndexFields.FILE_STEMS).path("avg").asInt()),
                IntStream.range(0, words.size())
                        .mapToObj(
                                at -> found.path("stem" + at).path("doc_count").asInt())
                        .toList());
    }

    @Override
    public HybridRanking rank(HybridRanking.Request search) throws IOException {
        return new OpenSearchRanking(this, search);
    }

    @Override
    public OptionalLong version() {
        return OptionalLong.empty();
    }

    /** Those of the stems that a match has, in its text or in a file. */
    Set<String> stemsIn(Query query, Collection<String> stems) throws IOException {
        Set<String> held = new HashSet<>();
        for (List<String> some : Iterables.partition(stems, WORDS_PER_REQUEST)) {
            for (String field : IndexFields.STEMS_OF.values()) {
                JsonNode counts = countEach(field, some, query);
                IntStream.range(0, some.size())
                        .filter(at -> counts.path(at).path("doc_count").asInt() > 0)
                        .forEach(at -> held.add(some.get(at)));
            }
        }
        return held;
    }

    long highestVersion() throws IOException {
        return highest(OpenSearchWriter.VERSION, new MatchAllDocsQuery());
    }

    /** 0 where no match has the field. */
    long highest(String field, Query query) throws IOException {
        return aggregate(query, Map.of("highest", Map.of("max", Map.of("field", field))))
                .at("/highest/value")
                .asLong();
    }

    /** Each has the values that it is sorted by. {@code more} goes into the request as it is. */
    JsonNode hits(Object query, List<?> sort, int size, Map<String, Object> more) throws IOException {
        Map<String, Object> request = new HashMap<>(more);
        request.putAll(Map.of(
                "query", query, "sort", sort, "size", size, "track_total_hits", false, "stored_fields", "_none_"));
        return search(request).at("/hits/hits");
    }

    private JsonNode aggregate(Query query, Map<String, ?> aggregations) throws IOException {
        Object matching = OpenSearchQueries.unscored(query);
        return search(Map.of("size", 0, "track_total_hits", false, "query", matching, "aggs", aggregations))
                .path("aggregations");
    }

    private JsonNode search(Object request) throws IOException {
        return client.call("POST", index + "/_search?allow_partial_search_results=false", request);
    }

    private void visitEach(Query query, List<String> fields, Visitor visitor) throws IOException {
        Object matching = OpenSearchQueries.unscored(query);
        Map<String, Object> more = new HashMap<>(Map.of("docvalue_fields", fields));
        while (true) {
            JsonNode page = hits(matching, List.of(IndexFields.KEY), PAGE_SIZE, more);
            for (JsonNode hit : page) {
                visitor.visit(new Found(hit.path("fields"), 1));
            }
            if (page.size() < PAGE_SIZE) {
                return;
            }
            more.put("search_after", page.get(PAGE_SIZE - 1).path("sort"));
        }
    }

    private interface GroupVisitor {
        boolean goesOnAfter(Values group) throws IOException;
    }

    /** In the order of their values. */
    private void visitGroups(Query query, List<String> fields, @Nullable Object after, GroupVisitor visitor)
            throws IOException {
        List<Map<String, Object>> sources = fields.stream()
                .map(field -> Map.<String, Object>of(
                        field, Map.of("terms", Map.of("field", field, "missing_bucket", after == null))))
                .toList();
        Map<String, Object> groups = new HashMap<>(Map.of("size", PAGE_SIZE, "sources", sources));
        Optional.ofNullable(after).ifPresent(start -> groups.put("after", start));
        while (true) {
            JsonNode page = aggregate(query, Map.of("groups", Map.of("composite", groups)))
                    .path("groups");
            for (JsonNode group : page.path("buckets")) {
                if (!visitor.goesOnAfter(
                        new Found(group.path("key"), group.path("doc_count").asInt()))) {
                    return;
                }
            }
            if (page.path("buckets").size() < PAGE_SIZE) {
                return;
            }
            groups.put("after", page.path("after_key"));
        }
    }

    private record Found(JsonNode values, int documents) implements Values {
        @Override
        public long number(String field) {
            return valueOf(field).asLong();
        }

        @Override
        public Optional<String> name(String field) {
            return Optional.ofNullable(valueOf(field).textValue());
        }

        @Override
        public MutableDocumentFields state(Function<String, ? extends MutableDocumentFields> unpack) {
            return unpack.apply(name(IndexFields.STATE).orElseThrow());
        }

        /** A hit gives each value as a list of one, and a group gives it bare. */
        private JsonNode valueOf(String field) {
            JsonNode value = values.path(field);
            return value.isArray() ? value.path(0) : value;
        }
    }
}
