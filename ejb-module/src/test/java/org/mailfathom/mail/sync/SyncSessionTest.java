package org.mailfathom.mail.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.mailfathom.platform.lifecycle.TestServer.eventually;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.mailbox.DeletedEmailPurger;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.ScriptedImap;

class SyncSessionTest extends MirrorTestBase {

    @Test
    void theNewestMailOfAllFoldersComesFirstOnceTheInboxHasHadItsTurn() throws IOException {
        IntStream.range(0, 1_200).forEach(number -> imap.deliver(Mail.about("mail " + number), "Archive"));
        imap.deliver(Mail.about("in the inbox"));
        server.mirror(imap);

        assertThat(imap.downloads.getFirst()).isEqualTo("in the inbox");
        assertThat(imap.downloads.subList(1, 33))
                .contains("mail 1199", "mail 1168")
                .doesNotContain("mail 1167");
        assertThat(imap.downloads).hasSize(1_201);
    }

    @ParameterizedTest
    @ValueSource(strings = {"IDLE", ""})
    void mailInTheInboxIsFoundLongBeforeTheNextPass(String capabilities) throws IOException {
        imap.capabilities = capabilities;
        server.poll = Duration.ofHours(1);
        server.start(TestServer.account("work", imap));
        eventually(() -> assertThat(server.account().freshness().complete()).isTrue());

        imap.deliver(Mail.about("just in"));

        eventually(() -> assertThat(server.subjects("")).containsExactly("just in"));
        assertThat(imap.count("LIST")).isEqualTo(1);
    }

    @Test
    void aMailMovedOutOfTheInboxIsFoundAgainAtOnceAndKeepsItsId() throws IOException {
        server.poll = Duration.ofHours(1);
        imap.create("Archive");
        long uid = imap.deliver(Mail.about("filed"));
        server.start(TestServer.account("work", imap));
        eventually(() -> assertThat(server.account().freshness().complete()).isTrue());
        EmailId id = server.only("").storedEmailId();

        imap.move("INBOX", uid, "Archive");

        eventually(() -> assertThat(server.list(""))
                .extracting(EmailSummary::storedEmailId, EmailSummary::folders)
                .containsExactly(tuple(id, List.of("Archive"))));
    }

    @Test
    void withCondstoreAPassWithNothingNewFetchesNothing() throws IOException {
        imap.capabilities = "IDLE CONDSTORE";
        imap.deliver(Mail.about("old"), "INBOX", "Archive");
        server.mirror(imap);
        imap.commands.clear();

        server.awaitPass();

        assertThat(imap.count("UID FETCH")).isZero();
    }

    @Test
    void withQresyncAnExpungeNeedsNoFullListing() throws IOException {
        imap.capabilities = "IDLE ENABLE CONDSTORE QRESYNC";
        long uid = imap.deliver(Mail.about("gone"), "Archive");
        imap.deliver(Mail.about("kept"), "Archive");
        server.mirror(imap);
        imap.commands.clear();

        imap.expunge("Archive", uid);
        server.awaitMirror();

        assertThat(server.subjects("")).containsExactly("kept");
        assertThat(imap.commands)
                .filteredOn(command -> command.startsWith("UID FETCH"))
                .isNotEmpty()
                .allMatch(command -> command.contains("VANISHED"));
    }

    @Test
    void whenUidValidityChangesOldMailKeepsItsIdAndNewMailAppears() throws IOException {
        imap.deliver(Mail.about("old"));
        server.mirror(imap);
        EmailSummary old = server.only("");

        synchronized (imap) {
            imap.deliver(Mail.about("new"));
            imap.renumber("INBOX");
            imap.withheld.put(2L, 1);
        }
        eventually(() -> assertThat(server.subjects("")).contains("new"));
        assertThat(server.only("old")).isEqualTo(old);

        server.awaitMirror();
        assertThat(server.only("old")).isEqualTo(old);
        assertThat(server.storedEmails()).isEqualTo(2);
    }

    @Test
    void aRenamedFolderIsNotDownloadedAgain() throws IOException {
        imap.deliver(Mail.about("plan"), "Work/2023");
        server.mirror(imap);

        imap.rename("Work", "Jobs");
        server.awaitMirror();

        assertThat(server.only("in:Jobs/2023").folders()).containsExactly("Jobs/2023");
        assertThat(imap.downloads).containsExactly("plan");
    }

