package org.mailfathom.platform.embedding;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Streams;
import com.google.common.collect.Table;
import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.blobs.BlobBatch;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/** Keeps the vectors of one type of document as blobs, so that a lost index is not paid for twice. */
public record VectorStore(VectorRepository rows, Database database, BlobStore blobs) {
    /** Vectors that have just been made. The other components are those of {@link VectorRepository.Row} and its reference. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Made(
            long key,
            long revision,
            byte[] packed,
            @Nullable Long digest,
            boolean whole,
            @Nullable Long begunAt) {}

    /**
     * By the document's key, and then by the id of each profile that serves or is being built. Vectors whose blob is lost are left out, and
     * so are made again. No transaction may be open.
     */
    public Table<Long, Long, DocumentVectors> findAll(Collection<Long> keys) throws IOException {
        rows.migrate(keys);
        return database.call(transaction -> {
            Table<Long, Long, DocumentVectors> found = HashBasedTable.create();
            Table<Long, Long, VectorRepository.Reference> references = rows.findAll(transaction, keys);
            if (!references.isEmpty()) {
                EmbeddingProfile.bundledAmongLive(transaction)
                        .forEach((profileId, bundled) ->
                                found.column(profileId).putAll(read(references.column(profileId), bundled)));
            }
            return found;
        });
    }

    Optional<byte[]> findByDigest(Transaction transaction, long digest) {
        return rows.findByDigest(transaction, digest).flatMap(blobs::read);
    }

    /** Stores them with one write to the disk and one commit. No transaction may be open. */
    public void save(EmbeddingProfile profile, List<Made> made, Instant now) throws IOException {
        if (made.isEmpty()) {
            return;
        }
        try (BlobBatch batch = blobs.begin()) {
            List<Long> blobIds = batch.store(made.stream()
                    .map(vectors -> VectorCodec.stamped(vectors.packed(), now.toEpochMilli()))
                    .toList());
            List<VectorRepository.Row> saved = Streams.zip(made.stream(), blobIds.stream(), VectorStore::rowOf)
                    .toList();
            database.run(transaction -> rows.save(transaction, profile, saved));
        }
        // The index is about to name these blobs. If a power cut took their rows back, they would be swept from under
        // it.
        database.run(Transaction::flushToDisk);
    }

    private static VectorRepository.Row rowOf(Made made, long blobId) {
        return new VectorRepository.Row(
                made.key(),
                made.revision(),
                new VectorRepository.Reference(blobId, made.digest(), made.whole(), made.begunAt()));
    }

    private Map<Long, DocumentVectors> read(Map<Long, VectorRepository.Reference> references, boolean bundled) {
        Map<Long, byte[]> stored = blobs.readAll(references.values().stream()
                .map(VectorRepository.Reference::blobId)
                .toList());
        Map<Long, DocumentVectors> found = new HashMap<>();
        references.forEach((key, reference) -> {
            if (stored.get(reference.blobId()) instanceof byte[] packed) {
                long firstMadeAt = requireNonNullElse(reference.begunAt(), VectorCodec.madeAt(packed, 0));
                found.put(
                        key, new DocumentVectors(reference.blobId(), packed, bundled, reference.whole(), firstMadeAt));
            }
        });
        return found;
    }
}
