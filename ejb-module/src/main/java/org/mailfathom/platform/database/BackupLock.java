package org.mailfathom.platform.database;

import com.google.common.io.Closer;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.DatabaseSettings;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.LockFile;

/** Lets one backup, compaction or sweep of blobs run at a time, among all nodes. It ends with its holder's process. */
public final class BackupLock {
    private static final Logger LOG = Logger.getLogger(BackupLock.class.getName());
    private static final String KEY = "hashtext('mailfathom ' || current_schema()), hashtext('backup')";
    private static final String LOCK_NOT_AVAILABLE = "55P03";

    private BackupLock() {}

    /** Empty while another holds it. */
    public static Optional<Closeable> take(Settings settings) throws IOException {
        return take(settings.home(), settings.database(), Duration.ZERO);
    }

    /** Waits that long for another to let go. */
    public static Optional<Closeable> take(Home home, @Nullable DatabaseSettings postgres, Duration timeout)
            throws IOException {
        Optional<Closeable> file = LockFile.take(home.backupLock(), timeout);
        if (file.isEmpty() || postgres == null) {
            return file;
        }
        Closer held = Closer.create();
        held.register(file.get());
        try {
            Connection session = PostgresSupport.connect(postgres);
            held.register(() -> close(session));
            try (Statement statement = session.createStatement()) {
                statement.execute("set lock_timeout = " + Math.max(1, timeout.toMillis()));
                statement.execute("select pg_advisory_lock(" + KEY + ")");
            }
            return Optional.of(held);
        } catch (SQLException e) {
            held.close();
            if (LOCK_NOT_AVAILABLE.equals(e.getSQLState())) {
                return Optional.empty();
            }
            throw new IOException("The database at database.url cannot be used: " + e.getMessage(), e);
        }
    }

    /** The server ends a closed session a moment later, and so the lock is freed first. */
    private static void close(Connection session) {
        try (session;
                Statement statement = session.createStatement()) {
            statement.execute("select pg_advisory_unlock_all()");
        } catch (SQLException e) {
            LOG.log(Level.FINE, "The session of the backup lock has ended by itself", e);
        }
    }
}
