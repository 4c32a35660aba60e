package org.mailfathom.platform.search;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.collect.ImmutableSortedMap;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.util.IOUtils;
import org.mailfathom.platform.background.Service;
import org.mailfathom.platform.config.OpenSearchSettings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsEvent;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.WakeUpSignal;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.HomeEncryption;
import org.mailfathom.platform.database.ServerKey;
import org.mailfathom.platform.erasure.CompactionEvent;
import org.mailfathom.platform.search.lucene.LuceneIndexFiles;
import org.mailfathom.platform.search.lucene.LuceneStore;
import org.mailfathom.platform.search.opensearch.OpenSearchIndexRepository;
import org.mailfathom.platform.search.opensearch.OpenSearchStore;

/**
 * Opens and closes one index for each {@link SearchableDocumentType}: in Lucene in the home, or in OpenSearch where the configuration names one.
 * The index of an app that is off in every company is opened only to take out what has been erased.
 */
@Component
@Priority(Service.STORAGE)
public final class SearchIndexes implements Service {
    /** Wakes the {@link BackgroundIndexer}. */
    final WakeUpSignal changed = new WakeUpSignal();

    private final Settings settings;
    private final Database database;
    private final ImmutableSortedMap<String, SearchIndex> byName;

    @Inject
    public SearchIndexes(
            Instance<SearchableDocumentType> types,
            Settings settings,
            Database database,
            ServerKey serverKey,
            SearchLoadMonitor load) {
        ImmutableSortedMap.Builder<String, SearchIndex> indexes = ImmutableSortedMap.naturalOrder();
        for (SearchableDocumentType type : types) {
            // Lucene would take a directory named segments… for a commit of the index at the top.
            Preconditions.checkArgument(
                    type.name().matches("(?!segments)[a-z]{1,16}"),
                    "%s must be 1 to 16 lower-case letters, and not begin with \"segments\"",
                    type.name());
            var store =
                    new OnDemandIndexStore(() -> settings.search().opensearch() instanceof OpenSearchSettings cluster
                            ? new OpenSearchStore(type, cluster, settings.home(), database)
                            : new LuceneStore(type, settings.home(), HomeEncryption.of(settings), database, serverKey));
            indexes.put(type.name(), new SearchIndex(type, store, database, load));
        }
        this.settings = settings;
        this.database = database;
        this.byName = indexes.buildOrThrow();
    }

    public SearchIndex of(SearchableDocumentType type) {
        return requireNonNull(byName.get(type.name()), type.name());
    }

    /** Says that there are new revisions. Nothing is lost without it, only time. */
    public void wake() {
        changed.raise();
    }

    public boolean isRebuilding() {
        return inUse().stream().anyMatch(SearchIndex::isRebuilding);
    }

    /** How many stored documents the indexes have yet to take in as they are now. */
    long countUnindexed() {
        return inUse().stream()
                .mapToLong(index -> index.countUnindexed(index.type().partitions()))
                .sum();
    }

    /** Catches up, and leaves nothing in the indexes' files of a document that is gone, or of an earlier text of one. */
    public void purgeDeleted() throws IOException {
        for (SearchIndex index : all()) {
            if (isInUse(index) || hasBeenUsed(index.type())) {
                index.store.run(open -> index.purgeDeleted(index.type().partitions(), new MatchAllDocsQuery()));
            }
        }
        closeUnused();
    }

    void purgeDeleted(@Observes CompactionEvent unused) {
        try {
            purgeDeleted();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void followTheApps(@Observes SettingsEvent.Changed unused) {
        wake();
    }

    /** Copies the indexes in use as they are now, while they go on changing. A home that lacks another rebuilds it when it is needed. */
    public void copyTo(Path target) throws IOException {
        for (SearchIndex index : inUse()) {
            index.store.copyTo(target.resolve(index.type().directory()));
        }
    }

    @Override
    public void start() throws IOException {
        for (SearchIndex index : inUse()) {
            index.store.open();
        }
    }

    @Override
    public void close(Database closing) throws IOException {
        IOUtils.close(all().stream().map(index -> index.store).toList());
    }

    /** Those of the apps that are on in some company. */
    List<SearchIndex> inUse() {
        return all().stream().filter(this::isInUse).toList();
    }

    boolean isInUse(SearchIndex index) {
        return index.type().app().map(settings.live()::isOn).orElse(true);
    }

    void closeUnused() throws IOException {
        IOUtils.applyToAll(all().stream().filter(index -> !isInUse(index)).toList(), SearchIndex::rest);
    }

    List<SearchIndex> all() {
        return byName.values().asList();
    }

    /** Whether an index or a vector may hold something of a type. It opens no index. */
    private boolean hasBeenUsed(SearchableDocumentType type) throws IOException {
        return LuceneIndexFiles.exist(settings.home().index().resolve(type.directory()))
                || database.call(transaction -> OpenSearchIndexRepository.aliasOf(transaction, type.name())
                                .isPresent()
                        || type.changeLog().latestRevisions(transaction).values().stream()
                                .anyMatch(revision -> revision > 0));
    }
}
