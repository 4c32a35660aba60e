package org.mailfathom.platform.search;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.lucene.search.Query;
import org.mailfathom.platform.access.Grant;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.cluster.NodeLeases;
import org.mailfathom.platform.config.CompanySettings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.embedding.PassageSplitter;
import org.mailfathom.platform.embedding.VectorStore;
import org.mailfathom.platform.search.index.DocumentChangeFeed;
import org.mailfathom.platform.search.index.HybridRanking;
import org.mailfathom.platform.search.index.IndexDefinition.FieldKind;
import org.mailfathom.platform.search.index.IndexDocument;
import org.mailfathom.platform.search.index.IndexQueries;
import org.mailfathom.platform.search.query.QueryGrammar;
import org.mailfathom.platform.sharing.Viewer;

/**
 * A type of document with a title, a text and an audience. An app says how to find and describe its items, and calls {@link SimpleDocumentSearch}.
 * The platform keeps their revisions and vectors. An erasure needs no call: the compaction that follows it drops what {@link #find} no
 * longer gives.
 *
 * @param <T> an item, usually an entity
 */
public abstract class SimpleSearchDocumentType<T> implements SearchableDocumentType {
    /** A simple type has this one partition. It is followed by the node that holds the server's lease. */
    static final String PARTITION = NodeLeases.SERVER;

    static final int BATCH_SIZE = 500;

    private static final Duration REST_WHEN_NEW = Duration.ofSeconds(2);
    private static final Duration REST_AFTER_EDIT = Duration.ofSeconds(10);

    @Inject
    Database platformDatabase;

    @Inject
    Settings platformSettings;

    @Inject
    Clock platformClock;

    @Inject
    BlobStore platformBlobs;

    private final Supplier<QueryGrammar> grammar = Suppliers.memoize(() -> SimpleDocumentFields.grammarWith(tags()));

    /** Reads items by their keys, in a transaction. One that is deleted, or that no search should find, is left out. There is at least one key. */
    public abstract Map<Long, T> find(Collection<Long> keys);

    public abstract SimpleDocument describe(T item);

    /** The operators of {@link SimpleDocument#with} that a query may use. Every type has {@code title}, {@code author} and {@code in}. */
    public List<String> tags() {
        return List.of();
    }

    @Override
    public Map<String, FieldKind> fields() {
        return SimpleDocumentFields.KINDS;
    }

    @Override
    public List<String> partitions() {
        return List.of(PARTITION);
    }

    /** The items belong to no resource, so their figures are the whole server's, which a narrowed credential is never told. */
    @Override
    public List<String> partitionsOf(Grant grant) {
        return grant.narrowed() ? List.of() : partitions();
    }

    @Override
    public DocumentChangeFeed changeLog() {
        return new SimpleDocumentChangeLog(name());
    }

    @Override
    public VectorStore vectors() {
        return new VectorStore(vectorRows(), platformDatabase, platformBlobs);
    }

    /** The vectors of an item that has gone are deleted here, since no foreign key can lead from them to an app's table. */
    @Override
    public Map<Long, Consumer<IndexDocument>> load(Database database, List<Long> keys) {
        return database.call(transaction -> {
            Map<Long, Consumer<IndexDocument>> found = new HashMap<>();
            find(keys).forEach((key, item) -> {
                SimpleDocument content = describe(item);
                found.put(key, document -> SimpleDocumentFields.write(content, document));
            });
            vectorRows().delete(transaction, Sets.difference(Set.copyOf(keys), found.keySet()));
            return found;
        });
    }

    @Override
    public List<Long> erasedAmong(Transaction transaction, List<Long> keys) {
        Set<Long> stored = keys.isEmpty() ? Set.of() : find(keys).keySet();
        return keys.stream().filter(key -> !stored.contains(key)).toList();
    }

    /** {@link #load} does not see the items that the index lacks, as during a rebuild. */
    @Override
    public void deleteOrphanedVectors(Database database) {
        SimpleDocumentVectorRepository vectors = vectorRows();
        for (List<Long> keys : Lists.partition(database.call(vectors::keys), BATCH_SIZE)) {
            database.run(transaction -> vectors.delete(transaction, erasedAmong(transaction, keys)));
        }
    }

    @Override
    public Map<Long, Passages> passagesOf(
            Transaction transaction, Collection<Long> keys, UnaryOperator<String> masking) {
        return describeAll(
                keys,
                content -> new Passages(
                        content.audience().company(),
                        PassageSplitter.hashOf(content.title(), content.text()),
                        PassageSplitter.split(content.title(), content.text(), masking)));
    }

    /** Not those in the trash, nor those of a company that has turned the app off. */
    @Override
    public Query inUseAmong(List<String> partitions) {
        Optional<String> app = app();
        List<String> companies = platformSettings.live().companies().stream()
                .filter(company -> app.map(company::hasApp).orElse(true))
                .map(CompanySettings::id)
                .toList();
        return IndexQueries.both(IndexQueries.inPartitions(partitions), SimpleDocumentFields.keptBy(companies));
    }

    /** A document waits until it has been left alone for a while, so that one which is being typed is not embedded at each save. */
    @Override
    public List<Long> readyToEmbed(List<Long> keys) {
        if (keys.isEmpty()) {
            return keys;
        }
        Instant now = platformClock.instant();
        return platformDatabase.call(transaction -> {
            Map<Long, Instant> changedAt = new SimpleDocumentChangeLog(name()).timesOf(transaction, keys);
            Set<Long> edited = vectorRows().everEmbeddedAmong(transaction, keys);
            return keys.stream()
                    .filter(key -> !changedAt
                            .getOrDefault(key, Instant.EPOCH)
                            .plus(edited.contains(key) ? REST_AFTER_EDIT : REST_WHEN_NEW)
                            .isAfter(now))
                    .toList();
        });
    }

    @Override
    public boolean isWrittenByMembers() {
        return true;
    }

    /** Lengths differ a thousandfold, and a long document with all the words must not lose to short ones with one of them. */
    @Override
    public HybridRanking.Options rankingOptions() {
        return new HybridRanking.Options(true, true, null);
    }

    SimpleDocumentVectorRepository vectorRows() {
        return new SimpleDocumentVectorRepository(
                name(), keys -> describeAll(keys, content -> PassageSplitter.hashOf(content.title(), content.text())));
    }

    QueryGrammar grammar() {
        return grammar.get();
    }

    /** Those of the items that the viewer sees now, whatever the index says. */
    Map<Long, T> findVisible(List<Long> keys, Viewer viewer) {
        return keys.isEmpty()
                ? Map.of()
                : Map.copyOf(Maps.filterValues(
                        find(keys), item -> describe(item).audience().includes(viewer)));
    }

    private <V> Map<Long, V> describeAll(Collection<Long> keys, Function<SimpleDocument, V> reading) {
        return keys.isEmpty()
                ? Map.of()
                : Map.copyOf(Maps.transformValues(find(List.copyOf(keys)), item -> reading.apply(describe(item))));
    }
}
