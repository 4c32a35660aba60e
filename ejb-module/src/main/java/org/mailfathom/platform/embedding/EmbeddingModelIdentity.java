package org.mailfathom.platform.embedding;

import java.util.Optional;
import org.mailfathom.platform.config.LocalModelSettings;
import org.mailfathom.platform.config.SearchSettings;
import org.mailfathom.platform.models.LocalEmbeddingModel;

/**
 * A model, as far as it decides which vectors can be compared.
 *
 * @param provider {@code local}, or a base URL
 * @param requested the number of dimensions that is asked for, or 0 for the model's own
 */
public record EmbeddingModelIdentity(String provider, String model, int requested, EmbeddingPrefixes prefixes) {
    public static final EmbeddingModelIdentity LOCAL =
            new EmbeddingModelIdentity("local", LocalEmbeddingModel.NAME, 0, EmbeddingPrefixes.NONE);

    public static Optional<EmbeddingModelIdentity> declaredIn(SearchSettings search) {
        return search.provider() instanceof SearchSettings.EmbeddingProvider embeddingProvider
                ? Optional.of(new EmbeddingModelIdentity(
                        embeddingProvider.endpoint().baseUrl().toString(),
                        embeddingProvider.endpoint().model(),
                        embeddingProvider.dimensions(),
                        EmbeddingPrefixes.of(
                                embeddingProvider.endpoint().model(),
                                embeddingProvider.queryPrefix(),
                                embeddingProvider.passagePrefix())))
                : Optional.of(localIn(search)).filter(unused -> search.semantic() == SearchSettings.Semantic.LOCAL);
    }

    /** The one local model that a server with these settings can run. */
    static EmbeddingModelIdentity localIn(SearchSettings search) {
        return search.local() instanceof LocalModelSettings own
                ? new EmbeddingModelIdentity(
                        LOCAL.provider,
                        own.name(),
                        0,
                        EmbeddingPrefixes.of(own.name(), own.queryPrefix(), own.passagePrefix()))
                : LOCAL;
    }

    /** Whether it is the English model that comes with the build. */
    public boolean isBundled() {
        return equals(LOCAL);
    }

    public boolean isLocal() {
        return provider.equals(LOCAL.provider);
    }
}
