package org.mailfathom.platform.embedding;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import jakarta.annotation.Priority;
import jakarta.inject.Inject;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.background.Service;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.config.ConfigurationException;
import org.mailfathom.platform.config.SearchSettings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.models.LocalEmbeddingModel;
import org.mailfathom.platform.models.ModelException;
import org.mailfathom.platform.models.ModelProviderClient;
import org.mailfathom.platform.models.SecretMasker;

/** Turns texts into a profile's vectors, by the local model or by a provider. Nothing reaches a provider but through a profile that was activated. */
@Component
@Priority(Service.STORAGE)
public final class EmbeddingService implements Service {
    /**
     * A query's meaning, in one profile.
     *
     * @param estimable Lucene holds what {@link SketchCodec} packs, and not the vectors
     * @param blobs reads vectors by the ids in their sketches, and leaves out those that are gone
     */
    public record QueryEmbedding(
            long profileId,
            VectorCodec.QueryVector vector,
            float minSimilarity,
            boolean estimable,
            Function<Collection<Long>, Map<Long, byte[]>> blobs) {}

    @Inject
    Settings settings;

    @Inject
    EmbeddingProfiles profiles;

    @Inject
    LocalEmbeddingModel local;

    @Inject
    ModelProviderClient provider;

    @Inject
    EmbeddingProviderHealth health;

    @Inject
    EmbeddingBudget budget;

    @Inject
    BlobStore blobs;

    private final Cache<String, float[]> recentQueries =
            CacheBuilder.newBuilder().maximumSize(200).build();

    /** The local model's profile changes only at a start, so a server with no other node need not read it at each search. */
    private volatile @Nullable EmbeddingProfile fixed;

    @Override
    public void start() {
        requireANewModelToLoad();
        profiles.followTheConfiguration();
        if (settings.search().semantic() == SearchSettings.Semantic.LOCAL && !settings.isShared()) {
            fixed = profiles.usable(EmbeddingProfile.State.SERVING).orElse(null);
        }
    }

    /** A change of the local model deletes the vectors of the one before, which a model that does not work is not worth. */
    private void requireANewModelToLoad() {
        EmbeddingModelIdentity.declaredIn(settings.search())
                .filter(model -> model.isLocal()
                        && !model.isBundled()
                        && profiles.usableOf(model).isEmpty())
                .flatMap(model -> local.loadFailure())
                .ifPresent(cause -> {
                    throw new ConfigurationException("The model in search.local cannot be loaded: " + cause);
                });
    }

    /** The profile that searches use. */
    public Optional<EmbeddingProfile> serving() {
        return Optional.ofNullable(fixed).or(() -> profiles.usable(EmbeddingProfile.State.SERVING));
    }

    /** Whether a word is English, by the bundled model's vocabulary. With no such model in use, none is. */
    public boolean isAWord(EmbeddingProfile profile, String word) {
        return profile.model().isBundled() && local.knows(word);
    }

    /** It does not load the local model. */
    public void requireAvailable(EmbeddingProfile profile) throws ModelException {
        if (profile.model().isLocal()) {
            local.requireNoKnownFailure();
        } else {
            health.requireNoPause();
        }
    }

    /** With {@code again}, for a later page, it reuses the first page's vector: a new one would be billed, and could differ in its last digits. */
    public QueryEmbedding embedQuery(EmbeddingProfile profile, String query, boolean again) throws ModelException {
        String key = profile.id() + " " + query;
        float[] vector =
                again && recentQueries.getIfPresent(key) instanceof float[] known ? known : vectorOf(profile, query);
        recentQueries.put(key, vector);
        return new QueryEmbedding(
                profile.id(),
                new VectorCodec.QueryVector(vector),
                profile.model().isLocal()
                        ? local.minSimilarity()
                        : requireNonNull(settings.search().provider()).minSimilarity(),
                profile.model().isBundled(),
                blobs::readAll);
    }

    /** For passages, whose secrets have been masked. */
    List<float[]> embedAtProvider(EmbeddingProfile profile, List<String> passages) throws ModelException {
        String prefix = profile.model().prefixes().passage();
        return passages.isEmpty()
                ? List.of()
                : fromTheProvider(profile, passages.stream().map(prefix::concat).toList());
    }

    private float[] vectorOf(EmbeddingProfile profile, String query) throws ModelException {
        return profile.model().isLocal()
                ? local.embed(profile.model().prefixes().query() + query)
                : fromTheProvider(profile, List.of(profile.model().prefixes().query() + SecretMasker.mask(query)))
                        .getFirst();
    }

    private List<float[]> fromTheProvider(EmbeddingProfile profile, List<String> texts) throws ModelException {
        health.requireNoPause();
        EmbeddingBudget.Charge charge = null;
        try {
            charge = budget.charge(texts.stream().mapToLong(String::length).sum());
            List<float[]> vectors = provider.embed(
                    requireNonNull(settings.search().provider()).endpoint(),
                    profile.model().model(),
                    profile.model().requested(),
                    texts);
            int dimension = vectors.getFirst().length;
            if (dimension != profile.dimension() && !profiles.acceptDimension(profile.id(), dimension)) {
                throw ModelProviderClient.malformed("its vectors no longer have the same number of dimensions");
            }
            health.recordSuccess();
            return vectors;
        } catch (ModelException failure) {
            if (charge != null && !failure.kind().mayBeBilled()) {
                budget.refund(charge);
            }
            health.recordFailure(failure);
            throw failure;
        }
    }
}
