package org.mailfathom.embedding;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.mailfathom.config.SearchSettings;
import org.mailfathom.config.Settings;
import org.mailfathom.database.Database;
import org.mailfathom.kernel.Component;
import org.mailfathom.models.LocalModel;
import org.mailfathom.models.Masking;
import org.mailfathom.models.ModelFault;
import org.mailfathom.models.ProviderLine;

/** Says which profile serves, and turns texts into its vectors. Nothing reaches a provider but through a profile that was activated. */
@Component
public final class Embeddings {
    /** MiniLM's cosine for unrelated texts stays under this. */
    private static final float LOCAL_LEAST_SIMILARITY = 0.28f;

    /** A query's meaning, in one profile. */
    public record Meaning(long profileId, Vectors.Probe probe, float leastSimilarity) {}

    private final SearchSettings search;
    private final Database database;
    private final LocalModel local;
    private final ProviderLine provider;
    private final ProviderHealth health;
    private final Spend spend;
    private final Cache<String, float[]> recentQueries =
            CacheBuilder.newBuilder().maximumSize(200).build();

    @Inject
    public Embeddings(
            Settings settings,
            Database database,
            LocalModel local,
            ProviderLine provider,
            ProviderHealth health,
            Spend spend) {
        this.search = settings.search();
        this.database = database;
        this.local = local;
        this.provider = provider;
        this.health = health;
        this.spend = spend;
    }

    /** The local model costs nothing, and so needs no activation. A build that the configuration no longer declares is dropped. */
    public void followTheConfiguration() {
        Geometry.declaredIn(search)
                .ifPresent(declared -> database.run(transaction -> {
                    transaction.excludeOtherNodes("profiles");
                    if (Profile.that(transaction, Profile.Standing.BUILDING)
                            .filter(building -> !building.geometry().equals(declared))
                            .isPresent()) {
                        Profile.retire(transaction, Profile.Standing.BUILDING);
                    }
                    if (declared.isLocal()
                            && Profile.that(transaction, Profile.Standing.SERVING)
                                    .filter(serving -> serving.geometry().equals(declared))
                                    .isEmpty()) {
                        Profile.create(transaction, Profile.Standing.SERVING, declared);
                    }
                }));
    }

    /** The one that stands so, if the configuration still lets its model be asked. A key goes to no URL but its own. */
    public Optional<Profile> usable(Profile.Standing standing) {
        return Geometry.declaredIn(search)
                .flatMap(declared -> database.call(transaction -> Profile.that(transaction, standing))
                        .filter(profile -> profile.geometry().isLocal()
                                || profile.geometry().provider().equals(declared.provider())));
    }

    /** Whether a word is English, by the local model's vocabulary. With no such model in use, none is. */
    public boolean isAWord(Profile profile, String word) {
        try {
            return profile.geometry().isLocal() && local.knows(word);
        } catch (ModelFault cannotLoad) {
            return false;
        }
    }

    public void requireAvailable(Profile profile) throws ModelFault {
        if (profile.geometry().isLocal()) {
            local.requireLoaded();
        } else {
            health.requireNoPause();
        }
    }

    /** {@code again}: for a later page, which is not billed anew and must not meet a vector that differs in its last digits. */
    public Meaning meaningOf(Profile profile, String query, boolean again) throws ModelFault {
        String key = profile.id() + " " + query;
        float[] vector = again && recentQueries.getIfPresent(key) instanceof float[] known
                ? known
                : vectorsOf(
                                profile,
                                List.of(profile.geometry().prefixes().query()
                                        + forTheModel(profile).apply(query)),
                                () -> {})
                        .getFirst();
        recentQueries.put(key, vector);
        return new Meaning(
                profile.id(),
                new Vectors.Probe(vector),
                profile.geometry().isLocal()
                        ? LOCAL_LEAST_SIMILARITY
                        : requireNonNull(search.provider()).leastSimilarity());
    }

    /** What is to be done to each text before it is cut and embedded. */
    UnaryOperator<String> forTheModel(Profile profile) {
        return profile.geometry().isLocal() ? UnaryOperator.identity() : Masking::of;
    }

    /** For passages. {@code between} is run before each piece of work that takes this machine's time. */
    List<float[]> embed(Profile profile, List<String> passages, Runnable between) throws ModelFault {
        String prefix = profile.geometry().prefixes().passage();
        return vectorsOf(profile, passages.stream().map(prefix::concat).toList(), between);
    }

    private List<float[]> vectorsOf(Profile profile, List<String> texts, Runnable between) throws ModelFault {
        if (!profile.geometry().isLocal()) {
            return texts.isEmpty() ? List.of() : fromTheProvider(profile, texts);
        }
        List<float[]> vectors = new ArrayList<>();
        for (String text : texts) {
            between.run();
            vectors.add(local.embed(text));
        }
        return vectors;
    }

    private List<float[]> fromTheProvider(Profile profile, List<String> texts) throws ModelFault {
        health.requireNoPause();
        Runnable refund = () -> {};
        try {
            refund = spend.take(texts.stream().mapToLong(String::length).sum());
            List<float[]> vectors = provider.embed(
                    requireNonNull(search.provider()).endpoint(),
                    profile.geometry().model(),
                    profile.geometry().requested(),
                    texts);
            int dimension = vectors.getFirst().length;
            if (dimension != profile.dimension()
                    && database.call(transaction -> transaction.update(
                                    "update embedding_profile set dimension = ? where id = ? and dimension in (0, ?)",
                                    dimension,
                                    profile.id(),
                                    dimension))
                            == 0) {
                throw ProviderLine.malformed("its vectors no longer have the same number of dimensions");
            }
            health.worked();
            return vectors;
        } catch (ModelFault fault) {
            if (!fault.kind().mayBeBilled()) {
                refund.run();
            }
            health.failed(fault);
            throw fault;
        }
    }
}
