package org.mailfathom.database;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.mailfathom.config.Home;

/** Connects to the H2 database in a home. The container pools it. */
public final class HomeDataSource implements DataSource {
    private final JdbcDataSource h2 = new JdbcDataSource();

    public HomeDataSource() {
        this(Home.ofThisProcess());
    }

    HomeDataSource(Home home) {
        h2.setURL(url(home));
    }

    static String url(Home home) {
        // retry: survives an interrupted thread. With a write delay, a killed process loses acknowledged commits.
        // The trace file would hold statements with their values, and so mail.
        return "jdbc:h2:retry:" + home.database().resolve("mail")
                + ";WRITE_DELAY=0;TRACE_LEVEL_FILE=0;DB_CLOSE_ON_EXIT=FALSE;CACHE_SIZE=32768;LOCK_TIMEOUT=30000;QUERY_CACHE_SIZE=64";
    }

    @Override
    public Connection getConnection() throws SQLException {
        return h2.getConnection();
    }

    /** The home's own permissions guard the database: it has no login. */
    @Override
    public Connection getConnection(String username, String password) throws SQLException {
        return getConnection();
    }

    @Override
    public PrintWriter getLogWriter() {
        return h2.getLogWriter();
    }

    @Override
    public void setLogWriter(PrintWriter out) {
        h2.setLogWriter(out);
    }

    @Override
    public int getLoginTimeout() {
        return h2.getLoginTimeout();
    }

    @Override
    public void setLoginTimeout(int seconds) {
        h2.setLoginTimeout(seconds);
    }

    @Override
    public Logger getParentLogger() {
        return h2.getParentLogger();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return h2.unwrap(type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return h2.isWrapperFor(type);
    }
}
