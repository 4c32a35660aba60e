package org.mailfathom.embedding;

import static java.util.Objects.requireNonNullElse;

import org.mailfathom.config.SearchSettings;
import org.mailfathom.kernel.Texts;

/** What a model was trained to find before each query and each passage. Either may be empty. */
public record Prefixes(String query, String passage) {
    static final Prefixes NONE = new Prefixes("", "");

    static Prefixes of(SearchSettings.Provided provided) {
        Prefixes usual = usualFor(Texts.caseless(provided.endpoint().model()));
        return new Prefixes(
                requireNonNullElse(provided.queryPrefix(), usual.query),
                requireNonNullElse(provided.passagePrefix(), usual.passage));
    }

    private static Prefixes usualFor(String model) {
        if (model.contains("nomic-embed-text")) {
            return new Prefixes("search_query: ", "search_document: ");
        }
        if (model.matches("(.*[^a-z0-9])?e5-.*instruct.*")) {
            return new Prefixes("Instruct: Given a search query, retrieve the emails that it asks for\nQuery: ", "");
        }
        return model.matches("(.*[^a-z0-9])?e5-(small|base|large).*") ? new Prefixes("query: ", "passage: ") : NONE;
    }
}
