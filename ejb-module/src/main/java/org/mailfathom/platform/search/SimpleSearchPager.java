package org.mailfathom.platform.search;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.CursorAndTicketCipher;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.ResultBudget;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.embedding.EmbeddingService;
import org.mailfathom.platform.embedding.PassageSplitter;
import org.mailfathom.platform.search.index.HybridRanking;
import org.mailfathom.platform.search.index.IndexHit;
import org.mailfathom.platform.search.index.SearchIndexReader.DatedHit;
import org.mailfathom.platform.sharing.Viewer;

/** Fills the page that one viewer asks for, within the size of a tool's result, and makes its cursor. */
record SimpleSearchPager<T, R>(
        Database database,
        CursorAndTicketCipher cipher,
        SimpleSearchDocumentType<T> type,
        Viewer viewer,
        SimpleSearchRequest request,
        BiFunction<T, List<String>, R> render) {

    SimpleDocumentSearch.Page<R> newestFirst(SearchRanker.Search search, boolean complete, List<String> warnings)
            throws IOException {
        DatedHit after = request.cursor() instanceof String cursor
                ? cipher.open(purpose(), cursor, DatedHit.class).orElseThrow(Refusal::invalidCursor)
                : null;
        Query query = search.translator().apply(search.criterion());
        HitPager.Page<R, DatedHit> page = fill(
                (last, count) -> search.view().byDate(query, true, last, count),
                after,
                budgetBeside(warnings, 0),
                (key, document) -> SnippetExtractor.opening(withoutBold(document.text())).stream()
                        .toList());
        return new SimpleDocumentSearch.Page<>(
                page.items(),
                page.last().map(last -> cipher.seal(purpose(), last)).orElse(null),
                complete,
                warnings);
    }

    SimpleDocumentSearch.Page<R> bestFirst(
            SearchRanker ranker, SearchRanker.Search search, boolean complete, List<String> queryWarnings)
            throws IOException {
        SearchCursor after = SearchCursor.open(cipher, purpose(), request.cursor());
        SearchRanker.Ranked ranked = ranker.rank(search, true, after);
        List<String> warnings = Stream.concat(queryWarnings.stream(), ranked.warnings().stream())
                .toList();
        HitPager.Page<R, HybridRanking.RankedHit> page = fill(
                ranked.ranking()::page,
                after == null ? null : after.last(),
                budgetBeside(warnings, ranked.cursorLength()),
                (key, document) -> snippetsOf(key, document, ranked));
        return new SimpleDocumentSearch.Page<>(
                page.items(),
                page.last()
                        .map(last -> ranked.cursorAt(last).seal(cipher, purpose()))
                        .orElse(null),
                complete,
                warnings);
    }

    /** The first item always goes in, so that paging never stands still. */
    private <H extends IndexHit> HitPager.Page<R, H> fill(
            HitPager.Hits<H> hits,
            @Nullable H after,
            ResultBudget budget,
            BiFunction<Long, SimpleDocument, List<String>> snippets)
            throws IOException {
        var first = new AtomicBoolean(true);
        return new HitPager<H, Map.Entry<Long, T>>(
                        database,
                        hits,
                        (transaction, keys) -> Maps.transformEntries(type.findVisible(keys, viewer), Map::entry))
                .page(
                        after,
                        request.pageSize(),
                        item -> {
                            budget.spend(item);
                            return first.getAndSet(false) || budget.remaining() >= 0;
                        },
                        keys -> found -> render.apply(
                                found.getValue(), snippets.apply(found.getKey(), type.describe(found.getValue()))));
    }

    /** A text with none of the words shows the passage that is nearest in meaning, or else its start. */
    private List<String> snippetsOf(long key, SimpleDocument document, SearchRanker.Ranked ranked) {
        List<String> marked = SnippetExtractor.of(withoutBold(document.text()), offset -> false, ranked.highlighter());
        if (!marked.isEmpty()) {
            return marked;
        }
        int nearest = ranked.meaning() instanceof EmbeddingService.QueryEmbedding meaning
                        && document.text().length() > PassageSplitter.PASSAGE_LENGTH
                ? database.call(transaction -> type.vectorRows().find(transaction, key, meaning.profileId()))
                        .flatMap(type.vectors().blobs()::read)
                        .map(meaning.vector()::nearestPassageIn)
                        .orElse(0)
                : 0;
        Optional<String> later = nearest == 0
                ? Optional.empty()
                : SnippetExtractor.opening(withoutBold(PassageSplitter.textFrom(nearest, document.text())))
                        .map("…"::concat);
        return later.or(() -> SnippetExtractor.opening(withoutBold(document.text()))).stream()
                .toList();
    }

    /** A snippet marks its hits with two stars, so the text's own are left out. */
    private static String withoutBold(String text) {
        return text.replace("**", "");
    }

    private static ResultBudget budgetBeside(List<String> warnings, int cursorLength) {
        ResultBudget whole = ResultBudget.ofOneResult();
        whole.spend(warnings);
        return new ResultBudget(whole.remaining() - cursorLength);
    }

    /** A cursor serves only the same search by the same member. */
    private String purpose() {
        return Json.of(List.of(
                "search", type.name(), request.queryText(), request.filters(), viewer.company(), viewer.member()));
    }
}
