package org.mailfathom.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.ScriptedImap;
import org.mailfathom.testing.ScriptedSmtp;

/**
 * Kills the whole server at random points of its start, its sync, its indexing and a compaction. {@code RandomKillsTest} kills the
 * stores alone far more often.
 */
@Tag("slow")
class RandomKillsIT {
    private static final int KILLS = 25;
    private static final int MAILS_PER_KILL = 2_500;

    @TempDir
    Path scratch;

    @Test
    void everyMailIsThenFoundOnceAndWhole() throws Exception {
        var random = new Random(1);
        try (var imap = new ScriptedImap();
                var smtp = new ScriptedSmtp()) {
            var installation = TestInstallation.create(
                    Files.createDirectory(scratch.resolve("home")), imap, Map.of("work", smtp), "http://localhost");
            int mails = 0;
            for (int kill = 0; kill < KILLS; kill++) {
                for (int end = mails + MAILS_PER_KILL; mails < end; mails++) {
                    imap.deliver(
                            Mail.about("note " + mails).saying("batch" + kill),
                            kill % 3 == 0 ? "INBOX" : "Folder " + kill);
                }
                try (TestProcess server = installation.mfctl("serve")) {
                    boolean inTheStart = kill % 5 == 0;
                    if (!inTheStart) {
                        server.awaitOutput(TestInstallation.READY);
                        assertThat(installation
                                        .as("operator")
                                        .send("POST", "/api/admin/jobs/compaction", "{}")
                                        .status())
                                .isLessThan(300);
                    }
                    assertThat(server.process.waitFor(
                                    random.nextInt(inTheStart ? 4_000 : 2_000), TimeUnit.MILLISECONDS))
                            .as(server.err())
                            .isFalse();
                    server.kill();
                }
            }

            try (TestProcess server = installation.serve()) {
                RawHttpClient agent = installation.as("assistant");
                agent.awaitComplete(mails);
                for (int kill = 0; kill < KILLS; kill++) {
                    assertThat(agent.result("count_emails", "{\"queryText\": \"batch" + kill + "\"}")
                                    .path("total")
                                    .asInt())
                            .isEqualTo(MAILS_PER_KILL);
                }
                try (TestProcess export =
                        installation.mfctl("export", "--account", "work", scratch.resolve("all.mbox"))) {
                    assertThat(export.finish("").exitCode()).as(export.err()).isZero();
                }
                try (Stream<String> lines = Files.lines(scratch.resolve("all.mbox"))) {
                    List<String> subjects = lines.filter(line -> line.startsWith("Subject: note "))
                            .toList();
                    assertThat(subjects).hasSize(mails);
                    assertThat(Set.copyOf(subjects)).hasSize(mails);
                }
                assertThat(server.err()).doesNotContain("SEVERE");
            }
        }
    }
}
