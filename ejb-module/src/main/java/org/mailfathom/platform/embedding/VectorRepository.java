package org.mailfathom.platform.embedding;

import com.google.common.collect.Table;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.database.Transaction;

/** The rows that name the vectors of one type of document. The vectors themselves are blobs, which {@link VectorStore} reads and writes. */
public interface VectorRepository {
    /** The columns of a {@link Reference}, in the order of its components. */
    String REFERENCE_COLUMNS = "blob_id, digest, whole, begun_at";

    /**
     * What a row says of its vectors.
     *
     * @param digest the {@link PassageDigest}, for a provider's vectors
     * @param whole false while only the first passage is embedded
     * @param begunAt when the first passage was embedded, if the others followed later
     */
    record Reference(
            long blobId,
            @Nullable Long digest,
            boolean whole,
            @Nullable Long begunAt) {
        public static Reference of(ResultSet row) throws SQLException {
            return new Reference(
                    row.getLong("blob_id"),
                    row.getObject("digest", Long.class),
                    row.getBoolean("whole"),
                    row.getObject("begun_at", Long.class));
        }
    }

    /** {@code revision} is that of the {@link EmbeddableDocuments.Passages} which were embedded. */
    record Row(long key, long revision, Reference vectors) {}

    /** Called with no transaction before {@link #findAll}, for a type that may still keep some vectors in an older form. */
    default void migrate(Collection<Long> keys) throws IOException {}

    /** By the document's key, and then by the profile's id. */
    Table<Long, Long, Reference> findAll(Transaction transaction, Collection<Long> keys);

    /** The id of a blob with the vectors of those passages. */
    Optional<Long> findByDigest(Transaction transaction, long digest);

    /** Replaces what the documents have in that profile. It skips a row whose document or profile has gone meanwhile. */
    void save(Transaction transaction, EmbeddingProfile profile, List<Row> rows);

    /** Deletes up to that many of a profile's rows, and says how many it found. */
    int deleteSome(Transaction transaction, long profileId, int limit);
}
