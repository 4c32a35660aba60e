package org.mailfathom.platform.config;

import org.jspecify.annotations.Nullable;

/**
 * The settings of search: the embedding model, if any, and where the index is.
 *
 * @param local absent for the model that comes with the build
 * @param provider present only if {@code semantic} is {@code PROVIDER}
 * @param opensearch absent for Lucene in the home
 */
public record SearchSettings(
        Semantic semantic,
        @Nullable LocalModelSettings local,
        @Nullable EmbeddingProvider provider,
        @Nullable OpenSearchSettings opensearch) {
    public enum Semantic {
        LOCAL,
        OFF,
        PROVIDER
    }

    /**
     * A provider's embedding model.
     *
     * @param dimensions 0 for the model's own number
     * @param dailyCharacters 0 for no ceiling
     * @param minSimilarity below this cosine, two texts have nothing to do with each other
     * @param queryPrefix absent for the one that the model's name suggests; so too {@code passagePrefix}
     */
    public record EmbeddingProvider(
            ModelEndpoint endpoint,
            int dimensions,
            long dailyCharacters,
            float minSimilarity,
            @Nullable String queryPrefix,
            @Nullable String passagePrefix) {}

    static SearchSettings read(YamlSection search, Home home) {
        Semantic semantic = search.allow("semantic", "local", "provider", "opensearch")
                .optional("semantic")
                .map(value -> value.constant(Semantic.class))
                .orElse(Semantic.LOCAL);
        OpenSearchSettings opensearch = OpenSearchSettings.read(search.section("opensearch"), home);
        // It also serves until a provider's model is activated.
        LocalModelSettings local = semantic != Semantic.OFF && search.has("local")
                ? LocalModelSettings.read(search.section("local"), home)
                : null;
        if (semantic != Semantic.PROVIDER) {
            if (search.optional("semantic").isEmpty() && search.has("provider")) {
                throw search.required("provider")
                        .fault(
                                "is used only with semantic: provider. Write that beside it, or semantic: local to keep it for later");
            }
            return new SearchSettings(semantic, local, null, opensearch);
        }
        YamlSection provider = search.section("provider");
        return new SearchSettings(
                semantic,
                local,
                new EmbeddingProvider(
                        ModelEndpoint.read(
                                provider,
                                home,
                                30,
                                "dimensions",
                                "dailyCharacterLimit",
                                "minSimilarityPercent",
                                "queryPrefix",
                                "passagePrefix"),
                        provider.number("dimensions", 8, 8_192, 0),
                        provider.optional("dailyCharacterLimit")
                                .map(limit ->
                                        limit.text().equalsIgnoreCase("none") ? 0 : limit.number(1, 2_000_000_000))
                                .orElse(50_000_000),
                        provider.number("minSimilarityPercent", 0, 99, 30) / 100f,
                        prefix(provider, "queryPrefix"),
                        prefix(provider, "passagePrefix")),
                opensearch);
    }

    static @Nullable String prefix(YamlSection model, String key) {
        return model.optional(key)
                .map(YamlValue::text)
                .map(text -> text.equalsIgnoreCase("none") ? "" : text + " ")
                .orElse(null);
    }
}
