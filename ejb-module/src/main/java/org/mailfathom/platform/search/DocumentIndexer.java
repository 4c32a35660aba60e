package org.mailfathom.platform.search;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.embedding.DocumentVectors;
import org.mailfathom.platform.search.index.DocumentChangeFeed;
import org.mailfathom.platform.search.index.IndexDocument;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.IndexQueries;
import org.mailfathom.platform.search.index.IndexStore;
import org.mailfathom.platform.search.index.MutableDocumentFields;
import org.mailfathom.platform.search.words.WordStemmer;

/** Reads documents of one type from the database, and hands them to a store's writer. The store runs one change at a time, so they can share a stemmer. */
record DocumentIndexer(SearchableDocumentType type, Database database, WordStemmer stemmer) {
    /** Makes the index hold these documents as they are now, or not at all. */
    void write(IndexStore.Writer writer, List<Long> keys) throws IOException {
        if (keys.isEmpty()) {
            return;
        }
        writer.beforeReading();
        write(writer, keys, type.load(database, keys));
    }

    /** Those of the keys that have no document are deleted. */
    private void write(IndexStore.Writer writer, List<Long> keys, Map<Long, Consumer<IndexDocument>> documents)
            throws IOException {
        Table<Long, Long, DocumentVectors> vectors = type.vectors().findAll(documents.keySet());
        for (long key : keys) {
            if (documents.get(key) instanceof Consumer<IndexDocument> content) {
                writer.put(key, IndexDocument.of(key, content, vectors.row(key), stemmer));
            } else {
                writer.delete(key);
            }
        }
    }

    /** The same for changes. Where the store can, and only a document's state has changed, it writes that alone. */
    void apply(IndexStore store, IndexStore.Writer writer, List<DocumentChangeFeed.Change> changes) throws IOException {
        Set<Long> done =
                writer instanceof IndexStore.StateWriter states ? updateStates(store, states, changes) : Set.of();
        List<Long> keys = changes.stream()
                .map(DocumentChangeFeed.Change::key)
                .filter(key -> !done.contains(key))
                .toList();
        // Elsewhere, other nodes write too, and a version must be taken before all that a document holds is read.
        Map<Long, Consumer<IndexDocument>> fresh = type.takeFresh(database, changes);
        if (writer instanceof IndexStore.StateWriter && !fresh.isEmpty()) {
            write(writer, keys.stream().filter(fresh::containsKey).toList(), fresh);
            write(writer, keys.stream().filter(key -> !fresh.containsKey(key)).toList());
        } else {
            write(writer, keys);
        }
    }

    /** Gives the keys of those that it has updated: the ones whose content the index holds as it is. */
    private Set<Long> updateStates(
            IndexStore store, IndexStore.StateWriter writer, List<DocumentChangeFeed.Change> changes)
            throws IOException {
        Map<Long, Long> contentRevisions = changes.stream()
                .filter(change -> change.contentRevision() < change.revision())
                .collect(toMap(DocumentChangeFeed.Change::key, DocumentChangeFeed.Change::contentRevision));
        if (contentRevisions.isEmpty()) {
            return Set.of();
        }
        store.refresh();
        List<Long> current = store.read(reader -> {
            List<Long> keys = new ArrayList<>();
            reader.visit(
                    IndexQueries.withKeys(contentRevisions.keySet()),
                    List.of(IndexFields.KEY, IndexFields.CONTENT_REVISION),
                    match -> {
                        long key = match.number(IndexFields.KEY);
                        if (Objects.equals(contentRevisions.get(key), match.number(IndexFields.CONTENT_REVISION))) {
                            keys.add(key);
                        }
                    });
            return keys;
        });
        Map<Long, ? extends MutableDocumentFields> states =
                database.call(transaction -> type.statesOf(transaction, current));
        for (var state : states.entrySet()) {
            writer.updateState(state.getKey(), state.getValue());
        }
        return states.keySet();
    }
}
