package org.mailfathom.platform.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.ConfigurationException;
import org.mailfathom.platform.config.DatabaseSettings;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.DurableFiles;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.ProductInfo;
import org.mailfathom.platform.core.UntrustedTextCleaner;
import org.mailfathom.platform.encryption.WrappedDataKey;

/**
 * Keeps the wrapped data key with the data that it opens: as a file beside H2, or as a row in PostgreSQL, where every node finds
 * it and no home is needed. That table is no part of the schema, since H2 cannot hold the key to its own file.
 */
public record DataKeyStore(Home home, @Nullable DatabaseSettings postgres) {
    public DataKeyStore(Settings settings) {
        this(settings.home(), settings.database());
    }

    /** Empty unless the data is encrypted. */
    public Optional<WrappedDataKey> read() {
        return (postgres == null ? readFile() : readRow()).map(this::parse);
    }

    /** Replaces it in one step, and durably. */
    public void write(WrappedDataKey key) throws IOException {
        if (postgres == null) {
            DurableFiles.replace(home.dataKey(), out -> out.write(Json.store(key)));
        } else {
            inPostgres(transaction -> {
                transaction.update("create table if not exists data_key (wrapped text not null)");
                transaction.update("delete from data_key");
                return transaction.update("insert into data_key values (?)", Json.of(key));
            });
        }
    }

    public void delete() throws IOException {
        if (postgres == null) {
            Files.deleteIfExists(home.dataKey());
        } else {
            inPostgres(transaction -> transaction.update("drop table if exists data_key"));
        }
    }

    /** For a copy of the data in another database. Where this has no key, the other has none afterwards. */
    public void copyTo(DataKeyStore other) throws IOException {
        if (read().orElse(null) instanceof WrappedDataKey key) {
            other.write(key);
        } else {
            other.delete();
        }
    }

    @Override
    public String toString() {
        return postgres == null ? home.dataKey().toString() : "the table data_key";
    }

    private Optional<byte[]> readFile() {
        try {
            return Files.notExists(home.dataKey()) ? Optional.empty() : Optional.of(Files.readAllBytes(home.dataKey()));
        } catch (IOException e) {
            throw new ConfigurationException(this + " cannot be read: " + e);
        }
    }

    private Optional<byte[]> readRow() {
        return inPostgres(transaction -> DatabaseCopy.tablesOf(transaction).contains("data_key")
                ? transaction.first(
                        "select wrapped from data_key", row -> row.getString(1).getBytes(UTF_8))
                : Optional.empty());
    }

    private WrappedDataKey parse(byte[] stored) {
        try {
            if (Json.EXACT.readTree(stored).path("format").asInt() > WrappedDataKey.FORMAT) {
                throw new ConfigurationException("The data key in " + this + " is from a newer release than this one, "
                        + ProductInfo.VERSION + ". Run that release.");
            }
            return Json.EXACT.readValue(stored, WrappedDataKey.class);
        } catch (IOException damaged) {
            throw new ConfigurationException("The data key in " + this
                    + " is damaged. Take it from a backup that was made since the key was last changed.");
        }
    }

    @CanIgnoreReturnValue
    private <T> T inPostgres(Function<Transaction, T> work) {
        try (Connection connection = PostgresSupport.connect(requireNonNull(postgres))) {
            connection.setAutoCommit(false);
            T result = work.apply(new Transaction(connection));
            connection.commit();
            return result;
        } catch (SQLException e) {
            throw new ConfigurationException("The database at database.url cannot be used: "
                    + UntrustedTextCleaner.line(String.valueOf(e.getMessage())));
        }
    }
}
