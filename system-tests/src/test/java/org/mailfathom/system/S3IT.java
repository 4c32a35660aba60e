package org.mailfathom.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.testing.PostgresServer;
import org.mailfathom.testing.S3Server;

/** A home moves into a bucket, is restored from a chain onto PostgreSQL and the same bucket, and comes back into a home alone. */
@Tag("slow")
class S3IT {
    @TempDir
    Path scratch;

    @Test
    void largeMailFollowsItsHomeThroughEveryBackend() throws Exception {
        S3Server s3 = S3Server.shared();
        String bucket = s3.newBucket();
        Path backups = Files.createDirectory(scratch.resolve("backups"));
        try (var scenario = new SmokeScenario()) {
            TestInstallation first = scenario.homeIn(scratch.resolve("first"));
            try (TestProcess server = first.serve()) {
                scenario.read(first);
                first.succeed("backup", backups);
                assertThat(server.err()).doesNotContain("SEVERE");
            }

            first.edit("accounts:", "storage: {" + s3.settingFor(first.directory(), "absent") + "}\naccounts:");
            assertThat(first.run("doctor").out()).contains("has no bucket absent");
            assertThat(first.run("serve").err()).contains("has no bucket absent");
            first.edit("absent", bucket);
            assertThat(first.succeed("s3", "upload")).contains("Moved 1 blobs");
            List<String> firstKeys = s3.keysIn(bucket);
            assertThat(firstKeys).hasSize(2);

            var moved = new TestInstallation(Files.move(first.directory(), scratch.resolve("moved")), first.port());
            assertThat(moved.run("serve").err()).contains("mfctl s3 claim");
            moved.succeed("s3", "claim");
            try (TestProcess server = moved.serve()) {
                scenario.read(moved);
                scenario.sendAfterAReview(moved, "beside a bucket");
                assertThat(moved.succeed("backup", backups)).contains("It builds on");
                assertThat(server.err()).doesNotContain("SEVERE");
            }

            var second = new TestInstallation(scratch.resolve("second"), first.port());
            second.succeed(
                    "restore",
                    backups,
                    "--database-url",
                    PostgresServer.shared().newDatabase(),
                    "--database-username",
                    "mf",
                    "--database-password",
                    "file:" + Files.writeString(scratch.resolve("password"), PostgresServer.PASSWORD));
            assertThat(s3.keysIn(bucket)).hasSize(4).containsAll(firstKeys);
            moved.succeed("s3", "download");
            assertThat(s3.keysIn(bucket)).hasSize(2).doesNotContainAnyElementsOf(firstKeys);
            int downloads = scenario.imap.downloads.size();
            try (TestProcess server = second.serve()) {
                scenario.read(second);
                assertThat(scenario.imap.downloads).hasSize(downloads);
                second.succeed("backup", backups, "--full-every", 0, "--keep-days", 0);
                assertThat(server.err()).doesNotContain("SEVERE", S3Server.SECRET_KEY);
            }

            var third = new TestInstallation(scratch.resolve("third"), first.port());
            third.succeed("restore", backups, "--h2", "--no-s3");
            assertThat(s3.keysIn(bucket)).hasSize(2);
            assertThat(third.succeed("export", scratch.resolve("all.mbox"), "--account", "work"))
                    .contains("31 mails");
            assertThat(scratch.resolve("all.mbox"))
                    .content()
                    .contains(
                            "Subject: beside a bucket",
                            Base64.getEncoder().encodeToString(Arrays.copyOf(scenario.noise, 57)));
        }
    }
}
