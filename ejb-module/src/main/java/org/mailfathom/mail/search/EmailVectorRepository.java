package org.mailfathom.mail.search;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Lists;
import com.google.common.collect.Table;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.platform.blobs.BlobBatch;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.config.MemberSettings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.embedding.EmbeddingProfile;
import org.mailfathom.platform.embedding.VectorRepository;

/** The rows that name the vectors of emails. By SQL, since ingest reads them in batches and a change of model deletes them in thousands. */
public record EmailVectorRepository(Settings settings, Database database, BlobStore blobs) implements VectorRepository {
    /** The first holds what {@link EmailVectorMigration} has yet to move. Deleting in this order misses no row that moves meanwhile. */
    private static final List<String> TABLES = List.of("email_vectors", "email_embedding");

    /** For emails whose text has changed. A provider's vectors stay: nothing but an activation starts its bill. */
    public static void deleteLocal(Transaction transaction, List<Long> emailKeys) {
        for (String table : TABLES) {
            transaction.update(
                    "delete from " + table
                            + " where email_id = any(?) and profile_id in (select id from embedding_profile where provider = 'local')",
                    emailKeys);
        }
    }

    /** An account that has left the configuration counts as a company of its own. */
    static String companyOf(String accountId, Settings settings) {
        return MailSettings.of(settings)
                .findAccount(accountId)
                .flatMap(account -> settings.live().member(account.member()))
                .map(MemberSettings::company)
                .orElse("account " + accountId);
    }

    @Override
    public void migrate(Collection<Long> keys) throws IOException {
        if (!database.call(EmailVectorMigration::isDone)) {
            try (BlobBatch batch = blobs.begin()) {
                EmailVectorMigration.move(keys, settings, database, batch);
            }
        }
    }

    @Override
    public Table<Long, Long, Reference> findAll(Transaction transaction, Collection<Long> keys) {
        Table<Long, Long, Reference> found = HashBasedTable.create();
        transaction.forEachAmong(
                "select email_id, profile_id, " + REFERENCE_COLUMNS + " from email_embedding where email_id = any(?)",
                row -> found.put(row.getLong(1), row.getLong(2), Reference.of(row)),
                keys);
        return found;
    }

    @Override
    public Optional<Long> findByDigest(Transaction transaction, long digest) {
        return transaction.first(
                "select blob_id from email_embedding where digest = ? limit 1", row -> row.getLong(1), digest);
    }

    /** The local model's vectors of an email that has changed meanwhile are dropped, as {@link #deleteLocal} would have done. */
    @Override
    public void save(Transaction transaction, EmbeddingProfile profile, List<Row> rows) {
        boolean paidFor = !profile.model().isLocal();
        delete(transaction, "email_embedding", profile.id(), Lists.transform(rows, Row::key));
        transaction.batch(
                """
                insert into email_embedding (email_id, profile_id, blob_id, digest, whole, begun_at)
                select e.id, p.id, ?, cast(? as bigint), ?, cast(? as bigint) from email e, embedding_profile p
                where e.id = ? and p.id = ? and e.content_revision <= ?""",
                rows,
                row -> Transaction.values(
                        row.vectors().blobId(),
                        row.vectors().digest(),
                        row.vectors().whole(),
                        row.vectors().begunAt(),
                        row.key(),
                        profile.id(),
                        paidFor ? Long.MAX_VALUE : row.revision()));
    }

    @Override
    public int deleteSome(Transaction transaction, long profileId, int limit) {
        int found = 0;
        for (String table : TABLES) {
            List<Long> keys = transaction.numbers(
                    "select email_id from " + table + " where profile_id = ? limit ?", profileId, limit - found);
            delete(transaction, table, profileId, keys);
            found += keys.size();
        }
        return found;
    }

    private static void delete(Transaction transaction, String table, long profileId, List<Long> keys) {
        transaction.batch(
                "delete from " + table + " where email_id = ? and profile_id = ?",
                keys,
                key -> Transaction.values(key, profileId));
    }
}
