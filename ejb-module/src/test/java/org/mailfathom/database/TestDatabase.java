package org.mailfathom.database;

import com.zaxxer.hikari.HikariDataSource;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Persistence;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.mailfathom.config.Settings;

/** The real schema, database and EclipseLink, with transactions of its own in place of the container's. */
public final class TestDatabase implements Database, AutoCloseable {
    private final HikariDataSource pool = new HikariDataSource();
    private final EntityManagerFactory factory;

    @SuppressWarnings("ThreadLocalUsage") // one for each database
    private final ThreadLocal<Transaction> current = new ThreadLocal<>();

    public TestDatabase(Settings settings) {
        pool.setDataSource(new HomeDataSource(settings));
        pool.setMinimumIdle(1);
        pool.setMaximumPoolSize(32);
        Schema.migrate(pool);
        factory = Persistence.createEntityManagerFactory(
                "mailfathom",
                Map.of(
                        "jakarta.persistence.transactionType",
                        "RESOURCE_LOCAL",
                        "jakarta.persistence.jtaDataSource",
                        "",
                        "jakarta.persistence.nonJtaDataSource",
                        pool,
                        "eclipselink.session-name",
                        UUID.randomUUID().toString()));
    }

    @Override
    public <T> T call(Function<Transaction, T> work) {
        if (current.get() != null) {
            return work.apply(current.get());
        }
        try (EntityManager entities = factory.createEntityManager()) {
            entities.getTransaction().begin();
            current.set(new Transaction(entities));
            try {
                T result = work.apply(current.get());
                entities.getTransaction().commit();
                return result;
            } finally {
                current.remove();
                if (entities.getTransaction().isActive()) {
                    entities.getTransaction().rollback();
                }
            }
        }
    }

    @Override
    public void run(Consumer<Transaction> work) {
        call(transaction -> {
            work.accept(transaction);
            return null;
        });
    }

    @Override
    public void close() {
        factory.close();
        pool.close();
    }
}
