package org.mailfathom.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.platform.core.Json;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.ScriptedSmtp;

/** Two nodes are one server to their clients, also while one of them hangs or dies. */
@Tag("slow")
class NodesIT {
    private static final int MAILS = 30;
    private static final Duration TAKEOVER = Duration.ofMinutes(1);

    private final TwoNodeCluster cluster = new TwoNodeCluster();
    private final Map<String, String> idsBySubject = new ConcurrentHashMap<>();
    private volatile boolean loaded = true;

    @AfterEach
    void stop() throws IOException {
        loaded = false;
        cluster.close();
    }

    @Test
    void whatOneNodeBeginsTheOtherCarriesOn(@TempDir Path directory) throws Exception {
        cluster.imap.capabilities = "IDLE UIDPLUS";
        cluster.imap.create("Sent", "\\Sent");
        IntStream.range(1, MAILS).forEach(number -> cluster.imap.deliver(Mail.about("note " + number)));
        cluster.imap.deliver(
                Mail.about("minutes").with("minutes.txt", "text/plain", "The quokka spoke.".getBytes(UTF_8)));
        cluster.start(directory);
        cluster.awaitOneAccountOnEach();
        cluster.front.as("assistant").awaitComplete(2 * MAILS);
        TwoNodeCluster.Node victim =
                cluster.holderOf("east", cluster.nodes.getFirst()).orElseThrow();
        TwoNodeCluster.Node survivor = cluster.holderOf("west", victim).orElseThrow();

        crossOver(survivor.home(), victim.home());
        for (TwoNodeCluster.Node node : cluster.nodes) {
            assertThat(node.server().err()).doesNotContain("SEVERE");
        }

        try (ExecutorService agents = Executors.newCachedThreadPool()) {
            try {
                List<Future<?>> load = cluster.smtp.keySet().stream()
                        .<Future<?>>map(account -> agents.submit(() -> keepSending(account)))
                        .toList();
                hang(victim, survivor);
                kill(victim, survivor);
                loaded = false;
                for (Future<?> agent : load) {
                    agent.get();
                }
            } finally {
                loaded = false;
            }
        }

        List<String> sent = new ArrayList<>();
        for (var mail : idsBySubject.entrySet()) {
            await().atMost(TestProcess.TIMEOUT)
                    .pollDelay(Duration.ZERO)
                    .until(() ->
                            survivor.home().stateOf("trusted", mail.getValue()).matches("sent|unknown"));
            if (survivor.home().stateOf("trusted", mail.getValue()).equals("sent")) {
                sent.add(mail.getKey());
            }
        }
        assertThat(sent).hasSizeBetween(idsBySubject.size() - 2, idsBySubject.size() - 1);
        assertThat(cluster.smtp.values().stream()
                        .flatMap(server -> server.delivered.stream())
                        .map(mail -> mail.text().replaceFirst("(?s).*\nSubject: ([^\r]*).*", "$1")))
                .doesNotHaveDuplicates()
                .containsAll(sent);
        assertThat(survivor.server().err()).doesNotContain("SEVERE");
        System.out.println(idsBySubject.size() + " mails were handed in, and " + sent.size() + " are known to be sent");
    }

    /** {@code one} does not have the account east. */
    private void crossOver(TestInstallation one, TestInstallation other) throws IOException {
        for (String tool : List.of("list_emails", "search_emails")) {
            String asked = "{\"queryText\": \"note\", \"accounts\": [\"east\"], \""
                    + (tool.startsWith("list") ? "pageSize" : "resultLimit") + "\": 15";
            JsonNode page = one.as("assistant").result(tool, asked + "}");
            JsonNode rest =
                    other.as("assistant").result(tool, asked + ", \"cursor\": " + page.path("nextCursor") + "}");
            assertThat(Iterables.concat(page.findValuesAsText("subject"), rest.findValuesAsText("subject")))
                    .hasSize(MAILS - 1)
                    .doesNotHaveDuplicates();
        }

        String minutes = one.as("assistant")
                .result("list_emails", "{\"queryText\": \"minutes\", \"accounts\": [\"east\"]}")
                .findPath("storedEmailId")
                .asText();
        String link = one.as("assistant")
                .result(
                        "get_email_content",
                        Json.of(Map.of("storedEmailIds", List.of(minutes), "includeAttachmentDownloadLinks", true)))
                .findPath("downloadUrl")
                .asText();
        assertThat(new RawHttpClient(other.port(), null)
                        .get(URI.create(link).getPath())
                        .body())
                .isEqualTo("The quokka spoke.");

        String selection = other.as("trusted")
                .result("select_emails", "{\"queryText\": \"note\", \"accounts\": [\"east\"]}")
                .path("selectionId")
                .asText();
        assertThat(one.as("trusted")
                        .result(
                                "set_mail_flags",
                                Json.of(Map.of("selectionId", selection, "flagged", true, "requestId", "stars")))
                        .path("state")
                        .asText())
                .isEqualTo("completed");
        assertThat(one.as("trusted")
                        .result("count_emails", "{\"queryText\": \"is:starred\", \"accounts\": [\"east\"]}")
                        .path("total")
                        .asInt())
                .isEqualTo(MAILS - 1);

        String id = one.send("assistant", TestInstallation.mail("east", "reviewed", ""));
        assertThat(other.send("assistant", TestInstallation.mail("east", "reviewed", "")))
                .isEqualTo(id);
        SignedInMember onOne = SignedInMember.signedIn(one, "ann");
        var onOther = new SignedInMember(new RawHttpClient(other.port(), null), onOne.cookie(), onOne.csrf());
        assertThat(onOther.post("/review/" + id, "decision=approve").status()).isEqualTo(303);
        one.awaitState("assistant", id, "sent");

        String token = onOther.connect("laptop", "east").select("#token").val();
        assertThat(new RawHttpClient(one.port(), token)
                        .call("list_accounts", "{}")
                        .status())
                .isEqualTo(200);
        String connection = other.as("operator")
                .get("/api/admin/connections")
                .json()
                .findPath("connection")
                .asText();
        assertThat(other.as("operator")
                        .send("POST", "/api/admin/connections/revocation", Json.of(Map.of("connection", connection)))
                        .status())
                .isEqualTo(200);
        assertThat(new RawHttpClient(one.port(), token)
                        .call("list_accounts", "{}")
                        .status())
                .isEqualTo(401);
    }

