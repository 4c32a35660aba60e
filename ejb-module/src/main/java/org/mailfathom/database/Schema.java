package org.mailfathom.database;

import javax.sql.DataSource;
import org.flywaydb.core.Flyway;

/** Brings a database to this release's schema. */
public final class Schema {
    private Schema() {}

    public static void migrate(DataSource database) {
        Flyway.configure(Schema.class.getClassLoader())
                .dataSource(database)
                .locations("classpath:org/mailfathom/database/migrations")
                .failOnMissingLocations(true)
                // Flyway's default lets a database from a newer release pass.
                .ignoreMigrationPatterns(new String[0])
                // Jakarta Batch may have made its tables first.
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .load()
                .migrate();
    }
}
