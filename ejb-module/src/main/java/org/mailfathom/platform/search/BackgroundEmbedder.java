package org.mailfathom.platform.search;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.logging.Logger;
import org.apache.lucene.search.Query;
import org.mailfathom.platform.background.BackgroundTask;
import org.mailfathom.platform.cluster.NodeLeases;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.GaugeRegistrationEvent;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.embedding.EmbeddingProfile;
import org.mailfathom.platform.embedding.EmbeddingProfiles;
import org.mailfathom.platform.embedding.EmbeddingProviderHealth;
import org.mailfathom.platform.embedding.ProviderEmbedder;
import org.mailfathom.platform.models.LocalEmbeddingModel;
import org.mailfathom.platform.models.ModelException;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.IndexQueries;
import org.mailfathom.platform.search.index.VectorFields;

/**
 * Embeds the documents in the indexes, newest first, and deletes the vectors of retired profiles. {@link EmbeddingSwitchJob} takes the same
 * steps for a provider.
 */
@Component
public final class BackgroundEmbedder extends BackgroundTask {
    private static final Logger LOG = Logger.getLogger(BackgroundEmbedder.class.getName());
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(500);
    private static final int BATCH_SIZE = 32;
    private static final int BATCH_SIZE_UNDER_LOAD = 4;

    private static final int DELETE_BATCH_SIZE = 2_000;

    /** Each failure in a row quarters the batch, so by this many the same document has failed alone, and is skipped. */
    private static final int MAX_FAILURES = 4;

    /** Of the outstanding documents, those that are {@code begun} have their first passage embedded. The characters are an estimate of what would be embedded. */
    record Progress(int searchable, int outstanding, int begun, long outstandingCharacters) {}

    private record Queue(SearchIndex index, long profileId) {}

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    SearchIndexes indexes;

    @Inject
    EmbeddingProfiles profiles;

    @Inject
    ProviderEmbedder provider;

    @Inject
    LocalEmbeddingRounds rounds;

    @Inject
    EmbeddingProviderHealth health;

    @Inject
    LocalEmbeddingModel local;

    @Inject
    SearchLoadMonitor load;

    @Inject
    NodeLeases leases;

    private final Multiset<Queue> failures = ConcurrentHashMultiset.create();
    private final Map<SearchIndex, FirstSyncDetector> firstSyncs = new ConcurrentHashMap<>();
    private boolean modelChecked;
    private volatile boolean hasBacklog;

    public BackgroundEmbedder() {
        super("Embedding", CHECK_INTERVAL);
    }

    @Override
    public void start() throws IOException {
        load.onCall(local::abortBackgroundRuns);
        super.start();
    }

    void addTo(@Observes GaugeRegistrationEvent gauges) {
        gauges.add("index.backlog", indexes::countUnindexed);
        gauges.add("embedding.backfill.outstanding", () -> (long) countOutstanding());
    }

    /** Whether the last round got on, so that another follows. It is false while the model or the provider fails. */
    public boolean isBusy() {
        return hasBacklog;
    }

    /** How many documents the serving profile has yet to embed. */
    private int countOutstanding() {
        return profiles.usable(EmbeddingProfile.State.SERVING)
                .map(serving -> progressOf(serving, this::partitionsInUse).outstanding())
                .orElse(0);
    }

    /** The newest documents of some partitions that are ready to get a profile's vectors. */
    public List<Long> withoutVectors(SearchIndex index, long profileId, List<String> partitions, int limit) {
        return index.newestToEmbed(lackingVectors(index.type(), index.type().inUseAmong(partitions), profileId), limit);
    }

    @Override
    protected boolean runOnce() throws IOException {
        boolean more = false;
        if (profiles.usable(EmbeddingProfile.State.SERVING).orElse(null) instanceof EmbeddingProfile serving) {
            for (SearchIndex index : indexes.inUse()) {
                if (!load.isUnderBulkLoad()) {
                    more |= embedNext(index, serving, Integer.MAX_VALUE);
                } else if (goesOnUnderLoad(index)) {
                    embedNext(index, serving, BATCH_SIZE_UNDER_LOAD);
                }
            }
            checkTheModelOnce(serving);
        }
        hasBacklog = more;
        return more || (leases.holds(NodeLeases.SERVER) && deleteRetiredVectors());
    }

    /** Without those of a company that has turned the app off. */
    List<String> partitionsInUse(SearchableDocumentType type) {
        Set<String> leased = Set.copyOf(settings.live().leasedIds());
        return type.partitions().stream()
                .filter(partition -> partition.equals(NodeLeases.SERVER) || leased.contains(partition))
                .toList();
    }

    static Query lackingVectors(SearchableDocumentType type, Query documents, long profileId) {
        return IndexQueries.without(documents, type.neverEmbedded(), VectorFields.withAllVectors(profileId));
    }

    /** Counts over the given partitions of the types that the profile covers. */
    Progress progressOf(EmbeddingProfile profile, Function<SearchableDocumentType, List<String>> partitions) {
        return progressOf(profile.id(), type -> profile.covers(type.name()) ? partitions.apply(type) : List.of());
    }

