package org.mailfathom.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.platform.cli.server.ServerProcess;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.core.ProductInfo;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Ports;
import org.mailfathom.testing.ScriptedImap;

/** Setting up, starting, killing and checking a home through {@code bin/mfctl} alone. */
class ServeIT {
    private static final String READY = "MailFathom ready at ";

    private final ScriptedImap imap = new ScriptedImap();
    private final int port = Ports.free();
    private Path home;

    @BeforeEach
    void chooseHome(@TempDir Path scratch) {
        home = scratch.resolve("my home");
    }

    @AfterEach
    void stopMailServer() throws IOException {
        imap.close();
    }

    private TestProcess start(Object... arguments) throws IOException {
        return TestProcess.mfctl(
                Map.of(
                        "MAILFATHOM_HOME",
                        home.toString(),
                        "MAILFATHOM_SERVER_PORT",
                        String.valueOf(port),
                        "MAILFATHOM_AUDIT_LOGFILE",
                        home.resolve("audit.jsonl").toString(),
                        "MAILFATHOM_MCP_RATELIMIT_PERMINUTE",
                        "100000"),
                arguments);
    }

    private TestProcess.Result run(String input, Object... arguments) throws IOException {
        try (TestProcess process = start(arguments)) {
            return process.finish(input);
        }
    }

    private TestProcess.Result addAccount(String password) throws IOException {
        return run("ann@example.org\n127.0.0.1\nnone\n" + imap.port() + "\n" + password + "\n", "account", "add");
    }

    @Test
    void everyMailIsThereOnceAfterAKillInMidSyncAndAgainAfterTheIndexIsLost() throws IOException {
        IntStream.range(0, 3_000)
                .forEach(number -> imap.deliver(Mail.about("mail " + number), number % 3 == 0 ? "Archive" : "INBOX"));
        // The oldest mails stay out of reach, so the kill cannot come after the end.
        imap.withheld.put(1L, 1_000);
        assertThat(addAccount(ScriptedImap.PASSWORD).exitCode()).isZero();
        assertThat(Files.getPosixFilePermissions(home)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        var http = new RawHttpClient(
                port, Files.readString(home.resolve("secrets/assistant")).strip());

        try (TestProcess server = start("serve")) {
            await().atMost(TestProcess.TIMEOUT)
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> imap.downloads.size() > 1_200);
            server.kill();
        }
        imap.withheld.clear();

        List<String> ids;
        try (TestProcess server = start("serve").awaitOutput(READY + "http://127.0.0.1:" + port)) {
            http.awaitComplete(3_000);
            ids = allIds(http);
            assertThat(ids).hasSize(3_000).doesNotHaveDuplicates();
            assertThat(run("", "serve"))
                    .matches(second -> second.exitCode() == 1 && second.err().contains("already running"));
            assertThat(run("", "doctor"))
                    .matches(doctor -> doctor.exitCode() == 0 && doctor.out().contains("server: ready"));
            assertThat(server.err()).doesNotContain(http.key(), ScriptedImap.PASSWORD, "SEVERE");

            assertThat(server.process.descendants()).isEmpty();
            assertThat(FileUtils.sizeOfDirectory(home.resolve("run").toFile())).isLessThan(200_000);

            server.stop();
            assertThat(server.process.exitValue()).isEqualTo(143);
            assertThat(server.out()).hasLineCount(1);
            assertThat(server.err()).endsWith(ProductInfo.STOPPED_LINE + "\n");
        }

        imap.setDown(true);
        DirectoryDeleter.delete(home.resolve("index"));
        try (TestProcess bridge = start("stdio")) {
            await().atMost(TestProcess.TIMEOUT)
                    .until(() -> ServerProcess.isReady(URI.create("http://127.0.0.1:" + port)));
            http.awaitComplete(3_000);
            assertThat(allIds(http)).isEqualTo(ids);

            TestProcess.Result ended = bridge.finish(
                    "{\"jsonrpc\":\"2.0\",\"id\":7,\"method\":\"tools/call\",\"params\":{\"name\":\"list_accounts\"}}\n");
            assertThat(ended.json()
                            .at("/result/structuredContent/accounts/0/problem")
                            .asText())
                    .startsWith("unreachable");
            assertThat(ended.out()).hasLineCount(1);
            assertThat(Files.readAllLines(home.resolve("audit.jsonl")).getLast())
                    .as("the call just before the stop")
                    .contains("list_accounts");
            assertThat(ended.err()).contains("The index is being rebuilt").doesNotContain("SEVERE");
            assertThat(Ports.isOpen(port)).isFalse();
        }
    }

