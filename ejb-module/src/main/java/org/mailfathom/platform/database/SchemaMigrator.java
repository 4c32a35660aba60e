package org.mailfathom.platform.database;

import jakarta.persistence.PersistenceException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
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
    private static final int OWN_VERSION = 23;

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

    /**
     * On H2, whose DDL is not transactional, all the migrations are one piece: after a kill or a failure, the database is as it was.
     * Flyway is slow to load, so it is left alone while there is nothing to do.
     */
    public static void migrate(DataSource database) {
        try (Connection connection = database.getConnection()) {
            if (PostgresSupport.isPostgres(connection)) {
                runFlyway(database, true);
            } else if (!isCurrent(connection)) {
                connection.unwrap(H2DatabaseFile.class).inOnePiece(() -> runFlyway(database, false));
            }
        } catch (SQLException e) {
            throw new PersistenceException(e);
        }
    }

    private static boolean isCurrent(Connection h2) throws SQLException {
        try (Statement statement = h2.createStatement();
                ResultSet last = statement.executeQuery(LAST_VERSION + " where \"success\"")) {
            return last.next() && last.getLong(1) == VERSION;
        } catch (SQLSyntaxErrorException noHistory) {
            return false;
        }
    }

    private static void runFlyway(DataSource database, boolean postgres) {
        Flyway.configure(SchemaMigrator.class.getClassLoader())
                .dataSource(database)
                .locations(locationsFor(postgres))
                .failOnMissingLocations(true)
                // Flyway's default lets a database from a newer release pass.
                .ignoreMigrationPatterns(new String[0])
                // Jakarta Batch may have made its tables first.
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .load()
                .migrate();
    }

    private static String[] locationsFor(boolean postgres) {
        return Stream.concat(
                        Stream.of("migrations", "postgresql")
                                .limit(postgres ? 2 : 1)
                                .map(name -> locationOf(SchemaMigrator.class, name)),
                        AppDefinition.INSTALLED.stream()
                                .filter(app -> app.schemaVersion() > 0)
                                .map(app -> locationOf(app.getClass(), "migrations")))
                .toArray(String[]::new);
    }

    private static String locationOf(Class<?> beside, String directory) {
        return "classpath:" + beside.getPackageName().replace('.', '/') + "/" + directory;
    }
}
