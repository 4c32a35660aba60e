package org.mailfathom.platform.search;

import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.embedding.DocumentVectors;
import org.mailfathom.platform.search.index.DocumentChangeFeed;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.IndexHit;
import org.mailfathom.platform.search.index.IndexProgress;
import org.mailfathom.platform.search.index.IndexQueries;
import org.mailfathom.platform.search.index.IndexStore;
import org.mailfathom.platform.search.words.WordStemmer;

/** The index of one type of document. It is kept in step with the database by following each partition's revisions. */
public final class SearchIndex {
    private static final int BATCH_SIZE = 500;
    private static final int EMBEDDING_LOOK_AHEAD = 500;

    final OnDemandIndexStore store;

    private final SearchableDocumentType type;
    private final DocumentChangeFeed feed;
    private final Supplier<DocumentIndexer> indexer;
    private final Database database;
    private final SearchLoadMonitor load;

    /** For each query of {@link #newestKeys}, the version of the index at which it found nothing. The queries vary with the partitions. */
    private final Map<Query, Long> emptyAt = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(32)
            .<Query, Long>build()
            .asMap();

    SearchIndex(SearchableDocumentType type, OnDemandIndexStore store, Database database, SearchLoadMonitor load) {
        this.type = type;
        this.feed = type.changeLog();
        this.indexer = Suppliers.memoize(() -> new DocumentIndexer(type, database, WordStemmer.forIndexing()));
        this.store = store;
        this.database = database;
        this.load = load;
    }

    SearchableDocumentType type() {
        return type;
    }

    /** How far the index that searches see has got. It does not call the index, and so may be called in a transaction. */
    public IndexProgress progress(List<String> partitions) {
        return store.progress(partitions);
    }

    public boolean isRebuilding() {
        return progress(List.of()).rebuildBelow().isPresent();
    }

