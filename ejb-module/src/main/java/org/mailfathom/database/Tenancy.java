package org.mailfathom.database;

import jakarta.persistence.PersistenceException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.mailfathom.config.DatabaseSettings;

/**
 * Keeps a second server off a PostgreSQL database, as H2's lock on its file does: both would mirror each account. It is a lock of
 * a session, and so ends with the process.
 */
public final class Tenancy implements AutoCloseable {

    private static final String IN_USE = "55006";

    private final DatabaseSettings settings;
    private Connection holding;

    private Tenancy(DatabaseSettings settings) throws SQLException {
        this.settings = settings;
        holding = lock();
    }

    public static Tenancy take(DatabaseSettings settings) throws SQLException {
        return new Tenancy(settings);
    }

    /** Takes the lock again if the database has been restarted. False if another has taken it meanwhile. */
    public synchronized boolean renew() {
        try {
            if (!holding.isValid(5)) {
                holding.close();
                holding = lock();
            }
            return true;
        } catch (SQLException e) {
            return !IN_USE.equals(e.getSQLState());
        }
    }

    @Override
    public synchronized void close() {
        try {
            holding.close();
        } catch (SQLException e) {
            throw new PersistenceException(e);
        }
    }

    private Connection lock() throws SQLException {
        Connection connection = Postgres.connect(settings);
        try (Statement statement = connection.createStatement();
                ResultSet taken = statement.executeQuery(
                        "select pg_try_advisory_lock(hashtext('mailfathom ' || current_schema()))")) {
            if (taken.next() && taken.getBoolean(1)) {
                return connection;
            }
            throw new SQLException("Another server is using it. Stop that one first", IN_USE);
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }
}
