package org.mailfathom.platform.maintenance;

import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import org.mailfathom.platform.background.BackgroundTask;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.H2DatabaseFile;
import org.mailfathom.platform.search.SearchLoadMonitor;

/** Gives back the space in H2's file that the commits themselves have left unused, as after a large deletion. */
@Component
public final class DatabaseShrinker extends BackgroundTask {
    @Inject
    Settings settings;

    @Inject
    SearchLoadMonitor load;

    private long requestsSeen;

    public DatabaseShrinker() {
        super("Shrinking the database's file", Duration.ofSeconds(1));
    }

    @Override
    public void start() throws IOException {
        if (settings.database() == null) {
            super.start();
        }
    }

    @Override
    protected boolean runOnce() {
        long before = requestsSeen;
        requestsSeen = load.requestCount();
        return H2DatabaseFile.of(settings.home()).shrink(requestsSeen == before && !load.isUnderBulkLoad());
    }
}
