package org.mailfathom.mfctl.setup;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.time.Instant;
import org.mailfathom.accounts.AccountRegister;
import org.mailfathom.config.Home;
import org.mailfathom.config.Settings;
import org.mailfathom.database.DatabaseCopy;
import org.mailfathom.database.DatabaseFile;
import org.mailfathom.database.DirectDatabase;
import org.mailfathom.database.HomeDataSource;
import org.mailfathom.database.Schema;
import org.mailfathom.mfctl.server.HomeLock;
import org.mailfathom.transfer.DeskClient;

/** Finds out before the server does whether a member or an account would inherit another's stored data. */
final class StoredNames {
    private StoredNames() {}

    /** For an edit that is not written yet. */
    static void check(Settings edited, String text) throws IOException {
        var server = new DeskClient(edited.home());
        if (server.isServed()) {
            server.check(text);
        } else {
            check(edited);
        }
    }

    /** Where no server runs. A database that is new, in use, out of reach or not yet migrated is left to the server's own check. */
    static void check(Settings settings) throws IOException {
        Home home = settings.home();
        if (settings.database() == null
                && !Files.isWritable(DatabaseFile.of(home).path())) {
            return;
        }
        try (HomeLock lock = HomeLock.take(home).orElse(null)) {
            if (lock != null && (settings.database() != null || !Schema.isNewer(home, null))) {
                try (var database = new DirectDatabase(new HomeDataSource(settings))) {
                    if (database.call(DatabaseCopy::contentOf) == DatabaseCopy.Content.OF_THIS_RELEASE) {
                        AccountRegister.check(database, settings.roster(), Instant.now());
                    }
                }
            }
        } catch (SQLException unusable) {
            // The start says what is wrong with it.
        }
    }
}
