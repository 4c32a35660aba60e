package org.mailfathom.platform.search;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.Query;
import org.mailfathom.platform.access.Grant;
import org.mailfathom.platform.config.AppDefinition;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.embedding.EmbeddableDocuments;
import org.mailfathom.platform.search.index.DocumentChangeFeed;
import org.mailfathom.platform.search.index.HybridRanking;
import org.mailfathom.platform.search.index.IndexDefinition;
import org.mailfathom.platform.search.index.IndexDocument;
import org.mailfathom.platform.search.index.IndexQueries;
import org.mailfathom.platform.search.index.MutableDocumentFields;

/**
 * A kind of document that can be searched. Each CDI bean of this type gets an index of its own, which the platform fills, rebuilds, embeds
 * and backs up. Most types extend {@link SimpleSearchDocumentType}.
 */
public interface SearchableDocumentType extends IndexDefinition, EmbeddableDocuments {
    /** The app whose package holds the type. While that is off in every company, the index stays closed. */
    default Optional<String> app() {
        return AppDefinition.of(getClass()).map(AppDefinition::name);
    }

    /** Those in use. Each is followed by the node that holds the lease of the same name. */
    List<String> partitions();

    /** Those that an operator's credential may be told figures about. */
    List<String> partitionsOf(Grant grant);

    /**
     * Reads documents as they are now, and gives what writes each. One that is missing from the answer is removed from the index, so leave out
     * whatever no tool may see. It is called with no transaction.
     */
    Map<Long, Consumer<IndexDocument>> load(Database database, List<Long> keys);

    /** Like {@link #load}, for those of the changes whose documents the type still has in memory from storing them. The others are then loaded. */
    default Map<Long, Consumer<IndexDocument>> takeFresh(Database database, List<DocumentChangeFeed.Change> changes) {
        return Map.of();
    }

    /** Those of the documents whose rows are gone. An erasure records no change, so each compaction asks this of all that the index holds. */
    List<Long> erasedAmong(Transaction transaction, List<Long> keys);

    /** Called at each compaction, for a type whose vectors no foreign key deletes with their document. */
    default void deleteOrphanedVectors(Database database) {}

    /** For a type with a {@link MutableDocumentFields}. A document that is missing from the answer is loaded whole. */
    default Map<Long, ? extends MutableDocumentFields> statesOf(Transaction transaction, List<Long> keys) {
        return Map.of();
    }

    /** False while documents are still on their way into the database. */
    default boolean isFullyStored(Transaction transaction, List<String> partitions) {
        return true;
    }

    /** The words for such a document. They count for little in a sentence, as "note" does in "the note about the offer". */
    default Set<String> framingWords() {
        return Set.of();
    }

    /** The documents of some partitions that are embedded and counted now. */
    default Query inUseAmong(List<String> partitions) {
        return IndexQueries.inPartitions(partitions);
    }

    /** The documents that get no vectors. */
    default Query neverEmbedded() {
        return new MatchNoDocsQuery();
    }

    /** Those of the documents that need not wait to be embedded. */
    default List<Long> readyToEmbed(List<Long> keys) {
        return keys;
    }

    default HybridRanking.Options rankingOptions() {
        return new HybridRanking.Options(false, false, null);
    }

    /** Does what must come before {@link #passagesOf}, such as reading attached files. It is called with no transaction. */
    default void prepareForEmbedding(List<Long> keys) {}
}
