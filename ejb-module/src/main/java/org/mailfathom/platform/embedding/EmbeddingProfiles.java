package org.mailfathom.platform.embedding;

import static org.mailfathom.platform.embedding.EmbeddingProfile.State.BUILDING;
import static org.mailfathom.platform.embedding.EmbeddingProfile.State.SERVING;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/** Keeps the embedding profiles, and moves each from being built to serving to retired. */
@ApplicationScoped
@Transactional
public class EmbeddingProfiles {
    @PersistenceContext
    EntityManager entities;

    @Inject
    Settings settings;

    @Inject
    Database database;

    /** The local model costs nothing, and so needs no activation. A build that the configuration no longer declares is dropped. */
    public void followTheConfiguration() {
        EmbeddingModelIdentity.declaredIn(settings.search()).ifPresent(declared -> {
            database.run(transaction -> transaction.excludeOtherNodes("profiles"));
            find(BUILDING)
                    .filter(building -> !building.model().equals(declared))
                    .ifPresent(EmbeddingProfile::retire);
            if (declared.isLocal()
                    && find(SERVING)
                            .filter(serving -> serving.model().equals(declared))
                            .isEmpty()) {
                replace(SERVING, declared);
            }
        });
    }

    /** The profile in that state, if its model is the configured local one, or at the configured provider. The API key is never sent to the URL of an earlier provider. */
    public Optional<EmbeddingProfile> usable(EmbeddingProfile.State state) {
        return EmbeddingModelIdentity.declaredIn(settings.search())
                .flatMap(declared -> find(state)
                        .filter(profile -> profile.model().isLocal()
                                ? profile.model().equals(EmbeddingModelIdentity.localIn(settings.search()))
                                : profile.model().provider().equals(declared.provider())));
    }

    /** The profile of this model that serves or is being built. */
    public Optional<EmbeddingProfile> usableOf(EmbeddingModelIdentity model) {
        return Stream.of(SERVING, BUILDING)
                .flatMap(state -> usable(state).stream())
                .filter(profile -> profile.model().equals(model))
                .findFirst();
    }

    /**
     * Lets the model have these types of document too. It begins a new profile, in place of any other build, and is empty if the model serves
     * or is being built already.
     */
    public Optional<EmbeddingProfile> activate(EmbeddingModelIdentity model, Collection<String> documentTypes) {
        database.run(Transaction::lockServerWide);
        Optional<EmbeddingProfile> held = usableOf(model);
        EmbeddingProfile profile = held.orElseGet(() -> replace(BUILDING, model));
        profile.cover(documentTypes);
        return held.isPresent() ? Optional.empty() : Optional.of(profile);
    }

    /** Says whether there was a build. */
    public boolean cancelBuilding() {
        database.run(Transaction::lockServerWide);
        Optional<EmbeddingProfile> building = find(BUILDING);
        building.ifPresent(EmbeddingProfile::retire);
        return building.isPresent();
    }

    /** Has a complete build serve, unless it has been cancelled meanwhile. */
    public void switchTo(long profileId) {
        database.run(Transaction::lockServerWide);
        find(BUILDING).filter(building -> building.id() == profileId).ifPresent(building -> {
            find(SERVING).ifPresent(EmbeddingProfile::retire);
            building.serve();
        });
    }

    /** Whether the profile's vectors have this dimension. The first that come decide it. */
    public boolean acceptDimension(long profileId, int dimension) {
        return entities.find(EmbeddingProfile.class, profileId, LockModeType.PESSIMISTIC_WRITE)
                        instanceof EmbeddingProfile profile
                && profile.acceptDimension(dimension);
    }

    public Optional<EmbeddingProfile> find(EmbeddingProfile.State state) {
        return entities
                .createQuery("select p from EmbeddingProfile p where p.state = :state", EmbeddingProfile.class)
                .setParameter("state", state)
                .getResultList()
                .stream()
                .findFirst();
    }

    /** For a retired profile whose vectors have been deleted. */
    public void delete(long profileId) {
        Optional.ofNullable(entities.find(EmbeddingProfile.class, profileId)).ifPresent(entities::remove);
    }

    private EmbeddingProfile replace(EmbeddingProfile.State state, EmbeddingModelIdentity model) {
        find(state).ifPresent(EmbeddingProfile::retire);
        var profile = new EmbeddingProfile(state, model);
        entities.persist(profile);
        entities.flush();
        return profile;
    }
}
