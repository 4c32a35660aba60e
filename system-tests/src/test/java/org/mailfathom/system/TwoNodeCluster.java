package org.mailfathom.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.mailfathom.testing.OpenSearchServer;
import org.mailfathom.testing.Ports;
import org.mailfathom.testing.PostgresServer;
import org.mailfathom.testing.ScriptedImap;
import org.mailfathom.testing.ScriptedSmtp;

/** Two nodes with one file, on PostgreSQL and OpenSearch, behind nginx's round robin. Each of two accounts has its own SMTP server. */
final class TwoNodeCluster implements AutoCloseable {
    record Node(TestInstallation home, TestProcess server) {

        void signal(String name) throws IOException {
            try (var kill = new TestProcess(Map.of(), List.of("kill", "-" + name, server.process.pid()))) {
                assertThat(kill.finish("").exitCode()).isZero();
            }
        }
    }

    final ScriptedImap imap = new ScriptedImap();
    final Map<String, ScriptedSmtp> smtp = Map.of("east", new ScriptedSmtp(), "west", new ScriptedSmtp());
    final List<Node> nodes = new ArrayList<>();

    /** At the proxy's port. */
    TestInstallation front;

    private TestProcess proxy;

    void start(Path directory) throws IOException {
        front = TestInstallation.create(
                Files.createDirectory(directory.resolve("shared")), imap, smtp, "http://localhost");
        Files.writeString(front.directory().resolve("database"), PostgresServer.PASSWORD);
        front.edit(
                "search: {",
                "database: {url: '%s', username: mf, password: 'file:database'}\nsearch: {%s, "
                        .formatted(
                                PostgresServer.shared().newDatabase(),
                                OpenSearchServer.shared().setting("cluster")));
        front.edit("'file:database'", "'file:" + front.directory().resolve("database") + "'");
        for (String name : List.of("one", "two")) {
            var installation = new TestInstallation(Files.createDirectory(directory.resolve(name)), Ports.free());
            for (String file :
                    List.of("mailfathom.yaml", "password", "assistant", "trusted", "operator", "ann", "bo")) {
                Files.createSymbolicLink(
                        installation.directory().resolve(file),
                        front.directory().resolve(file));
            }
            // At the same moment, on an empty database.
            nodes.add(new Node(
                    installation,
                    TestProcess.mfctl(
                            Map.of(
                                    "MAILFATHOM_HOME",
                                    installation.directory().toString(),
                                    "MAILFATHOM_SERVER_PORT",
                                    String.valueOf(installation.port())),
                            "serve")));
        }
        for (Node node : nodes) {
            node.server().awaitOutput(TestInstallation.READY);
        }
        proxy = Nginx.balancing(
                directory,
                front.port(),
                Lists.transform(nodes, node -> node.home().port()));
    }

    /** As that node sees it. Empty while no node has the account. */
    Optional<Node> holderOf(String account, Node asked) throws IOException {
        String name = asked.home()
                .as("operator")
                .get("/api/admin/mailbox/synchronization")
                .json()
                .path("accounts")
                .valueStream()
                .filter(entry -> entry.path("account").asText().equals(account))
                .findAny()
                .orElseThrow()
                .path("node")
                .asText();
        return nodes.stream()
                .filter(node -> name.startsWith(node.server().process.pid() + "@"))
                .findAny();
    }

    void awaitOneAccountOnEach() {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(
                                List.of(holderOf("east", nodes.getFirst()), holderOf("west", nodes.getFirst())))
                        .containsExactlyInAnyOrderElementsOf(Lists.transform(nodes, Optional::of)));
    }

    @Override
    public void close() throws IOException {
        if (proxy != null) {
            proxy.close();
        }
        for (Node node : nodes) {
            node.server().kill();
            node.server().close();
        }
        for (ScriptedSmtp server : smtp.values()) {
            server.close();
        }
        imap.close();
    }
}
