package org.mailfathom.platform.cli.backup;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.ProgressReporter;
import org.mailfathom.platform.config.DatabaseSettings;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.control.ControlSocketClient;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.database.DataKeyStore;
import org.mailfathom.platform.database.DatabaseCopy;
import org.mailfathom.platform.database.DirectDatabase;
import org.mailfathom.platform.database.H2DatabaseFile;
import org.mailfathom.platform.database.HomeDataSource;
import org.mailfathom.platform.database.HomeEncryption;
import org.mailfathom.platform.database.SchemaMigrator;

/**
 * A home's rows and files as they were at one moment. The rows are always an H2 file, so that all archives have one format. The
 * caller holds the backup lock, which keeps every blob that these rows name.
 */
final class HomeSnapshot implements Closeable {
    private final Home home;
    private final Home copy;
    private final Path archiveFile;
    private final List<Path> blobDirectories;
    private final @Nullable DatabaseSettings postgres;
    private final boolean served;

    /** {@code archiveFile} is the file being written, which may lie in the home. */
    HomeSnapshot(Home home, boolean served, Path archiveFile) {
        this.home = home;
        this.copy = new Home(home.snapshot());
        this.archiveFile = archiveFile;
        this.blobDirectories = BackupRestorer.blobDirectories(home);
        this.postgres = SettingsFile.databaseOf(home);
        this.served = served;
    }

    /** The index is copied first, so that it is not ahead of the rows. */
    void take(boolean withIndex, ProgressReporter progress) throws IOException, SQLException {
        HomeEncryption.of(home);
        DirectoryDeleter.delete(copy.directory());
        if (served) {
            progress.println("The server is taking a snapshot…");
            new ControlSocketClient(home).snapshot(withIndex);
        }
        // With it, the copy of an encrypted home's rows is encrypted too, even if they come from PostgreSQL.
        new DataKeyStore(home, postgres).copyTo(new DataKeyStore(copy, null));
        if (postgres != null) {
            progress.println("Copying the database…");
            copyFrom(postgres);
        } else if (served) {
            unzipDatabase();
        } else {
            requireClosedDatabase();
        }
        if (hasRows() && SchemaMigrator.isNewer(homeOfRows(), null)) {
            throw notOfThisRelease("The home's database");
        }
    }

    /** False for a home on which nothing has run yet. */
    boolean hasRows() {
        return Files.exists(H2DatabaseFile.of(homeOfRows()).path());
    }

    /** Close it before its file is read. That also takes in the journal which a killed server has left. */
    DirectDatabase openRows() throws SQLException {
        return new DirectDatabase(homeOfRows());
    }

    /** The database through which the blob store finds the blobs. */
    DirectDatabase openForBlobs() throws SQLException {
        return postgres == null ? openRows() : new DirectDatabase(new HomeDataSource(home, postgres));
    }

    /** By their names in the home. The blob store's files are not among them. */
    Map<String, Path> files(boolean withIndex) throws IOException {
        Set<Path> leftOut = new HashSet<>(List.of(home.run(), home.blobs()));
        if (served || postgres != null) {
            leftOut.add(home.database());
        }
        if (served || !withIndex) {
            leftOut.add(home.index());
        }
        Map<String, Path> files = filesUnder(home.directory(), leftOut);
        files.putAll(filesUnder(copy.directory(), Set.of(copy.run())));
        return files;
    }

    /** Such a file is deleted only when no tool shows it any more. */
    boolean mayVanish(Path path) {
        return blobDirectories.stream().anyMatch(path::startsWith);
    }

    @Override
    public void close() throws IOException {
        DirectoryDeleter.delete(copy.directory());
    }

    private Home homeOfRows() {
        return served || postgres != null ? copy : home;
    }

    private void copyFrom(DatabaseSettings source) throws SQLException {
        try (var from = new DirectDatabase(new HomeDataSource(home, source));
                var to = new DirectDatabase(copy)) {
            switch (from.call(DatabaseCopy::contentOf)) {
                case NOTHING ->
                    throw new CommandException(
                            "The database at database.url is empty. To back up the home's own, take database out of the configuration.");
                case SOMETHING_ELSE -> throw notOfThisRelease("The database at database.url");
                case OF_THIS_RELEASE -> {}
            }
            SchemaMigrator.migrate(new HomeDataSource(copy, null));
            from.run(reading -> to.run(writing -> new DatabaseCopy(reading, writing).run()));
        }
    }

    private static CommandException notOfThisRelease(String database) {
        return new CommandException(
                database + " is not of this release. Back it up with the release that last served it.");
    }

    /** A server of an earlier release writes its snapshot as a zip. */
    private void unzipDatabase() throws IOException {
        Path zip = copy.directory().resolve("database.zip");
        if (Files.notExists(zip)) {
            return;
        }
        Files.createDirectories(copy.database());
        try (var zipped = new ZipFile(zip.toFile())) {
            Files.copy(
                    zipped.getInputStream(zipped.entries().nextElement()),
                    H2DatabaseFile.of(copy).path());
        }
        Files.delete(zip);
    }

    /** An application server may have it open, and holds no lock on the home. */
    private void requireClosedDatabase() throws IOException {
        Path file = H2DatabaseFile.of(home).path();
        if (Files.exists(file)) {
            try (FileChannel open = FileChannel.open(file)) {
                if (open.tryLock(0, Long.MAX_VALUE, true) == null) {
                    throw new CommandException(
                            "Another process has the database open. Try again when it has started or stopped.");
                }
            }
        } else if (Files.exists(home.index())) {
            throw new CommandException(
                    "The home has an index, but no database. If its server takes database.url from the environment, run this with those variables.");
        }
    }

    /** A link is followed: a configuration may lie in somebody's dotfiles, and the blobs on another disk. */
    private Map<String, Path> filesUnder(Path top, Set<Path> leftOut) throws IOException {
        Map<String, Path> files = new TreeMap<>();
        Predicate<Path> isLeftOut = path -> leftOut.contains(path)
                || path.equals(archiveFile)
                || BackupDirectory.hasNameOfBackup(path)
                || path.endsWith("lost+found")
                || (mayVanish(path) && String.valueOf(path.getFileName()).startsWith("."));
        Files.walkFileTree(top, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                return isLeftOut.test(directory) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile() && !isLeftOut.test(file)) {
                    files.put(top.relativize(file).toString(), file);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException cause) throws IOException {
                if (cause instanceof NoSuchFileException || isLeftOut.test(file)) {
                    return FileVisitResult.CONTINUE;
                }
                throw cause;
            }
        });
        return files;
    }
}
