package org.mailfathom.platform.lifecycle;

import com.google.common.base.Throwables;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Resource;
import jakarta.annotation.sql.DataSourceDefinition;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.eclipse.microprofile.metrics.MetricRegistry;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.ConfigurationException;
import org.mailfathom.platform.config.DatabaseSettings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.GaugeRegistrationEvent;
import org.mailfathom.platform.core.ProductInfo;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.DatabaseLock;
import org.mailfathom.platform.database.DirectDatabase;
import org.mailfathom.platform.database.HomeDataSource;
import org.mailfathom.platform.database.HomeEncryption;
import org.mailfathom.platform.database.SchemaMigrator;

/** Starts the services with the application, on the container's threads, and stops them with the application. */
@Singleton
@Startup
@TransactionManagement(TransactionManagementType.BEAN)
// Here, because in an EAR the container looks for it only on an EJB.
@DataSourceDefinition(
        name = ApplicationLifecycle.DATA_SOURCE,
        className = "org.mailfathom.platform.database.HomeDataSource",
        minPoolSize = 2,
        initialPoolSize = 2,
        maxPoolSize = 32,
        // A database that has been restarted leaves dead connections in the pool.
        properties = {
            "fish.payara.is-connection-validation-required=true",
            "fish.payara.connection-validation-method=table",
            "fish.payara.validation-table-name=information_schema.information_schema_catalog_name",
            "fish.payara.validate-atmost-once-period-in-seconds=5"
        })
public class ApplicationLifecycle {

    static final String DATA_SOURCE = "java:app/jdbc/mailfathom";

    private static final Logger LOG = Logger.getLogger(ApplicationLifecycle.class.getName());

    @Resource(lookup = DATA_SOURCE)
    DataSource dataSource;

    @Inject
    ScheduledExecutorService timer;

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    ServiceLifecycle services;

    @Inject
    Event<GaugeRegistrationEvent> gauges;

    @Inject
    MetricRegistry metrics;

    private @Nullable DatabaseLock databaseLock;
    private @Nullable Future<?> watch;
    private final AtomicBoolean stopped = new AtomicBoolean();

    @PostConstruct
    void start() {
        try {
            databaseLock = settings.database() instanceof DatabaseSettings postgres
                    ? DatabaseLock.takeForServer(postgres, settings)
                    : null;
            // This refuses a missing or wrong key before anything has changed.
            HomeEncryption.of(settings);
            SchemaMigrator.migrate(dataSource);
            startServices();
        } catch (IOException | SQLException | RuntimeException e) {
            // The container calls no stop after a start that has failed.
            Optional.ofNullable(databaseLock).ifPresent(DatabaseLock::close);
            if (e instanceof ConfigurationException) {
                System.out.println(ProductInfo.START_REFUSED_PREFIX + e.getMessage());
            }
            Throwables.throwIfUnchecked(e);
            throw new IllegalStateException(e);
        }
        if (databaseLock instanceof DatabaseLock held) {
            watch = timer.scheduleWithFixedDelay(() -> renew(held), 5, 5, TimeUnit.SECONDS);
        }
        gauges.fire(new GaugeRegistrationEvent(metrics));
    }

    /** No service may go on working once the database's lock has been released. */
    private void startServices() throws IOException {
        try {
            services.start();
        } catch (RuntimeException e) {
            services.stop(database);
            throw e;
        }
    }

    private void renew(DatabaseLock held) {
        if (!stopped.get() && !held.renew()) {
            LOG.severe(
                    "Another server has taken the database while this one was cut off. This one stops its work, and needs a restart");
            stop();
        }
    }

    @PreDestroy
    void stop() {
        if (stopped.getAndSet(true)) {
            return;
        }
        try {
            Optional.ofNullable(watch).ifPresent(running -> running.cancel(false));
            DatabaseLock held = databaseLock;
            try (held;
                    var closing = new DirectDatabase(new HomeDataSource(settings))) {
                services.stop(closing);
            }

            // Not through the log, whose handlers another shutdown hook may have closed.
            System.out.println(ProductInfo.STOPPED_LINE);
        } catch (IOException | SQLException e) {
            LOG.log(Level.SEVERE, "The stop was not clean. The next start makes up for it", e);
        }
    }
}
