package org.mailfathom.platform.cli.main;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdInputStream;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.SecretReference;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.database.DataKeyStore;
import org.mailfathom.platform.encryption.EncryptionKey;

class EncryptionCommandsTest {
    private static final String WORD = "quokkazebrafinch";

    @TempDir
    Path scratch;

    private Home home;
    private String key;
    private String otherKey;

    @BeforeEach
    void makeAnEncryptedHomeWithAMail() throws IOException {
        home = new Home(scratch.resolve("home"));
        key = scratch.resolve("key").toString();
        otherKey = scratch.resolve("other-key").toString();
        succeed(home, "encryption", "create-key", key);
        succeed(home, "encryption", "create-key", otherKey);
        assertThat(succeed(home, "encryption", "enable", "--key", key)).contains("is now encrypted");
        Files.writeString(
                home.configuration(),
                Files.readString(home.configuration())
                        .replace("accounts: []", "accounts: [{id: old, local: true}]\nsearch: {semantic: off}"));
        Path mail =
                Files.writeString(scratch.resolve("a.eml"), "From: bo@example.org\nSubject: Birds\n\n" + WORD + "\n");
        succeed(home, "import", "--account", "old", "--folder", WORD, mail.toString());
    }

    @Test
    void withoutTheRightKeyEachCommandRefusesAndChangesNothing() throws IOException {
        Map<Path, String> before = digests();
        assertThat(refuse(home, "encryption", "create-key", key)).contains("exists already");
        assertThat(refuse(home, "encryption", "create-key", home.secrets() + "/key"))
                .contains("is inside the home");
        assertThat(refuse(home, "encryption", "enable", "--key", otherKey)).contains("change-key");
        Files.copy(Path.of(otherKey), Path.of(key), StandardCopyOption.REPLACE_EXISTING);

        for (String command : List.of(
                "doctor",
                "backup " + scratch.resolve("backup"),
                "export --account old " + scratch.resolve("out.mbox"),
                "encryption disable")) {
            assertThat(refuse(home, command.split(" ", -1)))
                    .as(command)
                    .contains("is not the one that the data is encrypted with");
        }

        assertThat(digests()).isEqualTo(before);
    }

    @Test
    void aBackupIsEncryptedAndIsRestoredElsewhereWithTheKeyThatTheHomeHadThen() throws IOException {
        Path backup = scratch.resolve("backup.tar.zst");
        assertThat(succeed(home, "backup", backup.toString())).contains("A restore needs the key file:" + key);
        assertThat(unpacked(backup)).doesNotContain(WORD);
        Path moved = Files.move(Path.of(key), scratch.resolve("moved-key"));
        var restored = new Home(scratch.resolve("restored"));

        assertThat(refuse(restored, "restore", backup.toString())).contains("there is no file", "--encryption-key");
        assertThat(refuse(restored, "restore", backup.toString(), "--encryption-key", otherKey))
                .contains("is not the one");
        assertThat(restored.directory()).doesNotExist();
        succeed(restored, "restore", backup.toString(), "--encryption-key", moved.toString());

        assertThat(CommandResult.of(restored, "doctor").out()).contains("the data is encrypted, and file:" + moved);
        assertThat(exported(restored)).contains(WORD);
    }

    @Test
    void afterAChangeOnlyTheNewKeyOpensTheDataAndCanDecryptIt() throws IOException {
        assertThat(succeed(home, "encryption", "change-key", "--new-key", otherKey))
                .contains("Only the key file:" + otherKey);
        assertThat(new DataKeyStore(home, null)
                        .read()
                        .orElseThrow()
                        .unwrap(EncryptionKey.read(new SecretReference("file:" + key, home))))
                .isEmpty();
        assertThat(CommandResult.of(home, "doctor").out()).contains("the data is encrypted, and file:" + otherKey);

        assertThat(succeed(home, "encryption", "disable")).contains("is no longer encrypted");

        succeed(home, "backup", scratch.resolve("plain").toString());
        assertThat(unpacked(scratch.resolve("plain"))).contains(WORD);
        assertThat(SettingsFile.storageOf(home).encryptionKey()).isNull();
        assertThat(exported(home)).contains(WORD);
    }

    @Test
    void theDataKeyIsKeptWhileTheDiskOfTheBlobsIsAway() throws IOException {
        Path away = Files.move(home.blobs(), scratch.resolve("away"));
        assertThat(refuse(home, "encryption", "disable")).contains("1 blobs that are missing", "--allow-lost-blobs");

        Files.move(away, home.blobs());
        succeed(home, "encryption", "disable");

        assertThat(exported(home)).contains(WORD);
    }

    private static String unpacked(Path backup) throws IOException {
        try (var in = new ZstdInputStream(Files.newInputStream(backup))) {
            return new String(in.readAllBytes(), ISO_8859_1);
        }
    }

    private String exported(Home from) throws IOException {
        Path mbox = scratch.resolve("out.mbox");
        succeed(from, "export", "--account", "old", mbox.toString());
        return Files.readString(mbox);
    }

    private Map<Path, String> digests() throws IOException {
        Map<Path, String> digests = new TreeMap<>();
        for (Path file : MoreFiles.fileTraverser().breadthFirst(home.directory())) {
            if (Files.isRegularFile(file) && !file.startsWith(home.run())) {
                digests.put(
                        file,
                        MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString());
            }
        }
        return digests;
    }

    private static String succeed(Home home, String... arguments) {
        CommandResult result = CommandResult.of(home, arguments);
        assertThat(result.exitCode()).as(result.err()).isZero();
        return result.out();
    }

    private static String refuse(Home home, String... arguments) {
        CommandResult result = CommandResult.of(home, arguments);
        assertThat(result.exitCode()).as(result.out()).isOne();
        return result.out() + result.err();
    }
}
