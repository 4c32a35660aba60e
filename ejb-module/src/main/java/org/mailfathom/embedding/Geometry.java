package org.mailfathom.embedding;

import java.util.Optional;
import org.mailfathom.config.SearchSettings;
import org.mailfathom.models.LocalModel;

/**
 * A model, as far as it decides which vectors can be compared.
 *
 * @param provider {@code local}, or a base URL
 * @param requested the number of dimensions that is asked for, or 0 for the model's own
 */
public record Geometry(String provider, String model, int requested, Prefixes prefixes) {
    public static final Geometry LOCAL = new Geometry("local", LocalModel.NAME, 0, Prefixes.NONE);

    public static Optional<Geometry> declaredIn(SearchSettings search) {
        return search.provider() instanceof SearchSettings.Provided provided
                ? Optional.of(new Geometry(
                        provided.endpoint().baseUrl().toString(),
                        provided.endpoint().model(),
                        provided.dimensions(),
                        Prefixes.of(provided)))
                : Optional.of(LOCAL).filter(unused -> search.semantic() == SearchSettings.Semantic.LOCAL);
    }

    public boolean isLocal() {
        return provider.equals(LOCAL.provider);
    }
}
