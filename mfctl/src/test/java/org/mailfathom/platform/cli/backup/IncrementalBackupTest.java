package org.mailfathom.platform.cli.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.platform.blobs.BlobBatch;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.cli.server.HomeInitializer;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.database.DirectDatabase;
import org.mailfathom.platform.database.ServerKey;
import picocli.CommandLine;

/** Runs the commands on a stopped home, whose blobs are those of stored files. */
class IncrementalBackupTest {
    private static final int LARGE = 1_200_000;

    @TempDir
    Path scratch;

    private final Map<Long, byte[]> named = new TreeMap<>();
    private Home home;
    private Path backups;

    @BeforeEach
    void makeAHome() throws Exception {
        home = newHome("home");
        backups = Files.createDirectory(scratch.resolve("backups"));
    }

    @Test
    void aChainHoldsEachBlobOnceAndRestoresOnlyThoseOfItsNewestRows() throws Exception {
        List<Long> first = store(LARGE, 0, 500, 300_000);
        Files.writeString(Files.createDirectories(home.index()).resolve("segment"), "words of the erased");
        backup(backups, "--encrypt", "--passphrase-file", passphrase());
        store(LARGE + 1, 600);
        backup(backups, "--passphrase-file", passphrase());
        erase(List.of(first.get(0), first.get(2)));
        store(700);
        backup(backups, "--passphrase-file", passphrase());

        List<Path> files = files();
        assertThat(files)
                .extracting(file -> file.toString().replaceFirst(".*Z-", ""))
                .containsExactly("full.enc", "incremental.enc", "incremental.enc");
        assertThat(Files.size(files.get(0))).isGreaterThan(LARGE);
        assertThat(Files.size(files.get(1))).isBetween((long) LARGE, 2L * LARGE);
        assertThat(Files.size(files.get(2))).isLessThan(LARGE);

        Home restored = restore(backups, "--passphrase-file", passphrase());
        assertHoldsTheNamedBlobs(restored);
        assertThat(restored.index()).doesNotExist();
    }

    @Test
    void aMissingForeignOrDamagedLinkIsNamedAndNothingIsRestored() throws Exception {
        store(LARGE, 500);
        Path full = backups.resolve("full");
        Path next = backups.resolve("next");
        backup(full);
        backup(backups.resolve("other"));
        store(600);
        backup(next, "--since", full);
        byte[] whole = Files.readAllBytes(full);

        Files.delete(full);
        assertRefused(next, "which is missing. Put it at " + full);
        Files.copy(backups.resolve("other"), full);
        assertRefused(next, full + " is another backup");
        Files.write(full, Arrays.copyOf(whole, whole.length - 1));
        assertRefused(next, full + " is damaged");
        byte[] changed = whole.clone();
        changed[whole.length - 100_000] ^= 1;
        Files.write(full, changed);
        assertRefused(next, full + " is damaged");

        Files.write(full, whole);
        Path moved = Files.move(backups, scratch.resolve("moved"));
        run(new RestoreCommand(), scratch.resolve("unused"), moved.resolve("next"), "--check");
        assertThat(scratch.resolve("unused")).doesNotExist();
        assertHoldsTheNamedBlobs(restore(moved.resolve("next")));

        home = newHome("another");
        assertThatThrownBy(() -> backup(scratch.resolve("mixed"), "--since", moved.resolve("next")))
                .hasMessageContaining("a backup of another home");
        assertThat(scratch.resolve("mixed")).doesNotExist();
    }

    @Test
    void aBrokenChainIsFollowedByAFullBackupAndOnlyWholeOldChainsAreDeleted() throws Exception {
        Path own = Files.writeString(backups.resolve("notes.txt"), "the operator's");
        List<Path> old = new ArrayList<>();
        Instant now = Instant.now();
        for (int daysAgo : List.of(40, 39, 35, 34, 20)) {
            old.add(Files.createFile(new BackupDirectory(backups)
                    .next(now.minus(Duration.ofDays(daysAgo)), daysAgo % 5 == 0 && daysAgo > 20, false)));
        }

        backup(backups, "--keep-days", 30);
        backup(backups, "--keep-days", 30);
        assertThat(files())
                .hasSize(6)
                .startsWith(old.get(2), old.get(3), old.get(4))
                .endsWith(own);
        assertThat(files().get(3).toString()).endsWith("-full.tar.zst");
        assertThat(files().get(4).toString()).endsWith("-incremental.tar.zst");

        backup(backups, "--full-every", 0, "--keep-days", 0);
        assertThat(files()).hasSize(2).endsWith(own);
        assertThat(restore(backups).configuration()).exists();
    }

