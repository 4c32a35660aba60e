package org.mailfathom.platform.cli.backup;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.security.auth.module.UnixSystem;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.server.HomeInitializer;
import org.mailfathom.platform.cli.server.HomeLock;
import org.mailfathom.platform.config.DatabaseSettings;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.control.ControlSocketClient;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.ConfiguredNameRegistry;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.DatabaseLock;
import org.mailfathom.platform.database.DirectDatabase;
import org.mailfathom.platform.database.DiskSpace;
import org.mailfathom.platform.database.HomeDataSource;
import org.mailfathom.platform.database.HomeEncryption;
import org.mailfathom.platform.database.SchemaMigrator;
import org.mailfathom.platform.database.ServerKey;

/** Gives a command access to a home: through its server if one runs, and else directly, holding the lock that keeps a server out. */
public final class HomeDatabaseAccess implements Closeable {
    private static final Duration BOOT_TIMEOUT = Duration.ofMinutes(3);

    private final Home home;
    private final @Nullable HomeLock lock;
    private @Nullable DirectDatabase database;
    private @Nullable DatabaseLock databaseLock;
    private @Nullable BlobStore blobs;

    private HomeDatabaseAccess(Home home, @Nullable HomeLock lock) {
        this.home = home;
        this.lock = lock;
    }

    public static HomeDatabaseAccess open(Home home) throws IOException {
        requireOwnedByUser(home);
        var waited = Stopwatch.createStarted();
        for (boolean told = false; !new ControlSocketClient(home).isServed(); told = true) {
            if (HomeLock.take(home).orElse(null) instanceof HomeLock taken) {
                return new HomeDatabaseAccess(home, taken);
            }
            if (waited.elapsed().compareTo(BOOT_TIMEOUT) > 0) {
                throw new CommandException(
                        "Another process is still using " + home.directory() + ". Try again when it has ended.");
            }
            if (!told) {
                System.err.println(
                        "Waiting for the home: a server is starting or stopping, or another command is using it…");
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(250));
        }
        return new HomeDatabaseAccess(home, null);
    }

    /** The server could not read files that another user, such as root, wrote into its home. */
    public static void requireOwnedByUser(Home home) throws IOException {
        if (!Files.getAttribute(home.directory(), "unix:uid").equals((int) new UnixSystem().getUid())) {
            String owner = Files.getOwner(home.directory()).getName();
            throw new CommandException(home.directory() + " belongs to " + owner + ". Run this as that user: sudo -u "
                    + Texts.shellWord(owner) + " …");
        }
    }

    public boolean isServed() {
        return lock == null;
    }

    /** Opens and migrates the database at the first call, and stores the configured names. Only for a home on which no server runs. */
    public Database database(Settings settings) throws SQLException {
        if (database == null) {
            databaseLock =
                    settings.database() instanceof DatabaseSettings postgres ? DatabaseLock.take(postgres) : null;
            HomeEncryption.of(settings);
            HomeInitializer.requireKnownDatabase(settings);
            database = new DirectDatabase(new HomeDataSource(settings));
            SchemaMigrator.migrate(new HomeDataSource(settings));
        }
        var serverKey = new ServerKey(database);
        database.run(transaction ->
                ConfiguredNameRegistry.updateAll(transaction, settings.live(), serverKey, Instant.now()));
        DiskSpace.of(home).keepFree(settings.storage().keepFreeBytes());
        return database;
    }

    /** The blob store over {@link #database}, which is closed with this. */
    public BlobStore blobs(Settings settings) throws SQLException {
        if (blobs == null) {
            blobs = new BlobStore(settings, database(settings));
        }
        return blobs;
    }

    @Override
    public void close() throws IOException {
        DatabaseLock held = databaseLock;
        DirectDatabase opened = database;
        try (lock;
                held;
                opened) {
            if (blobs != null) {
                blobs.close();
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
