package org.mailfathom.mail.cli.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import com.google.common.io.Resources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.notes.transfer.DatabaseNoteTransfer;
import org.mailfathom.notes.transfer.NoteTransfer;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.ProgressReporter;
import org.mailfathom.platform.cli.backup.BackupChain;
import org.mailfathom.platform.cli.backup.BackupEncryption;
import org.mailfathom.platform.cli.backup.BackupManifest;
import org.mailfathom.platform.cli.backup.BackupRestorer;
import org.mailfathom.platform.cli.backup.BackupWriter;
import org.mailfathom.platform.cli.backup.HomeDatabaseAccess;
import org.mailfathom.platform.cli.server.HomeInitializer;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.LiveSettings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.database.ConfiguredNameRegistry;
import org.mailfathom.platform.database.DatabaseCopy;
import org.mailfathom.platform.database.DirectDatabase;
import org.mailfathom.platform.database.HomeDataSource;
import org.mailfathom.platform.database.SchemaMigrator;
import org.mailfathom.platform.database.ServerKey;

class BackupRestoreTest {
    private static final String MANIFEST =
            "{\"format\": %d, \"release\": \"%s\", \"createdAt\": \"2026-01-01T00:00:00Z\"}";

    private final ProgressReporter progress = new ProgressReporter("test", ProgressReporter.Unit.BYTES);

