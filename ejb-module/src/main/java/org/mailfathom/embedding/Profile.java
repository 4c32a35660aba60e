package org.mailfathom.embedding;

import java.util.Optional;
import org.mailfathom.database.Transaction;

/**
 * One model's generation of vectors. A search reads one, never a mix.
 *
 * @param dimension 0 until its first vector has come
 */
public record Profile(long id, Standing standing, Geometry geometry, int dimension) {
    public enum Standing {
        BUILDING,
        SERVING,
        /** Its vectors are being deleted. */
        RETIRED
    }

    public static Optional<Profile> that(Transaction transaction, Standing standing) {
        return transaction.first(
                "select id, provider, model, requested, dimension, query_prefix, passage_prefix from embedding_profile where standing = ?",
                row -> new Profile(
                        row.getLong(1),
                        standing,
                        new Geometry(
                                row.getString(2),
                                row.getString(3),
                                row.getInt(4),
                                new Prefixes(row.getString(6), row.getString(7))),
                        row.getInt(5)),
                standing.name());
    }

    /** In place of any that stands so. */
    public static Profile create(Transaction transaction, Standing standing, Geometry geometry) {
        retire(transaction, standing);
        transaction.update(
                "insert into embedding_profile (id, standing, provider, model, requested, dimension, query_prefix, passage_prefix) values (nextval('embedding_profile_ids'), ?, ?, ?, ?, 0, ?, ?)",
                standing.name(),
                geometry.provider(),
                geometry.model(),
                geometry.requested(),
                geometry.prefixes().query(),
                geometry.prefixes().passage());
        return that(transaction, standing).orElseThrow();
    }

    /** Says whether there was one. */
    public static boolean retire(Transaction transaction, Standing standing) {
        return transaction.update(
                        "update embedding_profile set standing = 'RETIRED' where standing = ?", standing.name())
                > 0;
    }

    /** Unless it has been cancelled meanwhile. */
    public void takeOver(Transaction transaction) {
        transaction.takeTurn();
        if (that(transaction, Standing.BUILDING)
                .filter(building -> building.id == id)
                .isPresent()) {
            retire(transaction, Standing.SERVING);
            transaction.update("update embedding_profile set standing = 'SERVING' where id = ?", id);
        }
    }
}
