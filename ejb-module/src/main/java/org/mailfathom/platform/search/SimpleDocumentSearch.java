package org.mailfathom.platform.search;

import com.google.common.base.Preconditions;
import com.google.common.collect.ImmutableSet;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import jakarta.transaction.Transactional.TxType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.DiskSpace;
import org.mailfathom.platform.database.ServerKey;
import org.mailfathom.platform.search.index.IndexQueries;
import org.mailfathom.platform.search.query.ParsedQuery;
import org.mailfathom.platform.search.query.RankedQuery;
import org.mailfathom.platform.search.query.SearchQueryNode;
import org.mailfathom.platform.sharing.Viewer;

/** Records the changes of a {@link SimpleSearchDocumentType}, and searches it by words and by meaning. It checks no permission: an app's use case does. */
@ApplicationScoped
public class SimpleDocumentSearch {
    public static final int MAX_HITS = 50;

    /** {@code complete} is false while the index lacks something that the viewer may see. */
    public record Page<R>(List<R> items, @Nullable String nextCursor, boolean complete, List<String> warnings) {}

    /** Fired in the transaction that changes documents. */
    record ChangeEvent() {}

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    ServerKey serverKey;

    @Inject
    SearchIndexes indexes;

    @Inject
    SearchRanker ranker;

    @Inject
    SearchLoadMonitor load;

    @Inject
    Clock clock;

    @Inject
    Event<ChangeEvent> changes;

    /** To be called in each transaction that creates, changes or deletes an item, or changes who may see it. */
    public void changed(SimpleSearchDocumentType<?> type, long key) {
        changed(type, List.of(key));
    }

    public void changed(SimpleSearchDocumentType<?> type, Collection<Long> keys) {
        // OpenSearch's index keeps an entry of its own under a negative key.
        Preconditions.checkArgument(keys.stream().allMatch(key -> key >= 0), "A key of %s is negative", type.name());
        if (!keys.isEmpty()) {
            database.run(transaction -> new SimpleDocumentChangeLog(type.name())
                    .append(transaction, ImmutableSet.copyOf(keys), clock.instant()));
            changes.fire(new ChangeEvent());
        }
    }

    /**
     * Finds the items that the viewer may see, best first; for a query with no words, newest first. It finds every change that has
     * committed. The caller's transaction is suspended, since the index may be on another machine and must take in nothing uncommitted.
     *
     * @param render makes what the app returns of an item and its snippets, in a transaction. The page ends where the JSON of that would
     *     not fit a tool's result. Each snippet is a stretch of the text, with the query's words between {@code **}
     */
    @Transactional(TxType.NOT_SUPPORTED)
    public <T, R> Page<R> search(
            SimpleSearchDocumentType<T> type,
            Viewer viewer,
            SimpleSearchRequest request,
            BiFunction<T, List<String>, R> render) {
        ParsedQuery parsed = type.grammar().parse(request.queryText());
        SearchQueryNode criterion = SimpleDocumentFields.criterionOf(parsed.criterion(), request.filters());
        SearchIndex index = indexes.of(type);
        return load.duringSearch(() -> {
            SimpleIndexCatchUp.Outcome caughtUp = catchUp(index, type, viewer);
            boolean complete = caughtUp.complete();
            Query scope = caughtUp.narrow(SimpleDocumentFields.scopeOf(viewer, criterion));
            ZonedDateTime now = clock.instant().atZone(settings.server().timeZone());
            Function<SearchQueryNode, Query> translator = node -> IndexQueries.both(
                    IndexQueries.of(node, now, condition -> SimpleDocumentFields.translate(condition, viewer)), scope);
            var pager = new SimpleSearchPager<>(database, serverKey.cipher(), type, viewer, request, render);
            List<String> warnings =
                    parsed.warnings().stream().limit(SearchRanker.MAX_WARNINGS).toList();
            return index.read(reader -> {
                var search = new SearchRanker.Search(type, reader, scope, criterion, translator);
                return RankedQuery.of(criterion, type.framingWords(), stem -> true)
                                .hasWords()
                        ? pager.bestFirst(ranker, search, complete, warnings)
                        : pager.newestFirst(search, complete, warnings);
            });
        });
    }

    void wakeTheIndexer(@Observes(during = TransactionPhase.AFTER_SUCCESS) ChangeEvent unused) {
        indexes.wake();
    }

    private SimpleIndexCatchUp.Outcome catchUp(SearchIndex index, SimpleSearchDocumentType<?> type, Viewer viewer) {
        try {
            return new SimpleIndexCatchUp(database, index, type, viewer)
                    .run(DiskSpace.of(settings.home()).isFull());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
