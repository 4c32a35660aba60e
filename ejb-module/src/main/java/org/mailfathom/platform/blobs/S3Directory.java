package org.mailfathom.platform.blobs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.Optional;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.core.RandomTokens;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/**
 * The directory in the bucket that holds one database's objects. Its name is random, so homes can share a bucket and a prefix.
 *
 * @param owner where the database was when it took the directory. A copy that is made by hand has the same directory, and is
 *     told from the original by this.
 */
public record S3Directory(String name, String owner) {
    /** Chooses one if the database has none. */
    public static S3Directory of(Database database, Home home) {
        return database.call(transaction -> {
            transaction.excludeOtherNodes("bucket");
            return find(transaction).orElseGet(() -> {
                var chosen = new S3Directory(RandomTokens.id('h'), placeOf(transaction, home));
                transaction.update("insert into blob_directory (name, owner) values (?, ?)", chosen.name, chosen.owner);
                return chosen;
            });
        });
    }

    /** Records that the database has moved to where it is now, and is no copy. Returns false if it has no directory. */
    public static boolean claim(Database database, Home home) {
        return database.call(transaction -> find(transaction).isPresent()
                && transaction.update("update blob_directory set owner = ?", placeOf(transaction, home)) > 0);
    }

    /** Forgets the directory and its objects, which stay the original's when a backup is restored. */
    public static void abandon(Transaction transaction) {
        transaction.update("delete from blob_object");
        transaction.update("delete from blob_directory");
    }

    static Optional<S3Directory> find(Transaction transaction) {
        return transaction.first(
                "select name, owner from blob_directory", row -> new S3Directory(row.getString(1), row.getString(2)));
    }

    static boolean hasObjects(Transaction transaction) {
        return !transaction
                .numbers("select 1 from blob_object where whole limit 1")
                .isEmpty();
    }

    /** A standby has its primary's system identifier, so a failover changes nothing. */
    static String placeOf(Transaction transaction, Home home) {
        if (transaction.isPostgres()) {
            return transaction
                    .list(
                            "select 'the schema ' || current_schema() || ' of the database ' || current_database() || ' in the PostgreSQL cluster ' || system_identifier from pg_control_system()",
                            row -> row.getString(1))
                    .getFirst();
        }
        try {
            return "the home " + home.directory().toRealPath();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String keyOf(long id) {
        return name + "/" + HexFormat.of().toHexDigits(id);
    }

    /** The object by which a start knows that the bucket is the right one. It also tells an operator whose the directory is. */
    String markerKey() {
        return name + "/owner";
    }
}
