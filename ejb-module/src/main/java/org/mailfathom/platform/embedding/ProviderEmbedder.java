package org.mailfathom.platform.embedding;

import com.google.common.collect.Sets;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.ProductInfo;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.models.ModelException;
import org.mailfathom.platform.models.SecretMasker;

/** Has a provider make the vectors of documents, and stores them. The same passages are paid for once in each company. */
@Component
public final class ProviderEmbedder {
    @Inject
    Database database;

    @Inject
    EmbeddingService embeddings;

    @Inject
    Clock clock;

    /** Embeds those of the documents that lack vectors. */
    public void embedMissing(EmbeddableDocuments documents, EmbeddingProfile profile, List<Long> keys)
            throws ModelException, IOException {
        Map<Long, EmbeddableDocuments.Passages> passages = passagesToEmbed(documents, profile, keys);
        Map<Long, byte[]> vectorsByDigest = new HashMap<>();
        Map<Long, List<String>> wanted = new LinkedHashMap<>();
        database.run(transaction -> passages.values().forEach(document -> {
            long digest = PassageDigest.of(profile, document);
            documents
                    .vectors()
                    .findByDigest(transaction, digest)
                    .ifPresentOrElse(
                            known -> vectorsByDigest.put(digest, known), () -> wanted.put(digest, document.texts()));
        }));
        try {
            embed(profile, wanted, vectorsByDigest);
        } finally {
            // Also what came before a failure: it has been paid for.
            List<VectorStore.Made> made = new ArrayList<>();
            passages.forEach((key, document) -> {
                long digest = PassageDigest.of(profile, document);
                if (vectorsByDigest.get(digest) instanceof byte[] vectors) {
                    made.add(new VectorStore.Made(key, document.revision(), vectors, digest, true, null));
                }
            });
            documents.vectors().save(profile, made, clock.instant());
        }
    }

    /** Gives up on documents at which a provider keeps failing, if it answers for another text. They are then found by words alone. */
    public void embedOrSkip(EmbeddableDocuments documents, EmbeddingProfile profile, List<Long> keys)
            throws ModelException, IOException {
        embeddings.embedAtProvider(profile, List.of(ProductInfo.NAME));
        try {
            embedMissing(documents, profile, keys);
        } catch (ModelException failure) {
            if (!failure.kind().mayBeBilled() && failure.kind() != ModelException.Kind.REJECTED) {
                throw failure;
            }
            List<VectorStore.Made> empty = new ArrayList<>();
            passagesToEmbed(documents, profile, keys)
                    .forEach((key, document) -> empty.add(new VectorStore.Made(
                            key, document.revision(), VectorCodec.pack(List.of()), null, true, null)));
            documents.vectors().save(profile, empty, clock.instant());
        }
    }

    private Map<Long, EmbeddableDocuments.Passages> passagesToEmbed(
            EmbeddableDocuments documents, EmbeddingProfile profile, List<Long> keys) throws IOException {
        Set<Long> embedded =
                documents.vectors().findAll(keys).column(profile.id()).keySet();
        return database.call(transaction ->
                documents.passagesOf(transaction, Sets.difference(Set.copyOf(keys), embedded), SecretMasker::mask));
    }

    /** A batch that is refused, or that the ceiling has no room for, is tried one by one. A refused document is found by words alone. */
    private void embed(EmbeddingProfile profile, Map<Long, List<String>> wanted, Map<Long, byte[]> vectorsByDigest)
            throws ModelException {
        try {
            Iterator<float[]> vectors = embeddings
                    .embedAtProvider(
                            profile,
                            wanted.values().stream().flatMap(List::stream).toList())
                    .iterator();
            wanted.forEach((digest, passages) -> vectorsByDigest.put(
                    digest,
                    VectorCodec.pack(Stream.generate(vectors::next)
                            .limit(passages.size())
                            .toList())));
        } catch (ModelException failure) {
            if (failure.kind() == ModelException.Kind.INPUT_REFUSED) {
                // If it refuses even this, the configuration is at fault.
                embeddings.embedAtProvider(profile, List.of(ProductInfo.NAME));
            } else if (failure.kind() != ModelException.Kind.CEILING_REACHED || wanted.size() == 1) {
                throw failure;
            }
            for (var one : wanted.entrySet()) {
                if (wanted.size() == 1) {
                    vectorsByDigest.put(one.getKey(), VectorCodec.pack(List.of()));
                } else {
                    embed(profile, Map.of(one.getKey(), one.getValue()), vectorsByDigest);
                }
            }
        }
    }
}
