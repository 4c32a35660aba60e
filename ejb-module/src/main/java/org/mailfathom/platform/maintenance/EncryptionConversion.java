package org.mailfathom.platform.maintenance;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.mailfathom.platform.blobs.BlobConversion;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.config.ConfigurationException;
import org.mailfathom.platform.config.DatabaseSettings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.database.DataKeyStore;
import org.mailfathom.platform.database.DatabaseFileConversion;
import org.mailfathom.platform.database.DirectDatabase;
import org.mailfathom.platform.database.HomeDataSource;
import org.mailfathom.platform.database.HomeEncryption;
import org.mailfathom.platform.database.PostgresSupport;
import org.mailfathom.platform.database.SchemaMigrator;
import org.mailfathom.platform.encryption.DataKey;
import org.mailfathom.platform.encryption.EncryptionKey;
import org.mailfathom.platform.encryption.WrappedDataKey;
import org.mailfathom.platform.encryption.WrappedDataKey.State;

/**
 * Encrypts or decrypts a stopped home. The data key is stored first and deleted last, and says meanwhile that the home may not be
 * used. Every step between replaces one thing whole, and passes over what is in its form already. So after a kill, either
 * conversion can be run, and finishes. The caller holds the home's lock, and PostgreSQL's.
 *
 * @param allowsLostBlobs whether it finishes even though blobs are missing, which could never be read if they came back
 * @param progress gets how many blobs are done, and of how many
 */
public record EncryptionConversion(Settings settings, boolean allowsLostBlobs, BiConsumer<Long, Long> progress) {
    /** Returns false if the home was encrypted already. */
    @CanIgnoreReturnValue
    public boolean encrypt() throws IOException, SQLException {
        var store = new DataKeyStore(settings);
        WrappedDataKey stored = store.read().orElse(null);
        DataKey key = stored == null
                ? DataKey.random()
                : HomeEncryption.open(stored, settings.storage().encryptionKey());
        if (stored != null && stored.state() == State.ENCRYPTED) {
            return false;
        }
        if (stored == null) {
            requireKeyNotLost();
            // A killed server may have left commits that only H2's recovery finds.
            openAndMigrate().close();
        }
        convert(key, State.ENCRYPTING);
        store.write(WrappedDataKey.of(key, State.ENCRYPTED, operatorKey()));
        return true;
    }

    /** Returns false if the home was not encrypted. */
    @CanIgnoreReturnValue
    public boolean decrypt() throws IOException, SQLException {
        var store = new DataKeyStore(settings);
        WrappedDataKey stored = store.read().orElse(null);
        if (stored == null) {
            requireKeyNotLost();
            return false;
        }
        DataKey key = HomeEncryption.open(stored, settings.storage().encryptionKey());
        convert(key, State.DECRYPTING);
        convertDatabase(key, false);
        store.delete();
        return true;
    }

    /** As long as there is a data key, H2's file is opened only in its encrypted form. */
    private void convert(DataKey key, State state) throws IOException, SQLException {
        boolean encrypting = state == State.ENCRYPTING;
        WrappedDataKey marked = WrappedDataKey.of(key, state, operatorKey());
        new DataKeyStore(settings).write(marked);
        HomeEncryption.open(marked, settings.storage().encryptionKey());
        convertDatabase(key, true);
        try (DirectDatabase database = openAndMigrate();
                BlobStore blobs = BlobStore.ofHome(settings.home(), database)) {
            long lost = new BlobConversion(settings, database, blobs, key, encrypting).run(progress);
            if (lost > 0 && !allowsLostBlobs) {
                throw new ConfigurationException("Rows name " + lost
                        + " blobs that are missing or damaged. Check the disks and storage.s3, and run this again."
                        + " If they are lost for good, give --allow-lost-blobs.");
            }
        }
        deleteIndexes();
        deleteWorkingFiles();
        if (settings.database() instanceof DatabaseSettings postgres) {
            PostgresSupport.vacuum(postgres);
        }
    }

    private void convertDatabase(DataKey key, boolean encrypting) throws IOException {
        if (settings.database() == null) {
            new DatabaseFileConversion(settings.home(), key).run(encrypting);
        }
    }

    private DirectDatabase openAndMigrate() throws SQLException {
        var source = new HomeDataSource(settings);
        var database = new DirectDatabase(source);
        SchemaMigrator.migrate(source);
        return database;
    }

    /** They name vectors by the ids of their blobs, which have all changed. The next start builds them again. */
    private void deleteIndexes() throws IOException {
        if (Files.exists(settings.home().index())) {
            // Only the files, since a directory may be a link to another disk.
            try (Stream<Path> paths = Files.walk(settings.home().index(), FileVisitOption.FOLLOW_LINKS)) {
                for (Path file : paths.filter(Files::isRegularFile).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    /** What a killed server, backup or parser has left. The locks are files, and all else is in directories. */
    private void deleteWorkingFiles() throws IOException {
        if (Files.exists(settings.home().run())) {
            for (Path entry : MoreFiles.listFiles(settings.home().run())) {
                if (Files.isDirectory(entry)) {
                    DirectoryDeleter.delete(entry);
                }
            }
        }
    }

    private void requireKeyNotLost() throws IOException {
        if (settings.database() == null && DatabaseFileConversion.isEncrypted(settings.home())) {
            throw new ConfigurationException("The database is encrypted, but " + new DataKeyStore(settings)
                    + " is missing. Take it from a backup that was made since the key was last changed.");
        }
    }

    private EncryptionKey operatorKey() {
        return EncryptionKey.read(requireNonNull(settings.storage().encryptionKey()));
    }
}
