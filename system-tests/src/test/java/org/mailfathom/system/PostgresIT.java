package org.mailfathom.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.testing.Ports;
import org.mailfathom.testing.PostgresServer;

/** A home moves from H2 to PostgreSQL and back. */
@Tag("slow")
class PostgresIT {
    @TempDir
    Path scratch;

    @Test
    void aBackupOfH2IsServedFromPostgresAndComesBackWhole() throws Exception {
        try (var smokeScenario = new SmokeScenario()) {
            TestInstallation first = smokeScenario.homeIn(scratch.resolve("first"));
            try (TestProcess server = first.serve()) {
                smokeScenario.read(first);
                smokeScenario.sendAfterAReview(first, "from H2");
                assertThat(server.err()).doesNotContain("SEVERE");
            }
            first.succeed("backup", scratch.resolve("of H2"));

            PostgresServer postgres = PostgresServer.shared();
            var second = new TestInstallation(scratch.resolve("second"), first.port());
            String url = postgres.newDatabase();
            String password = "file:" + Files.writeString(scratch.resolve("password"), PostgresServer.PASSWORD);
            Object[] restore = {
                "restore",
                scratch.resolve("of H2"),
                "--database-url",
                url,
                "--database-username",
                "mf",
                "--database-password",
                password
            };
            String inH2 = Files.readString(first.directory().resolve("mailfathom.yaml"));
            Files.writeString(
                    first.directory().resolve("mailfathom.yaml"),
                    inH2 + "database: {url: '" + url + "', username: mf, password: '" + password + "'}");
            assertThat(first.run("backup", scratch.resolve("of nothing")).err()).contains("database.url is empty");
            assertThat(scratch.resolve("of nothing")).doesNotExist();

            second.succeed(restore);
            assertThat(second.directory().resolve("database")).doesNotExist();
            assertThat(new TestInstallation(scratch.resolve("again"), 0)
                            .run(restore)
                            .err())
                    .contains("holds data, and is left as it is");

            int downloads = smokeScenario.imap.downloads.size();
            try (TestProcess server = second.serve()) {
                smokeScenario.read(second);
                assertThat(smokeScenario.imap.downloads).hasSize(downloads);
                smokeScenario.runABatchJob(second);
                assertThat(server.err()).doesNotContain("SEVERE", "being rebuilt");

                var rival = new TestInstallation(Files.createDirectory(scratch.resolve("rival")), Ports.free());
                Files.writeString(
                        rival.directory().resolve("mailfathom.yaml"),
                        "server: {port: " + rival.port() + "}\n"
                                + Files.readAllLines(second.directory().resolve("mailfathom.yaml"))
                                        .getLast());
                assertThat(rival.run("serve").err()).contains("Another server is using it");

                postgres.restart();
                await().atMost(Duration.ofMinutes(1))
                        .until(() ->
                                Stream.generate(() -> answers(second)).limit(40).allMatch(Boolean::booleanValue));
                smokeScenario.sendAfterAReview(second, "from PostgreSQL");
                try (Connection operator = PostgresServer.connect(url);
                        Statement statement = operator.createStatement()) {
                    statement.execute("create table operators_own (id serial); create view operators_view as select 1");
                    second.succeed("backup", scratch.resolve("of PostgreSQL"));

                    // Another takes the lock while the server is cut off.
                    statement.execute(
                            "select pg_terminate_backend(pid, 5000) from pg_locks where locktype = 'advisory';"
                                    + " select pg_advisory_lock(hashtext('mailfathom public'))");
                    await().atMost(Duration.ofMinutes(1))
                            .until(() -> server.err().contains("Another server has taken the database")
                                    && !smokeScenario.imap.isIdling());
                }
                assertThat(server.err()).doesNotContain(PostgresServer.PASSWORD);
            }

            var third = new TestInstallation(scratch.resolve("third"), first.port());
            third.succeed("restore", scratch.resolve("of PostgreSQL"), "--h2");
            assertThat(third.succeed("export", scratch.resolve("all.mbox"), "--account", "work"))
                    .contains("32 mails");
            assertThat(scratch.resolve("all.mbox"))
                    .content()
                    .contains(
                            "Subject: from H2",
                            "Subject: from PostgreSQL",
                            Base64.getEncoder().encodeToString(Arrays.copyOf(smokeScenario.noise, 57)));
        }
    }

    private static boolean answers(TestInstallation installation) {
        try {
            return installation
                    .as("assistant")
                    .call("count_emails", "{}")
                    .body()
                    .contains("\"total\"");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