    @TempDir
    Path scratch;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWholeArchiveIsRestoredAndNoneThatIsChangedOrCutAnywhere(boolean encrypted) throws Exception {
        var source = new Home(scratch.resolve("source"));
        new HomeInitializer(source).setUpIfNew();
        Optional<String> passphrase = Optional.of("a long passphrase").filter(unused -> encrypted);
        var out = new ByteArrayOutputStream();
        writerOf(source).write(out, passphrase.map(BackupEncryption::new).orElse(null));
        byte[] whole = out.toByteArray();

        for (int at : List.of(whole.length / 2, whole.length - 1)) {
            byte[] changed = whole.clone();
            changed[at] ^= 1;
            assertRefused(changed, passphrase, "damaged");
            assertRefused(Arrays.copyOf(whole, at), passphrase, "damaged");
        }
        if (encrypted) {
            assertRefused(whole, Optional.of("another passphrase"), "passphrase is wrong");
        }

        restore(whole, passphrase);
        assertThat(scratch.resolve("home/secrets/assistant"))
                .hasSameBinaryContentAs(source.secrets().resolve("assistant"));
        assertThat(Files.getPosixFilePermissions(scratch.resolve("home")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThatThrownBy(() -> restore(whole, passphrase)).hasMessageContaining("holds data");
        assertThat(scratch.resolve("home/mailfathom.yaml")).exists();
    }

    @Test
    void notesComeBackWithTheirRevisionsAndAreStillKnownToAnImport() throws Exception {
        var source = new Home(scratch.resolve("source"));
        new HomeInitializer(source).setUpIfNew();
        Files.writeString(
                source.configuration(), "companies: [{id: default, apps: [notes]}]\n", StandardOpenOption.APPEND);
        var all = new NoteTransfer.ExportRequest("owner", "", null);
        assertThat(importNote(source, "First\r\n")).isEqualTo(NoteTransfer.Outcome.CREATED);
        assertThat(importNote(source, "Second 👍")).isEqualTo(NoteTransfer.Outcome.UPDATED);
        NoteTransfer.ExportBatch before = withNotesOf(source, notes -> notes.exportBatch(all));
        var out = new ByteArrayOutputStream();
        writerOf(source).write(out, null);

        restore(out.toByteArray(), Optional.empty());

        var restored = new Home(scratch.resolve("home"));
        assertThat(withNotesOf(restored, notes -> notes.exportBatch(all)).notes())
                .hasSize(1)
                .isEqualTo(before.notes());
        assertThat(importNote(restored, "First\r\n")).isEqualTo(NoteTransfer.Outcome.NOTE_IS_NEWER);
        assertThat(importNote(restored, "Third")).isEqualTo(NoteTransfer.Outcome.UPDATED);
    }

    private static NoteTransfer.Outcome importNote(Home home, String text) throws IOException, SQLException {
        var file = new NoteTransfer.IncomingNote("Work/Plan.md", null, "Plan", "Work", text, null, null);
        return withNotesOf(home, notes -> notes.importBatch(new NoteTransfer.ImportBatch("owner", List.of(file))))
                .outcomes()
                .getFirst();
    }

    private static <T> T withNotesOf(Home home, Function<DatabaseNoteTransfer, T> work)
            throws IOException, SQLException {
        Settings settings = SettingsFile.readWithoutSecrets(home);
        try (HomeDatabaseAccess access = HomeDatabaseAccess.open(home)) {
            return work.apply(new DatabaseNoteTransfer(settings, access.database(settings), Clock.systemUTC()));
        }
    }

    /** The release with schema version 10 wrote the archive. Never make it anew. */
    @Test
    void aReleasedArchiveIsRestoredAndMigrated() throws Exception {
        restore(
                Resources.toByteArray(Resources.getResource(getClass(), "backup-of-schema-10.tar.zst")),
                Optional.empty());

        try (var database = new DirectDatabase(new Home(scratch.resolve("home")))) {
            assertThat(database.call(DatabaseCopy::contentOf)).isEqualTo(DatabaseCopy.Content.OF_THIS_RELEASE);
            assertThat(database.<List<Long>>call(transaction ->
                            transaction.numbers("select count(*) from email union all select count(*) from contact")))
                    .containsExactly(5L, 2L);
        }
    }

    @Test
    void anArchiveFromANewerReleaseOrWithAPathOutOfTheHomeIsRefused() throws IOException {
        assertRefused(
                archive(MANIFEST.formatted(3, "0.1.0"), "home/mailfathom.yaml"), Optional.empty(), "newer release");
        assertRefused(
                archive(MANIFEST.formatted(1, "99.0.0"), "home/mailfathom.yaml"), Optional.empty(), "newer release");
        assertRefused(archive(MANIFEST.formatted(1, "0.1.0"), "home/../../../outside"), Optional.empty(), "damaged");
        assertRefused("From nobody".getBytes(UTF_8), Optional.empty(), "is no backup");
        assertThat(scratch.resolve("outside")).doesNotExist();
    }

    private void assertRefused(byte[] archive, Optional<String> passphrase, String cause) {
        assertThatThrownBy(() -> restore(archive, passphrase))
                .isInstanceOf(CommandException.class)
                .hasMessageContaining(cause);
        assertThat(scratch.resolve("home")).doesNotExist();
    }

    private void restore(byte[] archive, Optional<String> passphrase) throws IOException, SQLException {
        new BackupRestorer(new Home(scratch.resolve("home")), progress, null, false)
                .restore(new BackupChain(
                        Files.write(scratch.resolve("archive"), archive),
                        passphrase.map(BackupEncryption::new).orElse(null)));
    }

    private BackupWriter writerOf(Home source) {
        return new BackupWriter(source, scratch, null, false, progress);
    }

    private static byte[] archive(String manifest, String file) throws IOException {
        var out = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(new ZstdOutputStream(out))) {
            for (String name : List.of(BackupManifest.NAME, file)) {
                var entry = new TarArchiveEntry(name);
                entry.setSize(manifest.length());
                tar.putArchiveEntry(entry);
                tar.write(manifest.getBytes(UTF_8));
                tar.closeArchiveEntry();
            }
        }
        return out.toByteArray();
    }

    @Test
    void aConnectionMayHaveBeenRevokedSinceAndSoIsEnded() throws Exception {
        var source = new Home(scratch.resolve("source"));
        new HomeInitializer(source).setUpIfNew();
        Instant now = Instant.now();
        try (var database = new DirectDatabase(source)) {
            SchemaMigrator.migrate(new HomeDataSource(source, null));
            var serverKey = new ServerKey(database);
            LiveSettings live =
                    SettingsFile.read(source, name -> Optional.empty()).live();
            database.run(transaction -> {
                ConfiguredNameRegistry.updateAll(transaction, live, serverKey, now);
                transaction.update("""
                        insert into client_connection (id, member_name, label, profile, permissions, accounts, review, established, created_at)
                        values ('n1', 'owner', 'Laptop', 'READ_ONLY', 'mailfathom.mail.read', '', 'ALL', true, ?)""", now.toEpochMilli());
                transaction.update(
                        "insert into connection_token (digest, connection_id, kind) values ('digest', 'n1', 'KEY')");
            });
        }
        var out = new ByteArrayOutputStream();
        writerOf(source).write(out, null);
        restore(out.toByteArray(), Optional.empty());

        try (var database = new DirectDatabase(new Home(scratch.resolve("home")))) {
            database.run(transaction -> {
                assertThat(transaction.numbers("select count(*) from connection_token"))
                        .containsExactly(0L);
                assertThat(transaction.list("select ending from client_connection", row -> row.getString(1)))
                        .containsExactly("RESTORED_FROM_BACKUP");
            });
        }
    }
}