    @Test
    void aLostBlobFailsTheBackupUnlessThatIsAllowedAndIsLookedForAgain() throws Exception {
        store(LARGE, 500);
        Path away = Files.move(home.blobs().resolve("large"), scratch.resolve("unmounted"));

        assertThatThrownBy(() -> backup(backups)).hasMessageContaining("--allow-lost-blobs");
        assertThat(backups).isEmptyDirectory();
        backup(backups, "--allow-lost-blobs");
        assertThat(new BackupChain(files().getFirst(), null).manifest().lostBlobs())
                .isOne();

        Files.move(away, home.blobs().resolve("large"));
        backup(backups);
        assertThat(files().getLast().toString()).endsWith("-incremental.tar.zst");
        assertHoldsTheNamedBlobs(restore(backups));
    }

    private Home newHome(String name) throws IOException, SQLException {
        var made = new Home(scratch.resolve(name));
        new HomeInitializer(made).setUpIfNew();
        try (HomeDatabaseAccess access = HomeDatabaseAccess.open(made)) {
            assertThat(new ServerKey(access.database(SettingsFile.readWithoutSecrets(made))).databaseIdentity())
                    .isNotEmpty();
        }
        return made;
    }

    private List<Long> store(int... sizes) throws IOException, SQLException {
        List<Long> ids = new ArrayList<>();
        try (var database = new DirectDatabase(home);
                BlobStore store = BlobStore.ofHome(home, database);
                BlobBatch batch = store.begin()) {
            for (int size : sizes) {
                byte[] noise = new byte[size];
                new Random(size).nextBytes(noise);
                long id = batch.store(out -> out.write(noise));
                database.run(transaction -> transaction.update(
                        "insert into stored_file (id, created_at, blob_id) values (?, 0, ?)", "file " + size, id));
                named.put(id, noise);
                ids.add(id);
            }
        }
        return ids;
    }

    private void erase(List<Long> ids) throws SQLException {
        try (var database = new DirectDatabase(home)) {
            database.run(transaction -> transaction.update("delete from stored_file where blob_id = any(?)", ids));
        }
        ids.forEach(named::remove);
    }

    private void assertHoldsTheNamedBlobs(Home restored) throws IOException, SQLException {
        try (var database = new DirectDatabase(restored);
                BlobStore store = BlobStore.ofHome(restored, database)) {
            assertThat(store.ids()).containsExactly(Longs.toArray(named.keySet()));
            for (var blob : named.entrySet()) {
                assertThat(store.source(blob.getKey()).read()).isEqualTo(blob.getValue());
            }
        }
    }

    private void assertRefused(Path archive, String cause) {
        assertThatThrownBy(() -> restore(archive)).hasMessageContainingAll(cause, "Nothing was restored");
        assertThatThrownBy(() -> restore(archive, "--check")).hasMessageContaining(cause);
        assertThat(scratch.resolve("restored")).doesNotExist();
    }

    private Path passphrase() throws IOException {
        return Files.writeString(scratch.resolve("passphrase"), "a long passphrase");
    }

    private List<Path> files() throws IOException {
        return MoreFiles.listFiles(backups).stream().sorted().toList();
    }

    private void backup(Object... arguments) throws Exception {
        run(new BackupCommand(), home.directory(), arguments);
    }

    private Home restore(Object... arguments) throws Exception {
        run(new RestoreCommand(), scratch.resolve("restored"), arguments);
        return new Home(scratch.resolve("restored"));
    }

    private static void run(Callable<Integer> command, Path on, Object... arguments) throws Exception {
        new CommandLine(command)
                .parseArgs(Lists.asList("--home", on, arguments).stream()
                        .map(Object::toString)
                        .toArray(String[]::new));
        assertThat(command.call()).isZero();
    }
}
