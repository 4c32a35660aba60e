package org.mailfathom.platform.search;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Lists;
import com.google.common.collect.Table;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.embedding.EmbeddingProfile;
import org.mailfathom.platform.embedding.VectorRepository;

/**
 * The rows that name the vectors of one {@link SimpleSearchDocumentType}. A row counts only for the passages that it was made from, so a document that is moved,
 * shared or edited past them keeps its vectors. By SQL, since indexing reads the rows in batches.
 *
 * @param passageHashes gives the hash of each document's passages as they are now. A row has it as its revision
 */
record SimpleDocumentVectorRepository(String type, Function<Set<Long>, Map<Long, Long>> passageHashes)
        implements VectorRepository {
    @Override
    public Table<Long, Long, Reference> findAll(Transaction transaction, Collection<Long> keys) {
        Table<Long, Long, Reference> found = HashBasedTable.create();
        Table<Long, Long, Long> madeFrom = HashBasedTable.create();
        transaction.forEach(
                "select document_key, profile_id, revision, document_type, " + REFERENCE_COLUMNS
                        + " from document_embedding where document_key = any(?)",
                row -> {
                    // In the query, this test makes H2 walk all rows of the type.
                    if (row.getString(4).equals(type)) {
                        found.put(row.getLong(1), row.getLong(2), Reference.of(row));
                        madeFrom.put(row.getLong(1), row.getLong(2), row.getLong(3));
                    }
                },
                keys);
        Map<Long, Long> hashes = found.isEmpty() ? Map.of() : passageHashes.apply(Set.copyOf(found.rowKeySet()));
        found.cellSet()
                .removeIf(cell -> !Objects.equals(
                        hashes.get(cell.getRowKey()), madeFrom.get(cell.getRowKey(), cell.getColumnKey())));
        return found;
    }

    @Override
    public Optional<Long> findByDigest(Transaction transaction, long digest) {
        return transaction.first(
                "select blob_id from document_embedding where digest = ? limit 1", row -> row.getLong(1), digest);
    }

    @Override
    public void save(Transaction transaction, EmbeddingProfile profile, List<Row> rows) {
        delete(transaction, profile.id(), Lists.transform(rows, Row::key));
        transaction.batch(
                """
                insert into document_embedding (document_key, document_type, profile_id, revision, blob_id, digest, whole, begun_at)
                select d.document_key, d.document_type, p.id, ?, ?, cast(? as bigint), ?, cast(? as bigint) from search_document d, embedding_profile p
                where d.document_key = ? and d.document_type = ? and p.id = ?""",
                rows,
                row -> Transaction.values(
                        row.revision(),
                        row.vectors().blobId(),
                        row.vectors().digest(),
                        row.vectors().whole(),
                        row.vectors().begunAt(),
                        row.key(),
                        type,
                        profile.id()));
    }

    @Override
    public int deleteSome(Transaction transaction, long profileId, int limit) {
        List<Long> keys = transaction.numbers(
                "select document_key from document_embedding where profile_id = ? and document_type = ? limit ?",
                profileId,
                type,
                limit);
        delete(transaction, profileId, keys);
        return keys.size();
    }

    /** The id of their blob as they were last made, whatever the text is now. */
    Optional<Long> find(Transaction transaction, long key, long profileId) {
        return transaction.first(
                "select blob_id from document_embedding where document_key = ? and document_type = ? and profile_id = ?",
                row -> row.getLong(1),
                key,
                type,
                profileId);
    }

    /** Those of the documents that have been embedded before, in any profile and with any text. */
    Set<Long> everEmbeddedAmong(Transaction transaction, Collection<Long> keys) {
        Set<Long> found = new HashSet<>();
        transaction.forEach(
                "select document_key, document_type from document_embedding where document_key = any(?)",
                row -> {
                    if (row.getString(2).equals(type)) {
                        found.add(row.getLong(1));
                    }
                },
                keys);
        return found;
    }

    /** Of the documents that have vectors in any profile. */
    List<Long> keys(Transaction transaction) {
        return transaction.numbers(
                "select distinct document_key from document_embedding where document_type = ?", type);
    }

    /** In every profile. */
    void delete(Transaction transaction, Collection<Long> keys) {
        transaction.batch(
                "delete from document_embedding where document_key = ? and document_type = ?",
                keys,
                key -> Transaction.values(key, type));
    }

    private void delete(Transaction transaction, long profileId, List<Long> keys) {
        transaction.batch(
                "delete from document_embedding where document_key = ? and document_type = ? and profile_id = ?",
                keys,
                key -> Transaction.values(key, type, profileId));
    }
}