    /** It wakes to find its lease gone, and joins again. */
    private void hang(TwoNodeCluster.Node victim, TwoNodeCluster.Node survivor) throws IOException {
        awaitMoreMail("east");
        victim.signal("STOP");
        var clock = Stopwatch.createStarted();
        await().atMost(TAKEOVER).until(() -> cluster.holderOf("east", survivor).equals(Optional.of(survivor)));
        System.out.println("A node that hangs is replaced after " + clock);
        awaitMoreMail("east");
        victim.signal("CONT");
        cluster.awaitOneAccountOnEach();
    }

    /** With a mail stalled at its last dot, and a job in the middle of its work. */
    private void kill(TwoNodeCluster.Node victim, TwoNodeCluster.Node survivor) throws IOException {
        String account = cluster.holderOf("east", survivor).orElseThrow().equals(victim) ? "east" : "west";
        awaitMoreMail(account);
        var fetching = new CountDownLatch(1);
        var released = new CountDownLatch(1);
        cluster.imap.script = (command, faithful) -> {
            if (command.matches("UID FETCH (\\S*\\D)?1\\D.*BODY.PEEK\\[\\].*")) {
                fetching.countDown();
                Uninterruptibles.awaitUninterruptibly(released);
            }
            return faithful.call();
        };
        RawHttpClient operator = survivor.home().as("operator");
        operator.send("POST", "/api/admin/mailbox/rewind", "{\"account\": \"" + account + "\"}");
        ScriptedSmtp smtp = cluster.smtp.get(account);
        smtp.script.put(ScriptedSmtp.Step.DOT, ScriptedSmtp.STALL);
        await().atMost(TestProcess.TIMEOUT).until(() -> smtp.isStalling() && fetching.getCount() == 0);

        victim.server().kill();
        var clock = Stopwatch.createStarted();
        released.countDown();
        smtp.recover();
        cluster.imap.deliver(Mail.about("afterwards"));
        int delivered = smtp.delivered.size();

        await().atMost(TAKEOVER).untilAsserted(() -> {
            assertThat(survivor.home()
                            .as("assistant")
                            .result("count_emails", "{\"queryText\": \"afterwards\"}")
                            .path("total")
                            .asInt())
                    .isEqualTo(2);
            assertThat(smtp.delivered).hasSizeGreaterThan(delivered);
            assertThat(operator.get("/api/admin/jobs")
                            .json()
                            .at("/jobs/0/state")
                            .asText())
                    .isEqualTo("Completed");
        });
        System.out.println("A killed node's mirror, sending and job are carried on after " + clock);
    }

    private void awaitMoreMail(String account) {
        List<ScriptedSmtp.Delivered> delivered = cluster.smtp.get(account).delivered;
        int before = delivered.size();
        await().atMost(TAKEOVER).until(() -> delivered.size() > before + 3);
    }

    /** As a client does that never learns whether a failed call was taken: again, under the same key. */
    private void keepSending(String account) {
        for (int number = 0; loaded; number++) {
            String subject = account + " " + number;
            await().atMost(TestProcess.TIMEOUT)
                    .pollDelay(Duration.ofMillis(300))
                    .ignoreExceptions()
                    .untilAsserted(() -> {
                        cluster.front.as("trusted").result("search_emails", "{\"queryText\": \"note\"}");
                        idsBySubject.put(
                                subject, cluster.front.send("trusted", TestInstallation.mail(account, subject, "")));
                    });
        }
    }
}
