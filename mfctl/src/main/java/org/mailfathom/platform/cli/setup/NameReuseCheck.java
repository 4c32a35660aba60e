package org.mailfathom.platform.cli.setup;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.time.Instant;
import org.mailfathom.platform.cli.server.HomeLock;
import org.mailfathom.platform.config.ConfigurationException;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.control.ControlSocketClient;
import org.mailfathom.platform.database.ConfiguredNameRegistry;
import org.mailfathom.platform.database.DatabaseCopy;
import org.mailfathom.platform.database.DirectDatabase;
import org.mailfathom.platform.database.H2DatabaseFile;
import org.mailfathom.platform.database.HomeDataSource;
import org.mailfathom.platform.database.HomeEncryption;
import org.mailfathom.platform.database.SchemaMigrator;

/** Refuses a configuration in which a member or a resource would inherit the stored data of an earlier one with its name. */
public final class NameReuseCheck {
    private NameReuseCheck() {}

    /** For an edit that is not written yet. */
    public static void check(Settings edited, String text) throws IOException {
        var server = new ControlSocketClient(edited.home());
        if (server.isServed()) {
            server.check(text);
        } else {
            check(edited);
        }
    }

    /** Where no server runs. A database that is new, in use, out of reach, without its key or not yet migrated is left to the server's own check. */
    static void check(Settings settings) throws IOException {
        Home home = settings.home();
        if (settings.database() == null
                && !Files.isWritable(H2DatabaseFile.of(home).path())) {
            return;
        }
        try {
            HomeEncryption.of(settings);
        } catch (ConfigurationException locked) {
            return;
        }
        try (HomeLock lock = HomeLock.take(home).orElse(null)) {
            if (lock != null && (settings.database() != null || !SchemaMigrator.isNewer(home, null))) {
                try (var database = new DirectDatabase(new HomeDataSource(settings))) {
                    if (database.call(DatabaseCopy::contentOf) == DatabaseCopy.Content.OF_THIS_RELEASE) {
                        ConfiguredNameRegistry.checkAll(database, settings.live(), Instant.now());
                    }
                }
            }
        } catch (SQLException unusable) {
            // The start says what is wrong with it.
        }
    }
}
