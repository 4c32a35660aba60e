package org.mailfathom.mail.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mailfathom.platform.lifecycle.TestServer.eventually;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.ScriptedImap;

/** Folders that are large enough for their older mail to be downloaded without the queue. */
class BulkDownloadTest extends MirrorTestBase {

    private static final int MAILS = 300;

    private void fill(int count, String... folders) {
        IntStream.rangeClosed(1, count).forEach(uid -> imap.deliver(Mail.about("mail " + uid), folders));
    }

    /** Runs once, when the server is asked for the first mail that was not queued. */
    private void duringTheDownload(Runnable change) {
        var done = new AtomicBoolean();
        imap.script = (command, faithful) -> {
            if (command.contains("BODY.PEEK[]") && imap.downloads.size() >= 32 && !done.getAndSet(true)) {
                change.run();
            }
            return faithful.call();
        };
    }

    @Test
    void theNewestMailIsStoredBeforeTheFolderIsListedAndNoMailComesTwice() throws IOException {
        fill(2_200);
        var storedAtListing = new AtomicLong(-1);
        imap.script = (command, faithful) -> {
            if (command.startsWith("UID FETCH 1:*")) {
                storedAtListing.compareAndSet(-1, server.storedEmails());
            }
            return faithful.call();
        };

        server.mirror(imap);

        assertThat(storedAtListing).hasValue(32);
        assertThat(imap.downloads.subList(0, 32)).contains("mail 2200");
        assertThat(imap.downloads).hasSize(2_200).doesNotHaveDuplicates();
        assertThat(server.count("").total()).isEqualTo(2_200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"IDLE", "IDLE ENABLE CONDSTORE QRESYNC"})
    void whatChangesOnTheServerMeanwhileIsMirrored(String capabilities) throws IOException {
        imap.capabilities = capabilities;
        fill(MAILS);
        duringTheDownload(() -> {
            imap.expunge("INBOX", 1);
            imap.expunge("INBOX", 250);
            imap.expunge("INBOX", MAILS);
            imap.setFlags("INBOX", 2, "\\Flagged");
            imap.setFlags("INBOX", 251, "\\Flagged");
            imap.deliver(Mail.about("late"));
        });

        server.mirror(imap);
        server.awaitMirror();

        assertThat(server.count("").total()).isEqualTo(MAILS - 2);
        assertThat(server.subjects("is:starred")).containsExactly("mail 251", "mail 2");
        assertThat(server.subjects("late")).containsExactly("late");
        assertThat(imap.downloads).doesNotHaveDuplicates();
    }

    @Test
    void aNewUidValidityMeanwhileLosesNothing() throws IOException {
        fill(MAILS);
        duringTheDownload(() -> {
            imap.renumber("INBOX");
            imap.setDown(true);
            imap.setDown(false);
        });

        server.mirror(imap);

        assertThat(server.count("").total()).isEqualTo(MAILS);
        assertThat(server.storedEmails()).isEqualTo(MAILS);
    }

    @Test
    void aRestartGoesOnWhereTheDownloadStoppedAndCountsWhatIsLeft() throws IOException {
        fill(MAILS);
        imap.script = (command, faithful) -> {
            if (command.contains("RFC822.SIZE") && imap.downloads.size() > 100) {
                throw new IOException("Hanging up");
            }
            return faithful.call();
        };
        server.start(TestServer.account("work", imap));
        eventually(() -> assertThat(server.storedEmails()).isGreaterThan(100));
        assertThat(server.operatorStatus().folders().getFirst().outstandingEmailCount())
                .isEqualTo(MAILS - server.storedEmails());
        assertThat(server.count("").freshness().complete()).isFalse();

        server.stop();
        imap.script = ScriptedImap.FAITHFUL;
        server.mirror(imap);

        assertThat(imap.downloads).hasSize(MAILS).doesNotHaveDuplicates();
        assertThat(server.count("").total()).isEqualTo(MAILS);
    }

    @Test
    void copiesInTwoFoldersAreOneEmailAndAWithheldMailIsAskedForAgain() throws IOException {
        fill(MAILS, "INBOX", "Archive");
        imap.withheld.put(7L, 1);

        server.mirror(imap);

        assertThat(server.storedEmails()).isEqualTo(MAILS);
        assertThat(server.count("in:inbox in:Archive").total()).isEqualTo(MAILS);
    }

    @Test
    void theCopyOfHiddenMailThatHasNotComeYetIsNotStored() throws IOException {
        long uid = imap.deliver(Mail.about("secret").saying("x".repeat(500)));
        fill(MAILS);
        // The server withholds by UID, so the hidden copy needs one that the inbox does not have.
        IntStream.range(0, 2 * MAILS).forEach(unused -> imap.expunge("Private", imap.copy("INBOX", uid, "Private")));
        imap.withheld.put(imap.copy("INBOX", uid, "Private"), 1_000);

        server.start(TestServer.account("work", imap, "folders: {hidden: [Private]}"));

        eventually(() -> assertThat(server.count("").total()).isEqualTo(MAILS));
        assertThat(imap.downloads).doesNotContain("secret");
        imap.withheld.clear();
        server.awaitMirror();
        assertThat(server.count("").total()).isEqualTo(MAILS);
    }

    @Test
    void aFolderThatIsMovedUnderAnExcludedOneMeanwhileTakesItsMailOutOfAllMail() throws IOException {
        imap.capabilities = "IDLE CONDSTORE";
        imap.create("Private");
        imap.create("All", "\\All");
        fill(MAILS, "Work", "All");
        var moved = new AtomicBoolean();
        imap.script = (command, faithful) -> {
            String answer = faithful.call();
            if (command.contains("BODY.PEEK[]") && !moved.getAndSet(true)) {
                imap.rename("Work", "Private/Work");
                server.clock.advance(Duration.ofSeconds(1));
            }
            return answer;
        };

        server.mirror(imap, "folders: {exclude: [Private]}");

        eventually(() -> assertThat(server.count("").total()).isZero());
    }

    @Test
    void aMailThatCannotBeStoredKeepsNoOtherFromComing() throws IOException {
        fill(MAILS - 40);
        imap.deliver(Mail.about("refused").saying("x".repeat(9_000)));
        IntStream.range(0, 40).forEach(number -> imap.deliver(Mail.about("newer " + number)));
        server.start();
        server.bean(Database.class)
                .run(transaction ->
                        transaction.update("alter table email add constraint small check (size_bytes < 9000)"));

        server.start(TestServer.account("work", imap));

        eventually(() -> assertThat(server.storedEmails()).isEqualTo(MAILS));
    }

    @Test
    void mailBeforeTheEarliestDateStaysOnTheServer() throws IOException {
        IntStream.range(0, MAILS)
                .forEach(day -> imap.deliver(
                        Mail.about("day " + day).bytes(),
                        Instant.parse("2024-01-01T12:00:00Z").plus(Duration.ofDays(day))));

        server.mirror(imap, "earliestDate: 2024-02-01");

        assertThat(imap.downloads).hasSize(MAILS - 31);
    }
}