    @Test
    void aRestartDownloadsNothingAgain() throws IOException {
        imap.deliver(Mail.about("once"));
        server.mirror(imap);
        EmailSummary before = server.only("");

        server.mirror(imap);

        assertThat(server.only("")).isEqualTo(before);
        assertThat(imap.downloads).containsExactly("once");
    }

    @Test
    void anExpungedMailIsHiddenAtOnceAndPurgedAfterItsGrace() throws IOException {
        byte[] noise = new byte[300_000];
        new Random(1).nextBytes(noise);
        long uid = imap.deliver(Mail.about("large").with("noise.bin", "application/octet-stream", noise));
        server.mirror(imap);
        EmailSummary email = server.only("");

        imap.expunge("INBOX", uid);
        server.awaitMirror();
        assertThat(server.read(email).failure().code()).isEqualTo("not_found");

        server.clock.advance(Duration.ofDays(1));
        server.awaitPass();
        server.awaitPass();
        assertThat(server.storedEmails()).isEqualTo(1);
        assertThat(server.bean(BlobStore.class).ids()).hasSize(2);

        server.clock.advance(DeletedEmailPurger.GRACE);
        eventually(() -> {
            assertThat(server.storedEmails()).isZero();
            assertThat(server.bean(BlobStore.class).ids()).isEmpty();
        });
    }

    @Test
    void mailBeforeTheEarliestDateIsLeftOnTheServerUntilTheDateIsMoved() throws IOException {
        imap.deliver(Mail.about("before").bytes(), Instant.parse("2023-12-31T23:59:59Z"));
        imap.deliver(Mail.about("on the day").bytes(), Instant.parse("2024-01-01T00:00:00Z"));

        server.mirror(imap, "earliestDate: 2024-01-01");
        assertThat(imap.downloads).containsExactly("on the day");

        imap.setDown(true);
        server.start(TestServer.account("work", imap));
        assertThat(server.count("").freshness().complete()).isFalse();

        imap.setDown(false);
        eventually(() -> assertThat(server.subjects("")).containsExactly("on the day", "before"));
    }

    @Test
    void theDailyLimitHoldsOverARestartAndLeavesRoomForNewMail() throws IOException {
        IntStream.range(0, 15)
                .forEach(number -> imap.deliver(Mail.about("old " + number).saying("x".repeat(9_700))));
        String account = TestServer.account("work", imap, "dailyDownloadLimit: 100KB");
        server.start(account);
        eventually(() -> assertThat(server.account().problem()).startsWith("download_limit"));

        server.start(account);
        imap.deliver(Mail.about("today").saying("x".repeat(5_000)).bytes(), Instant.now());
        eventually(() -> assertThat(server.subjects("")).hasSize(10).startsWith("today", "old 14"));
        assertThat(server.account().freshness().complete()).isFalse();
        assertThat(imap.downloads).hasSize(10);

        server.clock.advance(Duration.ofHours(26));
        server.awaitMirror();
        assertThat(server.count("").total()).isEqualTo(16);
        eventually(() -> assertThat(server.account().problem()).isNull());
    }

    @Test
    void gmailHasALimitUnlessItIsTurnedOff() throws IOException {
        server.start(TestServer.account("usual", imap), TestServer.account("free", imap, "dailyDownloadLimit: none"));
        Settings settings = server.bean(Settings.class);

        assertThat(DownloadQuota.of(null, MailSettings.of(settings).account("usual"), true)
                        .limit())
                .isBetween(1L, 2_500_000_000L);
        assertThat(DownloadQuota.of(null, MailSettings.of(settings).account("usual"), false)
                        .limit())
                .isZero();
        assertThat(DownloadQuota.of(null, MailSettings.of(settings).account("free"), true)
                        .limit())
                .isZero();
    }

    @Test
    void anotherMailboxUnderTheSameIdDoesNotInheritItsUids() throws IOException {
        imap.deliver(Mail.about("first mailbox"));
        server.mirror(imap);

        try (var other = new ScriptedImap()) {
            other.deliver(Mail.about("second mailbox"));
            server.start(TestServer.account("work", other).replace("security:", "username: bo, security:"));

            eventually(() -> assertThat(server.subjects("")).containsExactly("second mailbox"));
        }
    }
}
