package org.mailfathom.platform.embedding;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Texts;

/** What a model was trained to find before each query and each passage. Either may be empty. */
public record EmbeddingPrefixes(String query, String passage) {
    static final EmbeddingPrefixes NONE = new EmbeddingPrefixes("", "");

    /** A prefix that is absent is the one that the model's name suggests. */
    static EmbeddingPrefixes of(String model, @Nullable String query, @Nullable String passage) {
        EmbeddingPrefixes usual = usualFor(Texts.caseless(model));
        return new EmbeddingPrefixes(
                requireNonNullElse(query, usual.query), requireNonNullElse(passage, usual.passage));
    }

    private static EmbeddingPrefixes usualFor(String model) {
        if (model.contains("nomic-embed-text")) {
            return new EmbeddingPrefixes("search_query: ", "search_document: ");
        }
        if (model.matches("(.*[^a-z0-9])?e5-.*instruct.*")) {
            return new EmbeddingPrefixes(
                    "Instruct: Given a search query, retrieve the documents that it asks for\nQuery: ", "");
        }
        return model.matches("(.*[^a-z0-9])?e5-(small|base|large).*")
                ? new EmbeddingPrefixes("query: ", "passage: ")
                : NONE;
    }
}
