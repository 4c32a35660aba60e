package org.mailfathom.mfctl.archive;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.security.auth.module.UnixSystem;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.mailfathom.accounts.AccountRegister;
import org.mailfathom.config.DatabaseSettings;
import org.mailfathom.config.Home;
import org.mailfathom.config.Settings;
import org.mailfathom.database.DirectDatabase;
import org.mailfathom.database.Disk;
import org.mailfathom.database.HomeDataSource;
import org.mailfathom.database.Schema;
import org.mailfathom.database.ServerKey;
import org.mailfathom.database.Tenancy;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mailbox.RawStore;
import org.mailfathom.mfctl.CommandFailure;
import org.mailfathom.mfctl.server.HomeFiles;
import org.mailfathom.mfctl.server.HomeLock;
import org.mailfathom.transfer.Desk;
import org.mailfathom.transfer.DeskClient;
import org.mailfathom.transfer.HomeDesk;

/** A home that a command works on: through its server if one runs, and else directly, with any server kept out. */
final class LocalHome implements Closeable {
    private static final Duration BOOT_WITHIN = Duration.ofMinutes(3);

    private final Home home;
    private final @Nullable HomeLock lock;
    private @Nullable DirectDatabase database;
    private @Nullable Tenancy tenancy;

    private LocalHome(Home home, @Nullable HomeLock lock) {
        this.home = home;
        this.lock = lock;
    }

    static LocalHome open(Home home) throws IOException {
        requireOwn(home);
        var waited = Stopwatch.createStarted();
        for (boolean told = false; !new DeskClient(home).isServed(); told = true) {
            if (HomeLock.take(home).orElse(null) instanceof HomeLock taken) {
                return new LocalHome(home, taken);
            }
            if (waited.elapsed().compareTo(BOOT_WITHIN) > 0) {
                throw new CommandFailure(
                        "Another process is still using " + home.directory() + ". Try again when it has ended.");
            }
            if (!told) {
                System.err.println(
                        "Waiting for the home: a server is starting or stopping, or another command is using it…");
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(250));
        }
        return new LocalHome(home, null);
    }

    /** What root wrote here, the server could not read. */
    static void requireOwn(Home home) throws IOException {
        if (!Files.getAttribute(home.directory(), "unix:uid").equals((int) new UnixSystem().getUid())) {
            String owner = Files.getOwner(home.directory()).getName();
            throw new CommandFailure(home.directory() + " belongs to " + owner + ". Run this as that user: sudo -u "
                    + Texts.shellWord(owner) + " …");
        }
    }

    boolean isServed() {
        return lock == null;
    }

    Desk desk(Settings settings) throws SQLException {
        if (isServed()) {
            return new DeskClient(home);
        }
        if (database == null) {
            tenancy = settings.database() instanceof DatabaseSettings postgres ? Tenancy.take(postgres) : null;
            HomeFiles.requireKnownDatabase(settings);
            database = new DirectDatabase(new HomeDataSource(settings));
            Schema.migrate(new HomeDataSource(settings));
        }
        DirectDatabase opened = database;
        var serverKey = new ServerKey(opened);
        opened.run(transaction -> AccountRegister.update(transaction, settings.roster(), serverKey, Instant.now()));
        Disk.of(home).keepFree(settings.storage().keepFreeBytes());
        return new HomeDesk(settings, opened, new RawStore(settings, opened), Clock.systemUTC());
    }

    @Override
    public void close() throws IOException {
        Tenancy held = tenancy;
        try (lock;
                held) {
            if (database != null) {
                database.close();
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
