package org.mailfathom.database;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.config.DatabaseSettings;
import org.mailfathom.config.Secret;
import org.mailfathom.kernel.Product;
import org.mailfathom.kernel.RandomTokens;
import org.postgresql.ds.PGSimpleDataSource;

/** What PostgreSQL needs, and H2 does not. */
public final class Postgres {
    /** By this, the other nodes know the sessions of one that hangs. */
    private static final String THIS_PROCESS = Product.NAME + " " + RandomTokens.id('p');

    private Postgres() {}

    static Connection connect(DatabaseSettings settings) throws SQLException {
        var source = new PGSimpleDataSource();
        source.setApplicationName(THIS_PROCESS);

        source.setTcpKeepAlive(true);
        source.setReWriteBatchedInserts(true);
        // Our queries are short, and compiling one takes longer than to run it. Every commit must be on the disk.
        source.setOptions("-c jit=off -c lock_timeout=30s -c synchronous_commit=on");
        try {
            source.setUrl(settings.url());
        } catch (IllegalArgumentException malformed) {
            throw new SQLException("database.url is no JDBC URL of PostgreSQL's", "08001", malformed);
        }
        // The detail of an error quotes values, and so mail.
        source.setLogServerErrorDetail(false);
        Optional.ofNullable(settings.username()).ifPresent(source::setUser);
        Optional.ofNullable(settings.password()).map(Secret::reveal).ifPresent(source::setPassword);
        return source.getConnection();
    }

    static boolean isBehind(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseProductName().equals("PostgreSQL");
    }

    /** Its text cannot hold a NUL. An array goes as a literal of no type, so that the statement decides the type of an empty one. */
    static void bind(PreparedStatement statement, int number, @Nullable Object value) throws SQLException {
        if (value instanceof Collection<?> many) {
            statement.setObject(
                    number, many.stream().map(Postgres::element).collect(joining(",", "{", "}")), Types.OTHER);
        } else {
            statement.setObject(number, value instanceof String text ? withoutNul(text) : value);
        }
    }

    public static String withoutNul(String text) {
        return text.replace('\0', '\uFFFD');
    }

    /** Makes the room of deleted rows free for others. Their bytes stay until they are written over. */
    public static void vacuum(DatabaseSettings settings) throws SQLException {
        try (Connection connection = connect(settings);
                Statement statement = connection.createStatement()) {
            statement.execute("vacuum");
        }
    }

    private static String element(@Nullable Object value) {
        return value == null
                ? "NULL"
                : "\"" + withoutNul(value.toString()).replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
    }
}
