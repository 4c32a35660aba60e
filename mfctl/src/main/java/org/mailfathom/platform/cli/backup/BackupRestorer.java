package org.mailfathom.platform.cli.backup;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.access.BulkConnectionRevoker;
import org.mailfathom.platform.actions.RestoredActionExpiry;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.blobs.S3Directory;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.ProgressReporter;
import org.mailfathom.platform.cli.server.HomeInitializer;
import org.mailfathom.platform.cli.server.HomeLock;
import org.mailfathom.platform.config.ConfigurationException;
import org.mailfathom.platform.config.DatabaseSettings;
import org.mailfathom.platform.config.EncryptionKeySetting;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.S3Settings;
import org.mailfathom.platform.config.SecretReference;
import org.mailfathom.platform.config.SettingsEditor;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.core.PrivateFile;
import org.mailfathom.platform.database.DataKeyStore;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.DatabaseCopy;
import org.mailfathom.platform.database.DatabaseLock;
import org.mailfathom.platform.database.DirectDatabase;
import org.mailfathom.platform.database.HomeDataSource;
import org.mailfathom.platform.database.HomeEncryption;
import org.mailfathom.platform.database.SchemaMigrator;
import org.mailfathom.platform.s3.S3Bucket;
import org.mailfathom.platform.search.opensearch.OpenSearchIndexRepository;

/**
 * Checks a whole chain, unpacks it beside the home's own files, ends what was pending, and only then moves it into place.
 *
 * @param database the new settings under {@code database}: empty for H2, or null to keep the archive's
 * @param withoutS3 whether {@code storage.s3} is taken out of the archive's configuration
 */
