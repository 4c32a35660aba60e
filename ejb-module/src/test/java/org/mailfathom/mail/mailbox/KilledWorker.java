package org.mailfathom.mail.mailbox;

import com.google.common.base.Throwables;
import com.google.common.io.ByteSource;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.platform.blobs.BlobBatch;
import org.mailfathom.platform.blobs.BlobMigration;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.blobs.Sweeps;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.core.ParallelMapper;
import org.mailfathom.platform.database.BackupLock;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.DirectDatabase;
import org.mailfathom.platform.database.H2DatabaseFile;
import org.mailfathom.platform.database.HomeDataSource;
import org.mailfathom.platform.database.SchemaMigrator;

/**
 * The process that {@link RandomKillsTest} kills. It upgrades a home, and then ingests, migrates and compacts all at once, with
 * the server's own code but no container, so that it starts in a fraction of a second. It prints what it has finished.
 */
public final class KilledWorker {
    private static final int BATCH_SIZE = 12;

    private interface Work {
        void on(Database database) throws Exception;
    }

    private final Settings settings;
    private final BlobStore blobs;
    private volatile int storedBelow;

    private KilledWorker(Settings settings, int storedBelow) throws SQLException {
        this.settings = settings;
        this.blobs = new BlobStore(settings, new DirectDatabase(settings.home()));
        this.storedBelow = storedBelow;
    }

    /** The arguments are the home, and the number below which all mail is known to be stored. */
    public static void main(String[] arguments) throws Exception {
        Settings settings = SettingsFile.readWithoutSecrets(new Home(Path.of(arguments[0])));
        System.out.println("upgrading");
        SchemaMigrator.migrate(new HomeDataSource(settings));
        var worker = new KilledWorker(settings, Integer.parseInt(arguments[1]));
        System.out.println("working");
        worker.begin(worker::ingest);
        worker.begin(worker::migrate);
        worker.begin(worker::eraseAndCompact);
        // A test that has ended leaves no worker behind.
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(1);
    }

    private void begin(Work work) {
        Thread.ofPlatform().start(() -> {
            try {
                work.on(new DirectDatabase(settings.home()));
            } catch (Exception e) {
                System.out.println("failed " + Throwables.getStackTraceAsString(e));
            }
        });
    }

    private void ingest(Database database) throws IOException {
        var emails = new EmailStore(
                database,
                new RawMailStore(settings, database, blobs),
                new ParallelMapper(Thread.ofPlatform().daemon().factory()),
                new FreshEmails());
        var store = new ImportedMailStore(
                database, emails, MailSettings.of(settings).account(NumberedMail.ACCOUNT));
        while (true) {
            int end = storedBelow + BATCH_SIZE;
            store.store(
                    IntStream.range(storedBelow, end)
                            .mapToObj(number -> new ImportedMailStore.Arrival(
                                    DownloadedMail.whole(
                                            ByteSource.wrap(new NumberedMail(number).bytes()), Instant.EPOCH, null),
                                    List.of("INBOX"),
                                    MailFlags.of(false, false, "")))
                            .toList(),
                    new ImportedMailStore.FolderHints(Set.of(), Map.of()),
                    Instant.EPOCH);
            System.out.println("stored " + end);
            storedBelow = end;
        }
    }

    private void migrate(Database database) throws IOException {
        for (BlobMigration migration : BlobMigration.all()) {
            for (boolean more = true; more; ) {
                try (BlobBatch batch = blobs.begin()) {
                    more = migration.moveSome(settings, database, batch);
                }
            }
        }
        System.out.println("migrated");
    }

    private void eraseAndCompact(Database database) throws IOException, SQLException {
        while (true) {
            int below = storedBelow;
            database.run(transaction -> {
                ErasableEmails all = ErasableEmails.all(transaction, NumberedMail.ACCOUNT);
                all.erase(all.next(Integer.MAX_VALUE).stream()
                        .filter(email -> NumberedMail.withId(email.messageId()) instanceof NumberedMail mail
                                && mail.isToBeErased()
                                && mail.number() < below)
                        .toList());
            });
            System.out.println("erased " + below);
            if (BackupLock.take(settings).orElse(null) instanceof Closeable noBackup) {
                try (noBackup) {
                    new RawMailStore(settings, database, blobs).deleteStrayFiles();
                    Sweeps.thoroughly(blobs, database);
                    if (H2DatabaseFile.of(settings.home()).compact()) {
                        System.out.println("compacted " + below);
                    }
                }
            }
        }
    }
}
