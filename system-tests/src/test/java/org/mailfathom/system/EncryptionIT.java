package org.mailfathom.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.config.YamlPath;
import org.mailfathom.platform.config.YamlText;
import org.mailfathom.platform.database.DirectDatabase;
import org.mailfathom.platform.database.HomeDataSource;
import org.mailfathom.testing.PostgresServer;
import org.mailfathom.testing.Residue;
import org.mailfathom.testing.S3Server;

/** A home is encrypted in spite of a kill, served, restored onto PostgreSQL and a bucket, converted there, and brought back. */
@Tag("slow")
class EncryptionIT {
    /** In a small mail, and in a large one. */
    private static final List<String> WORDS = List.of("minutes.rtf", "noise.bin");

    @TempDir
    Path scratch;

    @Test
    void theDataStaysEncryptedAndWholeInEveryStore() throws Exception {
        S3Server s3 = S3Server.shared();
        Path key = scratch.resolve("key");
        try (var scenario = new SmokeScenario()) {
            TestInstallation first = scenario.homeIn(scratch.resolve("first"));
            try (TestProcess server = first.serve()) {
                scenario.read(first);
                assertThat(first.run("encryption", "disable").err()).contains("Stop it");
                List<ProcessHandle> children = server.process.descendants().toList();
                server.process.destroyForcibly();
                children.forEach(child -> child.onExit().join());
            }
            first.succeed("encryption", "create-key", key);
            try (TestProcess enable = first.mfctl("encryption", "enable", "--key", key)) {
                await().pollInterval(Duration.ofMillis(2))
                        .atMost(TestProcess.TIMEOUT)
                        .until(() -> Files.exists(new Home(first.directory()).dataKey()));
                enable.process.destroyForcibly().waitFor();
            }
            first.succeed("encryption", "enable");

            Path away = Files.move(key, scratch.resolve("away"));
            assertThat(first.run("serve").err()).contains("there is no file " + key);
            first.succeed("encryption", "create-key", key);
            assertThat(first.run("serve").err()).contains("is not the one that the data is encrypted with");
            Files.move(away, key, StandardCopyOption.REPLACE_EXISTING);

            int downloads = scenario.imap.downloads.size();
            try (TestProcess server = first.serve()) {
                scenario.read(first);
                assertThat(scenario.imap.downloads).hasSize(downloads);
                scenario.sendAfterAReview(first, "under a key");
                first.succeed("backup", scratch.resolve("of-h2"));
                assertThat(server.err()).doesNotContain("SEVERE");
            }
            assertThat(wordsIn(first.directory())).isEmpty();

            var second = new TestInstallation(scratch.resolve("second"), first.port());
            second.succeed(
                    "restore",
                    scratch.resolve("of-h2"),
                    "--database-url",
                    PostgresServer.shared().newDatabase(),
                    "--database-username",
                    "mf",
                    "--database-password",
                    "file:" + Files.writeString(scratch.resolve("password"), PostgresServer.PASSWORD));
            String bucket = s3.newBucket();
            Path configuration = new Home(second.directory()).configuration();
            YamlText yaml = YamlText.of(configuration, Files.readString(configuration));
            Files.writeString(
                    configuration,
                    yaml.remove(YamlPath.of("storage")).text() + "storage: {encryptionKey: 'file:" + key + "', "
                            + s3.settingFor(second.directory(), bucket) + "}\n");
            second.succeed("s3", "upload");
            second.succeed("encryption", "disable");
            assertThat(wordsInTheBlobsOf(second)).isEqualTo(WORDS);
            second.succeed("encryption", "enable", "--key", key);
            assertThat(wordsInTheBlobsOf(second)).isEmpty();
            assertThat(s3.keysIn(bucket)).as("the marker and one blob").hasSize(2);
            second.succeed("backup", scratch.resolve("of-postgres"));

            var third = new TestInstallation(scratch.resolve("third"), first.port());
            third.succeed("restore", scratch.resolve("of-postgres"), "--h2", "--no-s3");
            assertThat(wordsIn(third.directory())).isEmpty();
            third.succeed("export", scratch.resolve("all.mbox"), "--account", "work");
            assertThat(scratch.resolve("all.mbox")).content().contains(WORDS).contains("Subject: under a key");
        }
    }

    /** As PostgreSQL and the bucket hold them. */
    private List<String> wordsInTheBlobsOf(TestInstallation installation) throws IOException, SQLException {
        var home = new Home(installation.directory());
        Path copies = Files.createTempDirectory(scratch, "blobs");
        try (var database = new DirectDatabase(new HomeDataSource(home, SettingsFile.databaseOf(home)));
                BlobStore stored = BlobStore.ofHome(home, database)) {
            for (long id : stored.ids()) {
                Files.write(copies.resolve("blob" + id), stored.source(id).read());
            }
        }
        return wordsIn(copies);
    }

    private static List<String> wordsIn(Path directory) throws IOException {
        List<String> found = new ArrayList<>();
        for (String word : WORDS) {
            if (!Residue.of(word, directory).isEmpty()) {
                found.add(word);
            }
        }
        return found;
    }
}
