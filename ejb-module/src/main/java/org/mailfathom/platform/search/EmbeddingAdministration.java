package org.mailfathom.platform.search;

import static org.mailfathom.platform.embedding.EmbeddingProfile.State.BUILDING;
import static org.mailfathom.platform.embedding.EmbeddingProfile.State.SERVING;

import com.google.common.hash.Hashing;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.access.Requires;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.AdminPermissions;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.embedding.EmbeddingBudget;
import org.mailfathom.platform.embedding.EmbeddingModelIdentity;
import org.mailfathom.platform.embedding.EmbeddingProfile;
import org.mailfathom.platform.embedding.EmbeddingProfiles;
import org.mailfathom.platform.embedding.EmbeddingProviderHealth;
import org.mailfathom.platform.embedding.PassageSplitter;
import org.mailfathom.platform.models.LocalEmbeddingModel;

/** Shows the operator how far documents are embedded, and activates a provider's model for the whole server. It takes no transaction, since it waits for the indexes. */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class EmbeddingAdministration {
    private static final int CHARACTERS_PER_TOKEN = 4;

    /** {@code dimension} is absent until it is known. */
    public record Model(
            String fingerprint,
            String provider,
            String model,
            @Nullable Integer dimension,
            String distanceMetric) {}

    /** The partly embedded documents have a vector of their first passage alone, and are among the outstanding. */
    public record Progress(
            int searchableEmailCount,
            int embeddedEmailCount,
            int outstandingEmailCount,
            int partlyEmbeddedEmailCount,
            int outstandingPassageCount,
            long outstandingCharacterCount,
            long approximateTokenCount) {}

    public record Generation(long profileId, Model geometry, Progress progress) {}

    /**
     * How far embedding is.
     *
     * @param typesAwaitingActivation the types of document that do not go to the declared model yet
     * @param provider the state of the local model, where that is the one in use
     */
    public record EmbeddingStatus(
            @Nullable Model declared,
            boolean activationOutstanding,
            List<String> typesAwaitingActivation,
            @Nullable Generation serving,
            @Nullable Generation building,
            EmbeddingProviderHealth.Observation provider,
            EmbeddingBudget.Period spend,
            @Nullable Instant nextBackfillPassDueAt) {}

    /** The estimate is not complete while documents are still being stored or indexed. */
    public record Preview(
            Model declared,
            String forecast,
            List<String> typesAwaitingActivation,
            Progress estimate,
            boolean estimateIsComplete,
            EmbeddingBudget.Period spend,
            boolean exceedsSpendCeiling) {}

    public record Activation(String outcome, long profileId, Progress estimate) {}

    public record ReindexCancellation(String outcome) {}

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    EmbeddingProfiles profiles;

    @Inject
    BackgroundEmbedder embedder;

    @Inject
    SearchIndexes indexes;

    @Inject
    EmbeddingBudget budget;

    @Inject
    EmbeddingProviderHealth health;

    @Inject
    LocalEmbeddingModel local;

    @Inject
    Clock clock;

    @Requires(AdminPermissions.ADMIN_READ)
    public EmbeddingStatus status() {
        Optional<EmbeddingModelIdentity> declared = EmbeddingModelIdentity.declaredIn(settings.search());
        EmbeddingProviderHealth.Observation state =
                declared.filter(EmbeddingModelIdentity::isLocal).isEmpty()
                        ? health.last()
                        : new EmbeddingProviderHealth.Observation(
                                local.knownFailure().isEmpty() ? "Available" : "CannotLoad",
                                clock.instant(),
                                local.knownFailure().orElse(null));
        List<String> awaiting = declared.map(this::typesAwaitingActivation).orElse(List.of());
        return new EmbeddingStatus(
                declared.map(model -> modelOf(model, 0)).orElse(null),
                !awaiting.isEmpty()
                        || (declared.isPresent()
                                && profiles.usableOf(declared.get()).isEmpty()),
                awaiting,
                generation(SERVING),
                generation(BUILDING),
                state,
                budget.today(),
                health.pausedUntil().orElse(null));
    }

    /** It asks no provider. */
    @Requires(AdminPermissions.ADMIN_READ)
    public Preview preview() {
        return previewOf(declared());
    }

    /** The one thing that starts a provider's bill, and sends it documents: those of the apps that are on now, and of no later one. */
    @Requires(AdminPermissions.ADMIN_SPEND)
    public Activation activate() {
        Caller.credential().grant().requireWholeServer();
        EmbeddingModelIdentity declared = declared();
        Preview preview = previewOf(declared);
        List<String> added = preview.typesAwaitingActivation();
        if (preview.exceedsSpendCeiling() && !added.isEmpty()) {
            throw Refusal.of(
                    Refusal.Code.CONFLICT,
                    "About " + preview.estimate().outstandingCharacterCount()
                            + " characters are to be embedded, and the ceiling is "
                            + preview.spend().ceilingInputCharacterCount()
                            + " a day. Nothing was started. Raise search.provider.dailyCharacterLimit.");
        }
        Optional<EmbeddingProfile> started = profiles.activate(declared, added);
        EmbeddingProfile profile = started.or(() -> profiles.usableOf(declared))
                .orElseThrow(() -> Refusal.of(Refusal.Code.CONFLICT, "The build has just been cancelled. Try again."));
        String outcome = started.isPresent()
                ? "ReindexStarted"
                : !added.isEmpty() ? "Extended" : profile.state() == SERVING ? "AlreadyServing" : "AlreadyBuilding";
        return new Activation(outcome, profile.id(), preview.estimate());
    }

    /** Deletes the vectors that were being built. The serving profile stays. */
    @Requires(AdminPermissions.ADMIN_OPERATE)
    public ReindexCancellation cancel() {
        Caller.credential().grant().requireWholeServer();
        return new ReindexCancellation(profiles.cancelBuilding() ? "Cancelled" : "NothingBuilding");
    }

    private Preview previewOf(EmbeddingModelIdentity declared) {
        Optional<EmbeddingProfile> held = profiles.usableOf(declared);
        List<String> awaiting = typesAwaitingActivation(declared);
        Progress estimate = progressOf(embedder.progressOf(
                held.map(EmbeddingProfile::id).orElse(0L), EmbeddingAdministration::callersPartitionsOf));
        EmbeddingBudget.Period today = budget.today();
        return new Preview(
                modelOf(declared, 0),
                held.map(profile -> !awaiting.isEmpty()
                                ? "WouldExtend"
                                : profile.state() == SERVING ? "AlreadyServing" : "WouldResumeReindex")
                        .orElse("WouldStartReindex"),
                awaiting,
                estimate,
                indexes.inUse().stream().allMatch(this::isComplete),
                today,
                today.ceilingInputCharacterCount() instanceof Long ceiling
                        && estimate.outstandingCharacterCount() > ceiling);
    }

    private List<String> typesAwaitingActivation(EmbeddingModelIdentity declared) {
        Optional<EmbeddingProfile> held = profiles.usableOf(declared);
        return indexes.inUse().stream()
                .map(index -> index.type().name())
                .filter(type -> held.filter(profile -> profile.covers(type)).isEmpty())
                .toList();
    }

    private static List<String> callersPartitionsOf(SearchableDocumentType type) {
        return type.partitionsOf(Caller.credential().grant());
    }

    private EmbeddingModelIdentity declared() {
        return EmbeddingModelIdentity.declaredIn(settings.search())
                .orElseThrow(
                        () -> Refusal.invalidArgument("search.semantic is off, so there is no model to activate."));
    }

    private boolean isComplete(SearchIndex index) {
        List<String> partitions = callersPartitionsOf(index.type());
        boolean stored = database.call(transaction -> index.type().isFullyStored(transaction, partitions));
        return stored && !index.isRebuilding() && index.behind(partitions).isEmpty();
    }

    private @Nullable Generation generation(EmbeddingProfile.State state) {
        return profiles.usable(state)
                .map(profile -> new Generation(
                        profile.id(),
                        modelOf(profile.model(), profile.dimension()),
                        progressOf(embedder.progressOf(profile, EmbeddingAdministration::callersPartitionsOf))))
                .orElse(null);
    }

    private static Progress progressOf(BackgroundEmbedder.Progress counted) {
        long characters = counted.outstandingCharacters();
        return new Progress(
                counted.searchable(),
                counted.searchable() - counted.outstanding(),
                counted.outstanding(),
                counted.begun(),
                Math.max(counted.outstanding(), PassageSplitter.countIn(characters)),
                characters,
                characters / CHARACTERS_PER_TOKEN);
    }

    private Model modelOf(EmbeddingModelIdentity model, int seen) {
        int dimension = model.isLocal() ? local.dimension() : seen > 0 ? seen : model.requested();
        return new Model(
                Hashing.sha256().hashBytes(Json.store(model)).toString().substring(0, 12),
                model.provider(),
                model.model(),
                dimension == 0 ? null : dimension,
                "Cosine");
    }
}
