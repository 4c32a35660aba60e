package org.mailfathom.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.mailfathom.system.TestInstallation.mail;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.database.DirectDatabase;
import org.mailfathom.testing.ScriptedImap;
import org.mailfathom.testing.ScriptedSmtp;
import org.mailfathom.testing.ScriptedSmtp.Step;

/** One {@code kill -9} finds a mail at every stage: each step of the SMTP dialogue has an account that is stalled at it, and so has each step of a bulk move, and a campaign halfway. */
@Tag("slow")
class KillIT {
    /** Some releases of H2 begin to lose acknowledged commits after about 45 s of small ones. */
    private static final Duration WRITING = Duration.ofSeconds(66);

    private static final Set<Step> AFTER_DATA = Set.of(Step.DATA, Step.BODY, Step.DOT);

    private final ScriptedImap imap = new ScriptedImap();
    private final ScriptedSmtp busy = new ScriptedSmtp();
    private final Map<Step, ScriptedSmtp> stalled = Maps.toMap(List.of(Step.values()), step -> new ScriptedSmtp());

    private final List<StalledMove> moves = StalledMove.atEachStep();
    private final StalledCampaign campaign = new StalledCampaign();

    @AfterEach
    void stopMailServers() throws IOException {
        for (StalledMove move : moves) {
            move.close();
        }
        imap.close();
        for (ScriptedSmtp smtp : Iterables.concat(List.of(busy, campaign.smtp), stalled.values())) {
            smtp.close();
        }
    }

    @Test
    void noMailIsDeliveredTwiceAndNoneIsForgotten(@TempDir Path directory) throws Exception {
        imap.create("Sent", "\\Sent");
        Map<String, ScriptedSmtp> accounts = new HashMap<>(Map.of("busy", busy, "news", campaign.smtp));
        stalled.forEach((step, smtp) -> accounts.put(step.name(), smtp));
        TestInstallation installation = TestInstallation.create(directory, imap, accounts, "http://localhost");
        for (StalledMove move : moves) {
            move.addTo(installation);
        }
        Map<String, String> idsBySubject = new LinkedHashMap<>();
        Map<Step, String> caught = new EnumMap<>(Step.class);
        String waiting;

        try (TestProcess server = installation.serve()) {
            campaign.begin(installation);
            // Each mail is sent once the one before has arrived.
            for (var writing = Stopwatch.createStarted(); writing.elapsed().compareTo(WRITING) < 0; ) {
                sendNext(installation, idsBySubject);
                await().atMost(TestProcess.TIMEOUT)
                        .pollInterval(Duration.ofMillis(150))
                        .until(() -> busy.delivered.size() == idsBySubject.size());
            }
            try (ExecutorService agents = Executors.newCachedThreadPool()) {
                for (Future<?> begun : agents.invokeAll(Lists.transform(moves, move -> (Callable<Boolean>) () -> {
                    move.begin(installation.as("trusted"));
                    return true;
                }))) {
                    begun.get();
                }
            }
            for (Step step : Step.values()) {
                stalled.get(step).script.put(step, ScriptedSmtp.STALL);
                caught.put(step, installation.send("trusted", mail(step.name(), step.name(), "")));
            }
            await().atMost(TestProcess.TIMEOUT)
                    .until(() -> campaign.smtp.isStalling()
                            && stalled.values().stream().allMatch(ScriptedSmtp::isStalling));
            installation.awaitState("trusted", caught.get(Step.QUIT), "sent");
            waiting = installation.send("assistant", mail("busy", "waiting", ""));
            for (int burst = 0; burst < 20; burst++) {
                sendNext(installation, idsBySubject);
            }
            server.kill();
        }
        stalled.values().forEach(ScriptedSmtp::recover);
        moves.forEach(StalledMove::release);
        campaign.smtp.recover();

        String sentDuringStop;
        try (TestProcess server = installation.serve()) {
            caught.forEach((step, id) ->
                    installation.awaitState("trusted", id, AFTER_DATA.contains(step) ? "unknown" : "sent"));
            installation.awaitState(
                    "trusted", installation.send("trusted", mail("busy", "after the rest", "")), "sent");
            List<String> unknown = new ArrayList<>();
            for (var sent : idsBySubject.entrySet()) {
                await().atMost(TestProcess.TIMEOUT)
                        .pollDelay(Duration.ZERO)
                        .until(() ->
                                installation.stateOf("trusted", sent.getValue()).matches("sent|unknown"));
                if (installation.stateOf("trusted", sent.getValue()).equals("unknown")) {
                    unknown.add(sent.getKey());
                }
            }
            assertThat(unknown).hasSizeLessThanOrEqualTo(1);
            List<String> sent = idsBySubject.keySet().stream()
                    .filter(subject -> !unknown.contains(subject))
                    .toList();
            assertThat(subjectsOf(busy.delivered.stream().map(ScriptedSmtp.Delivered::text)))
                    .doesNotHaveDuplicates()
                    .containsAll(sent)
                    .doesNotContain("waiting");
            stalled.forEach(
                    (step, smtp) -> assertThat(smtp.delivered).as(step.name()).hasSize(step == Step.DATA ? 0 : 1));
            assertThat(installation.stateOf("assistant", waiting)).isEqualTo("awaitingReview");
            await().atMost(TestProcess.TIMEOUT)
                    .untilAsserted(() -> assertThat(subjectsOf(imap.mailsIn("Sent").values().stream()))
                            .containsAll(sent)
                            .contains("QUIT")
                            .doesNotHaveDuplicates());

            for (StalledMove move : moves) {
                move.assertCompletedExactlyOnce(installation.as("trusted"));
            }

            campaign.assertCompletedExactlyOnce(installation.as("assistant"));

            // An orderly stop waits for the answer, and stores it although the container's pool has closed.
            busy.script.put(Step.DOT, ScriptedSmtp.STALL);
            sentDuringStop = installation.send("trusted", mail("busy", "at the stop", ""));
            await().atMost(TestProcess.TIMEOUT).until(busy::isStalling);
            server.process.destroy();
            await().atMost(TestProcess.TIMEOUT).until(() -> !imap.isIdling());
            busy.recover();
            server.finish("");
        }
        try (var database = new DirectDatabase(new Home(directory))) {
            assertThat(database.<List<String>>call(transaction -> transaction.list(
                            "select state from action where id = ?", row -> row.getString(1), sentDuringStop)))
                    .containsExactly("COMPLETED");
        }
    }

    private static void sendNext(TestInstallation installation, Map<String, String> idsBySubject) throws IOException {
        String subject = "mail " + idsBySubject.size();
        idsBySubject.put(subject, installation.send("trusted", mail("busy", subject, "")));
    }

    private static List<String> subjectsOf(Stream<String> mails) {
        return mails.map(text -> text.replaceFirst("(?s).*\nSubject: ([^\r]*).*", "$1"))
                .toList();
    }
}
