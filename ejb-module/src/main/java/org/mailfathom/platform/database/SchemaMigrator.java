package org.mailfathom.platform.database;

import jakarta.persistence.PersistenceException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.h2.api.ErrorCode;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.AppDefinition;
import org.mailfathom.platform.config.DatabaseSettings;
import org.mailfathom.platform.config.Home;

/** Brings a database to this release's schema. */
public final class SchemaMigrator {
    /** The version of the last migration in this package, which also has mail's tables from before apps had their own. */
    private static final int OWN_VERSION = 20;

    static final int VERSION = AppDefinition.INSTALLED.stream()
            .mapToInt(AppDefinition::schemaVersion)
            .reduce(OWN_VERSION, Math::max);

    static final String LAST_VERSION = "select max(cast(\"version\" as numeric)) from \"flyway_schema_history\"";

    private SchemaMigrator() {}

    /** Whether a later release has written the home's database. It changes no byte; one that cannot be read is not newer. */
    public static boolean isNewer(Home home, @Nullable DatabaseSettings postgres) {
        try (Connection connection = postgres == null
                        ? H2DatabaseFile.of(home).connectReadOnly()
                        : PostgresSupport.connect(postgres);
                Statement statement = connection.createStatement();
                ResultSet last = statement.executeQuery(LAST_VERSION)) {
            return last.next() && last.getLong(1) > VERSION;
        } catch (SQLException unreadable) {
            return unreadable.getErrorCode() == ErrorCode.FILE_VERSION_ERROR_1;
        }
    }

    public static void migrate(DataSource database) {
        Flyway.configure(SchemaMigrator.class.getClassLoader())
                .dataSource(database)
                .locations(locationsFor(database))
                .failOnMissingLocations(true)
                // Flyway's default lets a database from a newer release pass.
                .ignoreMigrationPatterns(new String[0])
                // Jakarta Batch may have made its tables first.
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .load()
                .migrate();
    }

    private static String[] locationsFor(DataSource database) {
        try (Connection connection = database.getConnection()) {
            return Stream.concat(
                            Stream.of("migrations", "postgresql")
                                    .limit(PostgresSupport.isPostgres(connection) ? 2 : 1)
                                    .map(name -> locationOf(SchemaMigrator.class, name)),
                            AppDefinition.INSTALLED.stream()
                                    .filter(app -> app.schemaVersion() > 0)
                                    .map(app -> locationOf(app.getClass(), "migrations")))
                    .toArray(String[]::new);
        } catch (SQLException e) {
            throw new PersistenceException(e);
        }
    }

    private static String locationOf(Class<?> beside, String directory) {
        return "classpath:" + beside.getPackageName().replace('.', '/') + "/" + directory;
    }
}