    /** {@code DeploymentIT} checks these on the whole of Payara Micro, and the installation has only a part of it. */
    @Test
    void payaraServesMetricsTheOpenApiDocumentAndFiles() throws IOException {
        try (TestProcess server = start("serve").awaitOutput(READY)) {
            var operator = new RawHttpClient(
                    port, Files.readString(home.resolve("secrets/operator")).strip());

            assertThat(operator.get("/metrics", "Accept: text/plain").body())
                    .contains("memory_usedHeap", "disk_free_bytes");
            assertThat(operator.get("/openapi?format=yaml", "Accept: application/yaml")
                            .body())
                    .contains("/api/admin/jobs:");
            assertThat(operator.get("/openapi?format=json").json().findValuesAsText("x-permission"))
                    .contains("mailfathom.admin.read");
            assertThat(operator.get("/console.css").headers().get("Content-Type"))
                    .startsWith("text/css");
            assertThat(operator.get("/notes.js").headers().get("Content-Type")).contains("javascript");
            assertThat(server.err()).doesNotContain("WARNING", "SEVERE");
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theServerMapsTheClassCacheThatOptimizeHasMade() throws IOException {
        assertThat(run("", "optimize").exitCode()).isZero();
        assertThat(run("", "optimize").out()).contains("already optimized");

        try (TestProcess server = start("serve").awaitOutput(READY)) {
            assertThat(Path.of("/proc/" + server.process.pid() + "/maps"))
                    .content()
                    .contains("classes-of-the-server-");
            assertThat(server.err()).doesNotContain("optimize", "WARNING", "[error]");
        }
    }

    @Test
    void aServerThatABridgeHasStartedEndsWhenTheBridgeIsKilled() throws IOException {
        try (TestProcess bridge = start("stdio")) {
            await().atMost(TestProcess.TIMEOUT).until(() -> Ports.isOpen(port));

            bridge.process.destroyForcibly();

            await().atMost(TestProcess.TIMEOUT).until(() -> !Ports.isOpen(port));
        }
    }

    @Test
    void aBridgeSaysWhyItsServerCannotStart() throws IOException {
        Files.createDirectories(home);
        Files.writeString(
                home.resolve("mailfathom.yaml"),
                "storage: {tokenKey: 'file:missing'}\nmcp: {authentication: [{name: a, apiKey: 'file:key'}]}");
        Files.writeString(home.resolve("key"), "a-key-that-is-long-enough");

        TestProcess.Result result = run("", "stdio");

        assertThat(result.exitCode()).isOne();
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).hasLineCount(1).contains("mfctl: ", "tokenKey");
    }

    private static List<String> allIds(RawHttpClient http) throws IOException {
        List<String> ids = new ArrayList<>();
        String cursor = "";
        do {
            JsonNode page = http.result("list_emails", "{\"pageSize\": 100, \"cursor\": \"" + cursor + "\"}");
            ids.addAll(page.findValuesAsText("storedEmailId"));
            cursor = page.path("nextCursor").asText();
        } while (!cursor.isEmpty());
        return ids;
    }

    @Test
    void aWrongConfigurationOrABusyPortIsRefusedBeforeAnyBoot() throws IOException {
        Files.createDirectories(home);
        Files.writeString(home.resolve("mailfathom.yaml"), "server:\n  timeZon: UTC\n");
        assertThat(run("", "serve"))
                .isEqualTo(
                        new TestProcess.Result(
                                1,
                                "",
                                "mfctl: " + home
                                        + "/mailfathom.yaml, line 2: server.timeZon is not a known key. Did you mean timeZone?\n"));

        Files.writeString(home.resolve("mailfathom.yaml"), "");
        try (var taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            assertThat(run("", "serve"))
                    .matches(result -> result.exitCode() == 1 && result.err().contains("Port " + taken.getLocalPort()));
        }
        assertThat(home.resolve("database")).doesNotExist();
    }

    @Test
    void aDeploymentThatFailsLeavesNoServerRunning() throws IOException {
        Files.writeString(
                Files.createDirectories(home.resolve("database")).resolve("mail.mv.db"),
                "not a database\n".repeat(2_000));

        TestProcess.Result result = run("", "serve");

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out()).doesNotContain(READY);
        assertThat(result.err()).contains("did not start");
        assertThat(Ports.isOpen(port)).isFalse();
    }

    @Test
    void aFailedLoginAddsNothing() throws IOException {
        TestProcess.Result result = addAccount("wrong password");

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err())
                .contains("rejected the login", "Nothing was changed")
                .doesNotContain("wrong password");
        assertThat(Files.readString(home.resolve("mailfathom.yaml"))).contains("accounts: []");
        assertThat(home.resolve("secrets/example")).doesNotExist();
    }

    @Test
    void appPasswordsAreExplainedBeforeAnyPasswordIsAskedFor() throws IOException {
        // With no password to read, the command ends before it connects anywhere.
        assertThat(run("", "account", "add", "--address", "ann@gmail.com").err())
                .contains("app password", "myaccount.google.com/apppasswords", "Nothing was changed");
        assertThat(run("", "account", "add", "--address", "ann@hotmail.com").err())
                .contains("OAuth");
    }

    @Test
    void doctorNamesEachFaultAndItsRemedy() throws IOException {
        imap.create("Payroll");
        assertThat(addAccount(ScriptedImap.PASSWORD).exitCode()).isZero();
        Path file = home.resolve("mailfathom.yaml");
        Files.writeString(
                file, Files.readString(file).replace("    imap:", "    folders: {hidden: [Payrol]}\n    imap:"));
        assertThat(run("", "doctor"))
                .matches(doctor -> doctor.exitCode() == 1 && doctor.out().contains("Did you mean Payroll?"));

        Files.writeString(home.resolve("secrets/example"), "outdated");
        assertThat(run("", "doctor").out())
                .contains("rejected the login", "put the right password in file:secrets/example")
                .doesNotContain("outdated");
    }
}
