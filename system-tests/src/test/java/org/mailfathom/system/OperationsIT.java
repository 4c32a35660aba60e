package org.mailfathom.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.platform.core.Json;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Ports;
import org.mailfathom.testing.Residue;
import org.mailfathom.testing.ScriptedImap;
import org.mailfathom.testing.ScriptedSmtp;
import org.mailfathom.testing.StandInSignIn;

/** Imports, jobs, backup, sign-in, erasure and restore on one home, through {@code bin/mfctl}. The steps share their servers, and so have an order. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OperationsIT {
    private static final int MAILS = 3_000;
    private static final String WORD = "quokkazebrafinch";
    private static final String IMPORTED = "{id: imported, local: true}";
    private static final ScriptedImap IMAP = new ScriptedImap();
    private static final ScriptedImap CLOUD = new ScriptedImap();
    private static final ScriptedSmtp SMTP = new ScriptedSmtp();
    private static final StandInSignIn PROVIDER = new StandInSignIn();

    @TempDir
    static Path scratch;

    private static TestInstallation installation;
    private static TestProcess server;
    private static TeamDataScenario team;
    private static List<String> answers;
    private static String scheduled;
    private static String waiting;

    @BeforeAll
    static void importAndStart() throws IOException {
        IntStream.range(0, MAILS)
                .forEach(number -> IMAP.deliver(Mail.about("note " + number).saying("note ".repeat(number % 11))));
        // Too deep for a socket's own path.
        installation = TestInstallation.create(
                Files.createDirectory(scratch.resolve("a long name ".repeat(9))),
                IMAP,
                Map.of("work", SMTP),
                "http://localhost");
        edit("accounts: [", "accounts: [" + IMPORTED + ", ");
        Files.writeString(installation.directory().resolve("client-secret"), StandInSignIn.SECRET);
        assertThat(run("import", mbox(WORD), "--json").json().path("added").asInt())
                .isOne();
        team = new TeamDataScenario(installation);
        team.configureAndImport(scratch);
        server = installation.serve();
        installation.as("assistant").awaitComplete(MAILS + 1);
        answers = answersOf(installation);
    }

    @AfterAll
    static void stopAll() throws IOException {
        server.close();
        IMAP.close();
        CLOUD.close();
        SMTP.close();
        PROVIDER.close();
    }

    @Test
    @Order(1)
    void jobsResumeAfterAKillAndChangeNoAnswer() throws IOException {
        assertThat(run("mailbox", "rewind", "--account", "work"))
                .matches(asked -> asked.exitCode() == 1 && asked.err().contains("3,000 mails"));
        // While this is held, the mail server answers nothing.
        synchronized (IMAP) {
            for (String route : List.of("mailbox/rewind", "mailbox/rederivation", "index/rebuild")) {
                assertThat(operator()
                                .send("POST", "/api/admin/" + route, "{\"account\": \"work\"}")
                                .json()
                                .path("started")
                                .asBoolean())
                        .isTrue();
            }
            await().atMost(TestProcess.TIMEOUT)
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> jobs().at("/jobs/0/doneEmailCount").asInt() > 0
                            && jobs().at("/jobs/1/doneEmailCount").asInt() > 0);
            server.kill();
        }
        server.close();

        server = installation.serve();
        for (JsonNode job : jobs().path("jobs").valueStream().limit(3).toList()) {
            assertThat(run("jobs", "watch", "--job", job.path("job").asText()).out())
                    .contains("is completed, with 3,000 of 3,000 items done");
        }
        installation.as("assistant").awaitComplete(MAILS + 1);
        assertThat(answersOf(installation)).isEqualTo(answers);
        assertThat(IMAP.downloads).hasSize(2 * MAILS);
    }

    @Test
    @Order(2)
    void aBackupIsMadeUnderLoad() throws Exception {
        team.write();
        scheduled = installation.send(
                "trusted",
                TestInstallation.mail(
                        "work", "later", ", \"sendAt\": \"" + Instant.now().plusSeconds(3_600) + "\""));
        waiting = installation.send("assistant", TestInstallation.mail("work", "unapproved", ""));
        try (TestProcess backup = installation.mfctl("backup", scratch.resolve("backup"), "--encrypt")) {
            try (OutputStream in = backup.process.getOutputStream()) {
                in.write("a long passphrase\n".getBytes(UTF_8));
            }
            await().atMost(TestProcess.TIMEOUT)
                    .pollInterval(Duration.ofMillis(20))
                    .until(() -> {
                        IMAP.deliver(Mail.about("load"));
                        installation.as("assistant").result("count_emails", "{}");
                        return !backup.process.isAlive();
                    });
            assertThat(backup.process.exitValue()).as(backup.err()).isZero();
        }
        assertThat(Files.getPosixFilePermissions(scratch.resolve("backup")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(installation.directory().resolve("run/snapshot")).doesNotExist();
    }

    @Test
    @Order(3)
    void anAccountIsAddedAndSignedInWithNoRestart() throws Exception {
        CLOUD.deliver(Mail.about("clouded"));
        String oauth = "provider: microsoft, deviceEndpoint: '" + PROVIDER.url() + "/device'";
        edit("accounts: [", "accounts: [" + PROVIDER.account("cloud", CLOUD, oauth, "") + ", ");
        await().untilAsserted(() -> assertThat(
                        operator().get("/api/admin/mailbox/synchronization").body())
                .contains("mailbox authorize --account cloud"));

        try (TestProcess authorize = installation.mfctl(
                "mailbox",
                "authorize",
                "--account",
                "cloud",
                "--redirect-uri",
                "http://127.0.0.1:" + Ports.free() + "/")) {
            await().atMost(TestProcess.TIMEOUT).until(() -> authorize.err().contains("/authorize?"));
            URI.create(authorize.err().replaceFirst("(?s).*(http\\S+/authorize\\?\\S+).*", "$1"))
                    .toURL()
                    .openStream()
                    .close();
            assertThat(authorize.finish(""))
                    .matches(done -> done.exitCode() == 0 && !done.toString().contains("refreshtoken"));
        }
        await().untilAsserted(() -> assertThat(count("clouded")).isOne());
        PROVIDER.publicClient = true;
        edit("clientSecret: 'file:client-secret',", "");
        await().until(() -> operator()
                .get("/api/admin/mailbox/authorization?account=cloud")
                .body()
                .contains("\"hasClientSecret\":false"));
        assertThat(run("mailbox", "authorize", "--account", "cloud", "--mode", "device")
                        .err())
                .contains("enter the code ABCD");
        assertThat(run("mailbox", "authorize", "--account", "cloud", "--client-id", "another")
                        .exitCode())
                .isOne();
        assertThat(operator()
                        .get("/api/admin/audit?operation=POST%20/api/admin/mailbox/refresh-token")
                        .json()
                        .path("entries"))
                .hasSize(2);
    }

    @Test
    @Order(4)
    void aRunningServerImportsExportsAndErases() throws IOException {
        assertThat(run("import", mbox(WORD), mbox("another")).out()).contains("1 new, 1 there already");
        assertThat(run("export", scratch.resolve("out.mbox"), "--account", "imported")
                        .out())
                .contains("2 mails");
        assertThat(scratch.resolve("out.mbox")).content().contains("Subject: " + WORD + "\n");

        edit(IMPORTED + ", ", "");
        await().untilAsserted(() -> assertThat(count(WORD)).isZero());
        assertThat(Residue.of(WORD, installation.directory())).contains("blobs");
        assertThat(run("import", mbox(WORD)).err()).contains("has been removed");
        assertThat(run("account", "erase", "--account", "imported", "--yes").out())
                .contains("Erased 2 mails. No file");

        assertThat(Residue.of(WORD, installation.directory())).isEmpty();
        assertThat(count("note")).isEqualTo(MAILS);
    }

    @Test
    @Order(5)
    void anErasedMembersNotesAndPostsAreInNoFile() throws IOException {
        team.eraseBo();
    }

    @Test
    @Order(6)
    void metricsAndTheLogReportTheStateAndAStopDuringAJobIsClean() throws IOException {
        edit("review: none", "review: never");
        await().untilAsserted(() -> assertThat(
                        operator().get("/metrics", "Accept: text/plain").body())
                .containsPattern("mailfathom_configuration_refused\\S* 1")
                .containsPattern("mailfathom_mail_outbox_depth\\S*stage=\"scheduled\"\\S* 1")
                .containsPattern("mailfathom_mcp_tool_call_duration_seconds_count\\S*tool=\"count_emails\"")
                .containsPattern("mailfathom_jobs_dead_letters\\S* 0")
                .contains("mailfathom_mail_sync_lag_seconds", "mailfathom_index_backlog"));
        assertThat(installation.stateOf("trusted", scheduled)).isEqualTo("scheduled");

        operator().send("POST", "/api/admin/index/rebuild", "{\"account\": \"work\"}");
        await().pollInterval(Duration.ofMillis(10))
                .until(() -> jobs().at("/jobs/0/doneEmailCount").asInt() > 0);
        server.stop();

        assertThat(server.err())
                .doesNotContain(
                        "@example", "note 1", WORD, "accesstoken", "refreshtoken", StandInSignIn.SECRET, "Exception");
        assertThat(server.err().lines().filter(line -> !line.matches("\\d{4}-\\S+ \\S+ (INFO|WARNING|SEVERE) .*")))
                .containsExactly("Starting the server…", "Stopping the server…", "MailFathom has stopped");
        assertThat(server.err().lines().filter(line -> line.contains("SEVERE")))
                .singleElement()
                .asString()
                .contains("\"never\"", "stays in effect");
    }

    @Test
    @Order(7)
    void theBackupRestoresWithTheSameAnswersAndSendsNothing() throws IOException {
        IMAP.setDown(true);
        var restored = new TestInstallation(scratch.resolve("restored"), installation.port());
        try (TestProcess restore = restored.mfctl("restore", scratch.resolve("backup"))) {
            assertThat(restore.finish("a long passphrase\n").out()).contains("1 outgoing mails were pending");
        }
        server.close();
        server = restored.serve();

        assertThat(answersOf(restored)).isEqualTo(answers);
        assertThat(count(WORD)).isOne();
        team.assertRestored();
        assertThat(restored.stateOf("trusted", scheduled)).isEqualTo("unknown");
        assertThat(restored.stateOf("assistant", waiting)).isEqualTo("stale");
        assertThat(server.err()).doesNotContain("being rebuilt", "SEVERE");
        assertThat(SMTP.commands).isEmpty();
    }

    private static List<String> answersOf(TestInstallation of) throws IOException {
        List<String> found = new ArrayList<>();
        for (String tool : List.of("search_emails", "list_emails")) {
            JsonNode answer = of.as("assistant").result(tool, "{\"queryText\": \"note\"}");
            found.add(
                    answer.path(tool.startsWith("list") ? "emails" : "matches").toString());
        }
        assertThat(found).allMatch(json -> json.contains("storedEmailId"));
        found.add(String.valueOf(count("note")));
        return found;
    }

    private static int count(String query) throws IOException {
        return installation
                .as("assistant")
                .result("count_emails", Json.of(Map.of("queryText", query)))
                .path("total")
                .asInt();
    }

    private static Path mbox(String subject) throws IOException {
        return Files.writeString(
                scratch.resolve(subject.length() + ".mbox"),
                "From - Sat Mar  4 09:30:00 2017\nSubject: " + subject + "\n\nHello\n");
    }

    private static void edit(String from, String to) throws IOException {
        Path file = installation.directory().resolve("mailfathom.yaml");
        Files.writeString(file, Files.readString(file).replace(from, to));
    }

    private static JsonNode jobs() throws IOException {
        return operator().get("/api/admin/jobs").json();
    }

    private static RawHttpClient operator() {
        return installation.as("operator");
    }

    private static TestProcess.Result run(Object... arguments) throws IOException {
        try (TestProcess process = installation.mfctl(arguments)) {
            return process.finish("");
        }
    }
}