public record BackupRestorer(
        Home home, ProgressReporter progress, @Nullable Map<String, String> database, boolean withoutS3) {
    private static final List<BackupParticipant> PARTICIPANTS =
            ImmutableList.copyOf(ServiceLoader.load(BackupParticipant.class));

    /** What was restored. The apps' counts become fields of its JSON. */
    public record Report(
            String home,
            String release,
            Instant createdAt,
            int staleActions,
            int backups,
            int lostBlobs,
            @JsonIgnore List<BackupParticipant.Summary> apps) {
        @JsonAnyGetter
        public Map<String, Object> counts() {
            Map<String, Object> counts = new LinkedHashMap<>();
            apps.forEach(app -> counts.putAll(app.counts()));
            return counts;
        }
    }

    void requireEmptyHome() throws IOException {
        if (Files.exists(home.directory())) {
            try (Stream<Path> entries = Files.list(home.directory())) {
                if (entries.anyMatch(entry -> !entry.equals(home.run()) && !entry.endsWith("lost+found"))) {
                    throw new CommandException(
                            home.directory()
                                    + " holds data, and is left as it is. Restore into a new directory with --home, or move this one away.");
                }
            }
        }
    }

    /** With the key that the archive's configuration names, if it needs one. */
    public Report restore(BackupChain chain) throws IOException, SQLException {
        return restore(chain, null);
    }

    Report restore(BackupChain chain, @Nullable SecretReference encryptionKey) throws IOException, SQLException {
        requireEmptyHome();
        boolean made = Files.notExists(home.directory());
        Files.createDirectories(home.directory());
        HomeDatabaseAccess.requireOwnedByUser(home);
        new HomeInitializer(home).restrictToOwner();
        var staging = new Home(home.run().resolve("restore"));
        HomeLock lock = HomeLock.take(home)
                .orElseThrow(() -> new CommandException("Another process is using " + home.directory() + "."));
        try (lock) {
            DirectoryDeleter.delete(staging.directory());
            BackupChain.Contents contents = chain.check(staging.directory(), progress);
            if (Files.notExists(staging.configuration())) {
                throw ArchiveReader.damaged(chain.file());
            }
            unlock(staging, encryptionKey);
            Report report = prepareRows(staging, chain, contents);
            if (withoutS3) {
                PrivateFile.write(staging.configuration(), SettingsEditor.withoutS3(staging));
            }
            if (database != null) {
                PrivateFile.write(staging.configuration(), SettingsEditor.withDatabase(staging, database));
            }
            DatabaseSettings postgres = SettingsFile.databaseOf(staging);
            if (database != null && !Objects.equals(database.get("url"), postgres == null ? null : postgres.url())) {
                throw new CommandException(
                        "MAILFATHOM_DATABASE_URL names another database than this command does. Unset it.");
            }
            requireUsableBucket(staging);
            if (postgres != null) {
                copyToPostgres(staging, postgres, chain);
            } else {
                try (var rows = new DirectDatabase(staging)) {
                    copyBlobs(staging, rows, chain);
                }
            }
            moveIntoPlace(staging);
            return report;
        } finally {
            DirectoryDeleter.delete(staging.directory());
            if (Files.notExists(home.configuration())) {
                DirectoryDeleter.delete(made ? home.directory() : home.run());
            }
        }
    }

    /** A key that is given takes the place of the one that the archive's configuration names. */
    private void unlock(Home staging, @Nullable SecretReference given) {
        var dataKey = new DataKeyStore(staging, null);
        if (dataKey.read().isEmpty()) {
            if (given != null) {
                throw new CommandException(
                        "That backup is of a home that was not encrypted. Leave out --encryption-key.");
            }
            return;
        }
        SecretReference named =
                given != null ? given : SettingsFile.storageOf(staging).encryptionKey();
        try {
            HomeEncryption.unlock(dataKey, named == null ? null : new SecretReference(named.reference(), home));
        } catch (ConfigurationException unusable) {
            throw new CommandException(unusable.getMessage()
                    + "\nThat backup needs the key that its home had at the time. Name it with --encryption-key.");
        }
        if (given != null) {
            new EncryptionKeySetting(staging).set(given);
        }
    }

    private void requireUsableBucket(Home staging) {
        if (SettingsFile.storageOf(staging).s3() instanceof S3Settings s3) {
            if (withoutS3) {
                throw new CommandException(
                        "The environment still sets storage.s3. Unset its MAILFATHOM_STORAGE_S3 variables.");
            }
            S3Bucket.checkConnection(s3).ifPresent(fault -> {
                throw new CommandException(fault + " To restore with no bucket, give --no-s3.");
            });
        }
    }

    private Report prepareRows(Home staging, BackupChain chain, BackupChain.Contents contents) throws SQLException {
        if (SchemaMigrator.isNewer(staging, null)) {
            throw BackupManifest.fromNewerRelease();
        }
        try (var restored = new DirectDatabase(staging)) {
            SchemaMigrator.migrate(new HomeDataSource(staging, null));
            return restored.call(transaction -> {
                new BulkConnectionRevoker(transaction).afterRestore(Instant.now());
                OpenSearchIndexRepository.abandon(transaction);
                S3Directory.abandon(transaction);
                List<BackupParticipant.Summary> apps = PARTICIPANTS.stream()
                        .map(app -> app.afterRestore(transaction, Instant.now()))
                        .toList();
                int stale = RestoredActionExpiry.markStale(transaction, Instant.now());
                return new Report(
                        home.directory().toString(),
                        chain.manifest().release(),
                        chain.manifest().createdAt(),
                        stale,
                        contents.backups(),
                        contents.lostBlobs(),
                        apps);
            });
        }
    }

    /** In one transaction, with the blobs, so that a failure leaves PostgreSQL empty. */
    private void copyToPostgres(Home staging, DatabaseSettings postgres, BackupChain chain)
            throws IOException, SQLException {
        var target = new HomeDataSource(staging, postgres);
        DatabaseLock alone = DatabaseLock.take(postgres);
        try (alone;
                var from = new DirectDatabase(staging);
                var to = new DirectDatabase(target)) {
            if (to.call(DatabaseCopy::contentOf) != DatabaseCopy.Content.NOTHING) {
                throw new CommandException(
                        "That PostgreSQL database holds data, and is left as it is. Name an empty one with --database-url, or give --h2.");
            }
            SchemaMigrator.migrate(target);
            new DataKeyStore(staging, null).copyTo(new DataKeyStore(staging, postgres));
            progress.println("Copying into PostgreSQL…");
            to.run(writing -> {
                from.run(reading -> new DatabaseCopy(reading, writing).run());
                try {
                    for (BackupParticipant app : PARTICIPANTS) {
                        app.copyBlobsToPostgres(staging, to);
                    }
                    copyBlobs(staging, to, chain);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                writing.update("analyze");
            });
        }
        DirectoryDeleter.delete(staging.database());
        new DataKeyStore(staging, null).delete();
        for (Path directory : blobDirectories(staging)) {
            DirectoryDeleter.delete(directory);
        }
    }

    static List<Path> blobDirectories(Home home) {
        return PARTICIPANTS.stream()
                .flatMap(app -> app.blobDirectories(home).stream())
                .toList();
    }

    private void copyBlobs(Home staging, Database rows, BackupChain chain) throws IOException {
        if (SettingsFile.storageOf(staging).s3() instanceof S3Settings s3) {
            progress.println("Large blobs go to "
                    + s3.addressOf(S3Directory.of(rows, staging).name()) + "/. If the restore fails, delete that.");
        }
        try (BlobStore store = BlobStore.ofHome(staging, rows)) {
            chain.copyBlobsTo(store, progress);
        }
        S3Directory.claim(rows, home);
    }

    /** Moves the configuration last, so that an interrupted restore leaves nothing that counts as a home. */
    private void moveIntoPlace(Home staging) throws IOException {
        try (Stream<Path> entries = Files.list(staging.directory())) {
            for (Path entry : entries.sorted(Comparator.comparing(staging.configuration()::equals))
                    .toList()) {
                Files.move(entry, home.directory().resolve(entry.getFileName()));
            }
        }
    }
}
