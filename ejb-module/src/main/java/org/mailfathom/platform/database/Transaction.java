package org.mailfathom.platform.database;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs hand-written SQL in an open transaction. It is for what comes in thousands, and for what must work with no
 * container.
 */
public final class Transaction {

    /** Reads the current row. */
    public interface RowMapper<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Takes in the current row. */
    public interface RowVisitor {
        void visit(ResultSet row) throws SQLException;
    }

    /** Without a fetch size, PostgreSQL's driver holds a whole result in memory. */
    private static final int DEFAULT_FETCH_SIZE = 1_000;

    private static final int H2_KEYS_AT_ONCE = 32;

    private final Connection connection;
    private final @Nullable EntityManager entities;
    private @Nullable Boolean postgres;

    /** Takes the connection at once: with the pool closed, that fails quickly, where JPA would retry for 15 s. */
    public Transaction(EntityManager entities) {
        this.connection = entities.unwrap(Connection.class);
        this.entities = entities;
        LeaseFence.check(this);
        // So that SQL sees what has been done to entities earlier in this transaction.
        entities.flush();
    }

    /** For SQL alone. */
    Transaction(Connection connection) {
        this.connection = connection;
        this.entities = null;
    }

    /** False in {@code mfctl}, and while the container stops. */
    public boolean hasEntities() {
        return entities != null;
    }

    public EntityManager entities() {
        return requireNonNull(entities, "This transaction is for SQL alone");
    }

    /** A collection among the parameters is bound as an array, for {@code = any(?)}. */
    public void forEach(String sql, RowVisitor visitor, @Nullable Object... parameters) {
        stream(sql, DEFAULT_FETCH_SIZE, visitor, parameters);
    }

    /** The same, with no more than that many rows fetched ahead. */
    void stream(String sql, int ahead, RowVisitor visitor, @Nullable Object... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setFetchSize(ahead);
            bind(statement, parameters);
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    visitor.visit(rows);
                }
            }
        } catch (SQLException e) {
            throw failure(sql, e);
        }
    }

    /**
     * Runs a query whose one parameter is many keys, for {@code = any(?)}. H2 compares each row that it finds with the keys one by
     * one, so there the query runs for a few keys at a time. An order holds only among the rows of one key.
     */
    public void forEachAmong(String sql, RowVisitor visitor, Collection<?> keys) {
        for (List<?> some : Iterables.partition(
                new LinkedHashSet<>(keys), isPostgres() ? Math.max(1, keys.size()) : H2_KEYS_AT_ONCE)) {
            forEach(sql, visitor, some);
        }
    }

    /** See {@link #forEachAmong}. */
    public <T> List<T> listAmong(String sql, RowMapper<T> reader, Collection<?> keys) {
        List<T> found = new ArrayList<>();
        forEachAmong(sql, row -> found.add(reader.read(row)), keys);
        return found;
    }

    public <T> List<T> list(String sql, RowMapper<T> reader, @Nullable Object... parameters) {
        List<T> found = new ArrayList<>();
        forEach(sql, row -> found.add(reader.read(row)), parameters);
        return found;
    }

    public <T> Optional<T> first(String sql, RowMapper<T> reader, @Nullable Object... parameters) {
        return list(sql, reader, parameters).stream().findFirst();
    }

    public List<Long> numbers(String sql, @Nullable Object... parameters) {
        return list(sql, row -> row.getLong(1), parameters);
    }

    public int update(String sql, @Nullable Object... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters);
            return statement.executeUpdate();
        } catch (SQLException e) {
            throw failure(sql, e);
        }
    }

    /** Runs the statement once for each item, with what {@link #values} makes of it. */
    public <T> void batch(String sql, Collection<T> items, Function<T, @Nullable Object[]> parameters) {
        if (items.isEmpty()) {
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (T item : items) {
                bind(statement, parameters.apply(item));
                statement.addBatch();
            }
            statement.executeBatch();
        } catch (SQLException e) {
            throw failure(sql, e);
        }
    }

    /** Puts every earlier commit on the disk itself, so that not even a power cut takes it back. */
    public void flushToDisk() {
        try {
            if (!isPostgres()) {
                connection.unwrap(H2DatabaseFile.class).flush();
            }
        } catch (SQLException e) {
            throw failure("asking for the file", e);
        }
    }

    public boolean isPostgres() {
        try {
            postgres = postgres != null ? postgres : PostgresSupport.isPostgres(connection);
            return postgres;
        } catch (SQLException e) {
            throw failure("asking for the product", e);
        }
    }

    /**
     * Takes a server-wide lock until the transaction ends, for work that counts something and then adds to it.
     */
    public void lockServerWide() {
        numbers("select id from server_key for update");
    }

    /** Takes a named lock among the nodes until the transaction ends. It writes nothing. */
    public void excludeOtherNodes(String purpose) {
        if (isPostgres()) {
            forEach(
                    "select pg_advisory_xact_lock(hashtext('mailfathom ' || current_schema()), hashtext(?))",
                    row -> {},
                    purpose);
        }
    }

    /** A time as its column holds it. */
    public static @Nullable Long millis(@Nullable Instant time) {
        return time == null ? null : time.toEpochMilli();
    }

    public static @Nullable Instant time(ResultSet row, String column) throws SQLException {
        return row.getObject(column, Long.class) instanceof Long millis ? Instant.ofEpochMilli(millis) : null;
    }

    public static @Nullable Object[] values(@Nullable Object... values) {
        return values;
    }

    private void bind(PreparedStatement statement, @Nullable Object[] parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            if (isPostgres()) {
                PostgresSupport.bind(statement, i + 1, parameters[i]);
            } else {
                statement.setObject(
                        i + 1, parameters[i] instanceof Collection<?> many ? many.toArray() : parameters[i]);
            }
        }
    }

    private static PersistenceException failure(String sql, SQLException e) {
        return new PersistenceException(
                "SQL state " + e.getSQLState() + " in: " + sql, SanitizingConnection.withoutValues(e));
    }
}
