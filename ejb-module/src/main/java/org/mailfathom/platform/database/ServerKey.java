package org.mailfathom.platform.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import jakarta.inject.Inject;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.function.Supplier;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.CursorAndTicketCipher;

/** The random key that is made with the database. It is a row, so that cursors and links outlive a restart. */
@Component
public final class ServerKey {
    private final Supplier<byte[]> key;

    @Inject
    public ServerKey(Database database) {
        key = Suppliers.memoize(() -> database.call(ServerKey::loadOrCreate));
    }

    public CursorAndTicketCipher cipher() {
        return new CursorAndTicketCipher(key.get());
    }

    /** Returns an id of this database that does not reveal the key. */
    public String databaseIdentity() {
        return digest("database identity");
    }

    /** The same, without making a key where there is none. */
    public static Optional<String> identityIfMade(Database database) {
        return database.call(transaction -> DatabaseCopy.tablesOf(transaction).contains("server_key")
                        && !transaction.numbers("select 1 from server_key").isEmpty())
                ? Optional.of(new ServerKey(database).databaseIdentity())
                : Optional.empty();
    }

    /** Returns a keyed digest, for a text that must be recognised later but may not be stored. */
    public String digest(String text) {
        return Hashing.hmacSha256(key.get()).hashString(text, UTF_8).toString();
    }

    private static byte[] loadOrCreate(Transaction transaction) {
        transaction.excludeOtherNodes("key");
        return transaction
                .first("select secret from server_key where id = 1", row -> row.getBytes(1))
                .orElseGet(() -> {
                    byte[] created = new byte[CursorAndTicketCipher.KEY_BYTES];
                    new SecureRandom().nextBytes(created);
                    transaction.update("insert into server_key (id, secret) values (1, ?)", (Object) created);
                    return created;
                });
    }
}