    /** Counts over the given partitions of each type. With an id that no profile has, every document is outstanding. */
    Progress progressOf(long profileId, Function<SearchableDocumentType, List<String>> partitions) {
        int searchable = 0;
        int begun = 0;
        var outstanding = new AtomicInteger();
        var characters = new AtomicLong();
        for (SearchIndex index : indexes.inUse()) {
            Query all = index.type().inUseAmong(partitions.apply(index.type()));
            searchable += index.read(reader -> {
                reader.visit(
                        lackingVectors(index.type(), all, profileId),
                        List.of(IndexFields.PASSAGE_CHARACTERS),
                        match -> {
                            outstanding.addAndGet(match.documents());
                            characters.addAndGet(match.documents() * match.number(IndexFields.PASSAGE_CHARACTERS));
                        });
                return reader.count(all);
            });
            begun += index.read(reader -> reader.count(IndexQueries.both(
                    lackingVectors(index.type(), all, profileId), VectorFields.withAnyVector(profileId))));
        }
        return new Progress(searchable, outstanding.get(), begun, characters.get());
    }

    /** The next documents for a provider. Each node embeds its own partitions, but one job builds a new profile for all. Empty while the provider is paused. */
    List<Long> nextBatch(SearchIndex index, EmbeddingProfile profile) {
        if (isStopped() || !profile.covers(index.type().name())) {
            return List.of();
        }
        List<String> partitions = profile.state() == EmbeddingProfile.State.SERVING
                ? ownPartitions(index)
                : partitionsInUse(index.type());
        int failed = Math.min(failures.count(new Queue(index, profile.id())), MAX_FAILURES);
        List<Long> keys = withoutVectors(index, profile.id(), partitions, Math.max(1, BATCH_SIZE >> (2 * failed)));
        return keys.isEmpty() || health.pausedUntil().isPresent() ? List.of() : keys;
    }

    /** Has the provider embed the documents, and indexes their vectors. False if there were none, or the provider failed. */
    boolean embed(SearchIndex index, EmbeddingProfile profile, List<Long> keys) throws IOException {
        if (keys.isEmpty()) {
            return false;
        }
        index.type().prepareForEmbedding(keys);
        if (isStopped()) {
            return false;
        }
        var queue = new Queue(index, profile.id());
        try {
            if (failures.count(queue) >= MAX_FAILURES) {
                provider.embedOrSkip(index.type(), profile, keys);
            } else {
                provider.embedMissing(index.type(), profile, keys);
            }
            failures.setCount(queue, 0);
            return true;
        } catch (ModelException failure) {
            failures.add(queue);
            return false;
        } finally {
            index.indexNow(keys);
        }
    }

    /** Embeds no more than that many documents, and says whether it got on. */
    private boolean embedNext(SearchIndex index, EmbeddingProfile serving, int limit) throws IOException {
        if (!serving.model().isLocal()) {
            return embed(
                    index,
                    serving,
                    nextBatch(index, serving).stream().limit(limit).toList());
        }
        List<String> partitions = firstSyncs
                .computeIfAbsent(index, unused -> new FirstSyncDetector(index, database))
                .settledAmong(ownPartitions(index));
        return !isStopped() && rounds.run(index, serving, partitions, limit, this::isStopped);
    }

    private List<String> ownPartitions(SearchIndex index) {
        return partitionsInUse(index.type()).stream().filter(leases::holds).toList();
    }

    /** A few of the documents that members have written go on beside other bulk work, such as a first sync. */
    private boolean goesOnUnderLoad(SearchIndex index) {
        return index.type().isWrittenByMembers() && index.countUnindexed(partitionsInUse(index.type())) < BATCH_SIZE;
    }

    /** Once no first sync needs the cores, this loads the local model, so that no search waits for it. */
    private void checkTheModelOnce(EmbeddingProfile serving) {
        if (!modelChecked && serving.model().isLocal() && (local.hasTriedToLoad() || isEverythingStored())) {
            modelChecked = true;
            local.loadFailure()
                    .ifPresent(cause ->
                            LOG.warning("The local model cannot be loaded, so search goes by words alone: " + cause));
        }
    }

    /** False too while there is nothing to search. */
    private boolean isEverythingStored() {
        List<SearchIndex> filled = indexes.inUse().stream()
                .filter(index -> !index.type().partitions().isEmpty())
                .toList();
        return !load.isUnderBulkLoad()
                && !filled.isEmpty()
                && filled.stream()
                        .map(SearchIndex::type)
                        .allMatch(type ->
                                database.call(transaction -> type.isFullyStored(transaction, partitionsInUse(type))));
    }

    /** Deletes a batch of a retired profile's vectors, or the profile once it has none. False if no profile is retired. */
    private boolean deleteRetiredVectors() {
        Optional<EmbeddingProfile> retired = profiles.find(EmbeddingProfile.State.RETIRED);
        retired.map(EmbeddingProfile::id).ifPresent(id -> {
            int deleted = database.call(transaction -> indexes.all().stream()
                    .mapToInt(index -> index.type().vectors().rows().deleteSome(transaction, id, DELETE_BATCH_SIZE))
                    .sum());
            if (deleted == 0) {
                profiles.delete(id);
            }
        });
        return retired.isPresent();
    }
}
