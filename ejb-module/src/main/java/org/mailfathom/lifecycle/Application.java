package org.mailfathom.lifecycle;

import jakarta.annotation.Priority;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Clock;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.eclipse.microprofile.config.ConfigProvider;
import org.mailfathom.config.Home;
import org.mailfathom.config.Settings;
import org.mailfathom.config.SettingsFile;
import org.mailfathom.database.ContainerDatabase;
import org.mailfathom.database.HomeDataSource;
import org.mailfathom.database.Schema;
import org.mailfathom.kernel.Product;

/** What the container gives the application, and the moments at which it starts and stops it. */
@ApplicationScoped
public class Application {
    private static final Logger LOG = Logger.getLogger(Application.class.getName());

    @Resource(lookup = ContainerDatabase.DATA_SOURCE)
    DataSource dataSource;

    @Resource
    ManagedThreadFactory threads;

    @Resource
    ManagedScheduledExecutorService timer;

    @Produces
    @Singleton
    static Settings settings() {
        return SettingsFile.read(
                Home.ofThisProcess(), name -> ConfigProvider.getConfig().getOptionalValue(name, String.class));
    }

    @Produces
    @Singleton
    static Clock clock() {
        return Clock.systemUTC();
    }

    void start(@Observes @Priority(1) jakarta.enterprise.event.Startup event, Settings settings, Engine engine)
            throws IOException {
        Schema.migrate(dataSource);
        engine.start(threads, timer);
        if (settings.accounts().isEmpty()) {
            LOG.info("There is no account yet. Add one with: mfctl account add");
        }
    }

    void stop(@Observes @Priority(Integer.MAX_VALUE) Shutdown event, Engine engine) throws IOException, SQLException {
        engine.stop();
        HomeDataSource.shutDown(Home.ofThisProcess());
        LOG.info(Product.STOPPED);
    }
}
