package org.mailfathom.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;
import java.util.function.Function;
import org.mailfathom.config.Home;

/**
 * A connection of its own, for the last writes: Payara closes its pools before it stops the application. It runs SQL
 * alone, and commits each statement.
 */
public final class ClosingDatabase implements Database, AutoCloseable {
    private final Connection connection;

    public ClosingDatabase(Home home) throws SQLException {
        connection = new HomeDataSource(home).getConnection();
    }

    @Override
    public <T> T call(Function<Transaction, T> work) {
        return work.apply(new Transaction(connection));
    }

    @Override
    public void run(Consumer<Transaction> work) {
        work.accept(new Transaction(connection));
    }

    /** Closes the file cleanly, whatever other connections are open. */
    @Override
    public void close() throws SQLException {
        try (connection;
                Statement statement = connection.createStatement()) {
            statement.execute("shutdown");
        }
    }
}
