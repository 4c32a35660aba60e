package org.mailfathom.database;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.mailfathom.config.Home;

/** Brings a database to this release's schema. */
public final class Schema {
    /** Of the last migration. */
    static final int VERSION = 9;

    private Schema() {}

    /** Whether a later release has written the home's database. It changes no byte; one that cannot be read is not newer. */
    public static boolean isNewer(Home home) {
        try (Connection connection = DatabaseFile.of(home).connectReadOnly();
                Statement statement = connection.createStatement();
                ResultSet last = statement.executeQuery(
                        "select max(cast(\"version\" as numeric)) from \"flyway_schema_history\"")) {
            return last.next() && last.getLong(1) > VERSION;
        } catch (SQLException unreadable) {
            return unreadable.getErrorCode() == org.h2.api.ErrorCode.FILE_VERSION_ERROR_1;
        }
    }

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
