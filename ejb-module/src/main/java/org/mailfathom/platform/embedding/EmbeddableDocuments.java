package org.mailfathom.platform.embedding;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.mailfathom.platform.database.Transaction;

/** Documents of one type, as far as embedding goes: what of them is embedded, and where their vectors are kept. */
public interface EmbeddableDocuments {
    /**
     * What is embedded of one document.
     *
     * @param company whose it is. The same text is embedded once within a company, and never for two
     * @param revision is handed back to the {@link VectorRepository} with the vectors of these texts
     */
    record Passages(String company, long revision, List<String> texts) {}

    /**
     * By key, and made by {@link PassageSplitter}. A document that no tool may see is left out, so that it reaches no model.
     *
     * @param masking to be applied to every text before it is cut
     */
    Map<Long, Passages> passagesOf(Transaction transaction, Collection<Long> keys, UnaryOperator<String> masking);

    VectorStore vectors();
}