    /** No transaction may be open, since the index may be on another machine. */
    public <T> T read(IndexStore.Reader<T> reader) {
        try {
            return store.read(reader);
        } catch (IndexSearcher.TooManyClauses e) {
            throw Refusal.invalidArgument(
                    "queryText has too many words that are looked for in several spellings. Shorten it.");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The newest matches, for background work that uses the index as its queue. While the index is unchanged, an empty answer is remembered. */
    public List<Long> newestKeys(Query query, int limit) {
        return read(indexReader -> {
            if (indexReader.version().equals(OptionalLong.of(emptyAt.getOrDefault(query, -1L)))) {
                return List.of();
            }
            List<Long> keys = indexReader.byDate(query, true, null, limit).stream()
                    .map(IndexHit::key)
                    .toList();
            if (keys.isEmpty()) {
                indexReader.version().ifPresent(version -> emptyAt.put(query, version));
            }
            return keys;
        });
    }

    /** Like {@link #newestKeys}, without the documents that must wait to be embedded. */
    List<Long> newestToEmbed(Query query, int limit) {
        List<Long> newest = newestKeys(query, limit);
        List<Long> ready = type.readyToEmbed(newest);
        // Documents that are being edited are the newest, and must not keep the others waiting.
        return ready.isEmpty() && newest.size() == limit && type.isWrittenByMembers()
                ? type.readyToEmbed(newestKeys(query, EMBEDDING_LOOK_AHEAD)).stream()
                        .limit(limit)
                        .toList()
                : ready;
    }

    /** Writes a change that advances no partition's revision. Searches see it on return. */
    public void change(IndexStore.Change change) throws IOException {
        store.write(List.of(), change);
        store.publish();
    }

    /** Has searches show these documents as they are now, however far the index is behind. */
    public void indexNow(List<Long> keys) throws IOException {
        if (!keys.isEmpty()) {
            change((writer, progress) -> {
                indexer.get().write(writer, keys);
                return progress;
            });
            store.refresh();
        }
    }

    /**
     * Has searches use the local model's new vectors of these documents. Where the store can, it leaves their words as they are. A
     * document that got none is indexed again, since it has changed or gone.
     */
    void indexVectors(List<Long> keys, long profileId) throws IOException {
        if (!keys.isEmpty()) {
            change((writer, progress) -> {
                Set<Long> updated = writer instanceof IndexStore.StateWriter inPlace
                        ? updateVectors(inPlace, keys, profileId)
                        : Set.of();
                indexer.get().write(writer, List.copyOf(Sets.difference(Set.copyOf(keys), updated)));
                return progress;
            });
            store.refresh();
        }
    }

    /** The same as {@link #indexNow} for documents that have just changed. Where the index is close behind, it catches up instead, and so indexes each only once. */
    public void catchUpWith(String partition, List<Long> keys) throws IOException {
        if (!catchUp(partition, keys.size() / BATCH_SIZE + 2)) {
            indexNow(keys);
        }
    }

    /** Like {@link #indexNow}, and no crash takes it back. Others get their turn between its batches. */
    public void indexAndCommit(List<Long> keys) throws IOException {
        for (List<Long> batch : Lists.partition(keys, BATCH_SIZE)) {
            load.recordIndexed(batch.size());
            indexNow(batch);
        }
        store.commit();
    }

    /** Indexes the next changes and has searches see them. Says whether there were any. */
    public boolean advance(String partition) throws IOException {
        long before = indexed(partition);
        indexNextChanges(partition);
        store.publish();
        return indexed(partition) != before;
    }

    /** Catches up with a partition, and leaves nothing in the index's files of a document of it that is gone, or of an earlier text of one. */
    public void purgeDeleted(String partition) throws IOException {
        purgeDeleted(List.of(partition), IndexQueries.inPartitions(List.of(partition)));
    }

    void purgeDeleted(List<String> partitions, Query documents) throws IOException {
        for (String partition : behind(partitions)) {
            catchUp(partition, Integer.MAX_VALUE);
        }
        List<Long> held = new ArrayList<>();
        store.read(indexReader -> {
            indexReader.visit(documents, List.of(IndexFields.KEY), match -> {
                held.add(match.number(IndexFields.KEY));
                if (held.size() == BATCH_SIZE) {
                    dropErased(held);
                    held.clear();
                }
            });
            return held;
        });
        dropErased(held);
        type.deleteOrphanedVectors(database);
        store.expunge();
    }

    /** Closes an index that nobody is using. Its next use opens it again. */
    void rest() throws IOException {
        store.closeIfUnused();
        emptyAt.clear();
    }

    /** How many stored documents the index has yet to take in as they are now. */
    long countUnindexed(List<String> partitions) {
        IndexProgress progress = progress(partitions);
        return database.call(transaction ->
                feed.countKeysBelow(transaction, progress.rebuildBelow().orElse(0))
                        + partitions.stream()
                                .mapToLong(partition ->
                                        feed.countChangesAfter(transaction, partition, progress.revisionOf(partition)))
                                .sum());
    }

    /** The keys that a rebuild takes next, in falling order. Empty if none is due, or it has reached its end. */
    List<Long> keysToRebuild(int limit) {
        return keysToRebuild(progress(List.of()), limit);
    }

    /** Takes the next step of a rebuild, and says how many documents it had. Changes are indexed beside these steps, and do not wait. */
    public int rebuildNext(int limit) throws IOException {
        var count = new AtomicInteger();
        change((writer, progress) -> {
            // By the change's own progress: a store that was lost has just been opened again, at an earlier point.
            List<Long> keys = keysToRebuild(progress, limit);
            count.set(keys.size());
            indexer.get().write(writer, keys);
            return keys.isEmpty() ? progress : progress.rebuilt(OptionalLong.of(keys.getLast()));
        });
        return count.get();
    }

    /** Ends a rebuild that has no step left. */
    public void finishRebuild() throws IOException {
        change((writer, progress) ->
                keysToRebuild(progress, 1).isEmpty() ? progress.rebuilt(OptionalLong.empty()) : progress);
        store.commit();
    }

    /** Those of the partitions that have changes which searches do not see yet. */
    List<String> behind(List<String> partitions) {
        IndexProgress progress = progress(partitions);
        Map<String, Long> latest = latest(partitions);
        return List.copyOf(Maps.filterEntries(latest, at -> at.getValue() != progress.revisionOf(at.getKey()))
                .keySet());
    }

    /** Indexes one batch of a partition's changes, and says how many it had. Searches may not see them yet. */
    int indexNextChanges(String partition) throws IOException {
        var count = new AtomicInteger();
        store.write(List.of(partition), (writer, progress) -> {
            // Read first. Every change up to it has committed, so if none is found below, their rows were erased.
            long latest = latest(partition);
            if (latest == progress.revisionOf(partition)) {
                return progress;
            }
            List<DocumentChangeFeed.Change> changes = database.call(transaction ->
                    feed.changesAfter(transaction, partition, progress.revisionOf(partition), BATCH_SIZE));
            count.set(changes.size());
            load.recordIndexed(changes.size());
            indexer.get().apply(store, writer, changes);
            // Again, since a batch can outlast the pause that it asks for.
            load.recordIndexed(changes.size());
            return progress.at(
                    partition, changes.isEmpty() ? latest : changes.getLast().revision());
        });
        return count.get();
    }

    /** Says whether the index then holds all of the partition. */
    boolean catchUp(String partition, int maxBatches) throws IOException {
        long latest = latest(partition);
        for (int left = maxBatches; left > 0 && indexed(partition) < latest; left--) {
            advance(partition);
        }
        return progress(List.of(partition)).covers(partition, latest);
    }

    private Set<Long> updateVectors(IndexStore.StateWriter writer, List<Long> keys, long profileId) throws IOException {
        Map<Long, DocumentVectors> stored = type.vectors().findAll(keys).column(profileId);
        for (var vectors : stored.entrySet()) {
            writer.updateVectors(vectors.getKey(), profileId, vectors.getValue());
        }
        return stored.keySet();
    }

    private List<Long> keysToRebuild(IndexProgress progress, int limit) {
        OptionalLong below = progress.rebuildBelow();
        return below.isEmpty()
                ? List.of()
                : database.call(transaction -> feed.keysBelow(transaction, below.getAsLong(), limit));
    }

    private void dropErased(List<Long> keys) throws IOException {
        indexNow(database.call(transaction -> type.erasedAmong(transaction, keys)));
    }

    private long latest(String partition) {
        return latest(List.of(partition)).getOrDefault(partition, 0L);
    }

    private Map<String, Long> latest(List<String> partitions) {
        return partitions.isEmpty()
                ? Map.of()
                : database.call(transaction -> {
                    feed.assignRevisions(transaction);
                    return feed.latestRevisions(transaction, partitions);
                });
    }

    private long indexed(String partition) {
        return progress(List.of(partition)).revisionOf(partition);
    }
}
