package org.mailfathom.mail.organize;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.maintenance.UnmirroredMailErasure;
import org.mailfathom.mail.search.AccountListingService.FolderEntry;
import org.mailfathom.mail.transfer.MailExport;
import org.mailfathom.mail.transfer.RemoteMailTransfer;
import org.mailfathom.platform.actions.ActionState;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Mail;

@Tag("store")
class KeepDeletedTest extends OrganizingTestBase {
    private static final String ON = "keepDeleted: true";

    @Test
    void mailOutlivesAnExpungeAFolderAndAResetAndMovedMailIsNotKeptTwice() throws IOException {
        List.of("Old", "Reset", "Drafts").forEach(imap::create);
        long expunged = imap.deliver(Mail.about("expunged"), "INBOX");
        long moved = imap.deliver(Mail.about("moved"), "INBOX");
        long lost = imap.deliver(Mail.about("lost"), "Reset");
        long draft = imap.deliver(Mail.about("draft"), "Drafts");
        imap.deliver(Mail.about("renumbered"), "Reset");
        imap.deliver(Mail.about("filed"), "Old");
        start(ON);

        imap.expunge("INBOX", expunged);
        imap.expunge("Drafts", draft);
        long archived = imap.move("INBOX", moved, "Archive");
        imap.delete("Old");
        synchronized (imap) {
            imap.expunge("Reset", lost);
            imap.renumber("Reset");
        }

        awaitMail(
                "expunged [INBOX] kept",
                "moved [Archive]",
                "lost [Reset] kept",
                "renumbered [Reset]",
                "filed [Old] kept");
        assertThat(server.read(server.only("in:Old")).content().text()).isEqualTo("Nothing more to say.");
        assertThat(server.account().folders())
                .filteredOn(folder -> folder.onlyInMirror() != null)
                .map(FolderEntry::path)
                .containsExactly("Old");

        imap.expunge("Archive", archived);
        imap.create("Old");
        imap.deliver(Mail.about("again"), "Old");
        // The purge takes the draft, and must take nothing else.
        server.awaitMirror();
        TestServer.eventually(() -> {
            server.clock.advance(Duration.ofDays(8));
            server.awaitMirror();
            assertThat(server.storedEmails()).isEqualTo(6);
        });
        awaitMail(
                "expunged [INBOX] kept",
                "moved [Archive] kept",
                "lost [Reset] kept",
                "renumbered [Reset]",
                "filed [Old] kept",
                "again [Old]");

        assertThat(server.account().folders())
                .filteredOn(folder -> folder.path().equals("Old"))
                .singleElement()
                .matches(folder -> folder.total() == 2 && folder.onlyInMirror() == null);
    }

    @Test
    void restrictedMailStaysOutOfSightAndIsStillExported() throws IOException {
        imap.create("All", "\\All");
        List.of("HR", "Private").forEach(imap::create);
        long hidden = imap.deliver(Mail.about("salary"), "HR");
        long inView = imap.copy("HR", hidden, "All");
        long moved = imap.deliver(Mail.about("diary"), "INBOX");
        long trashed = imap.deliver(Mail.about("thrown away"), "INBOX");
        start(ON, "folders: {hidden: [HR], exclude: [Private, Trash]}");

        synchronized (imap) {
            imap.expunge("All", inView);
            imap.delete("HR");
            imap.move("INBOX", moved, "Private");
            imap.move("INBOX", trashed, "Trash");
        }
        server.awaitMirror();
        server.awaitMirror();

        awaitMail("thrown away [INBOX] kept");
        var mbox = new ByteArrayOutputStream();
        new MailExport(new RemoteMailTransfer(server.home), server.home, "work", null)
                .writeTo(mbox, (done, total) -> {});
        assertThat(mbox.toString(UTF_8))
                .contains("Subject: salary", "X-Gmail-Labels: Private,", "Subject: thrown away");
    }

    @Test
    void keptMailTakesNoChangeButADeletionForGoodWhichLeavesNoCopy() throws IOException {
        imap.create("All", "\\All");
        long kept = imap.deliver(Mail.about("kept"), "INBOX");
        long trashed = imap.deliver(Mail.about("trashed"), "Trash");
        long inView = imap.copy("Trash", trashed, "All");
        imap.deliver(Mail.about("present"), "INBOX");
        start(ON);
        imap.expunge("INBOX", kept);
        awaitMail("kept [INBOX] kept", "trashed [Trash]", "present [INBOX]");

        assertThatThrownBy(() -> move(one("subject:kept"), "Archive"))
                .hasMessageContaining("The mail server has deleted it");
        assertThat(detailsOf(move(select("in:inbox"), "Archive"))).containsEntry("only_in_mirror", 1);

        assertEnded(delete(one("subject:kept")), ActionState.COMPLETED, 1, 0, 0, 0);
        assertEnded(delete(one("in:trash")), ActionState.COMPLETED, 1, 0, 0, 0);
        server.awaitMirror();
        imap.expunge("All", inView);
        server.awaitMirror();
        awaitMail("present [Archive]");
    }

    @Test
    void turningItOffLosesNothingUntilTheOperatorErases() throws IOException {
        long first = imap.deliver(Mail.about("first"), "INBOX");
        long second = imap.deliver(Mail.about("second"), "INBOX");
        start(ON);
        imap.expunge("INBOX", first);
        awaitMail("first [INBOX] kept", "second [INBOX]");
        assertThat(eraseDeleted()).isZero();

        start();
        imap.expunge("INBOX", second);
        awaitMail("first [INBOX] kept");

        assertThat(eraseDeleted()).isEqualTo(2);
        awaitMail();
    }

    private int eraseDeleted() {
        server.awaitMirror();
        return server.as(
                        "operator",
                        UnmirroredMailErasure.class,
                        erasure -> erasure.eraseFolder(new UnmirroredMailErasure.FolderTarget("work", null, true)))
                .erasedEmailCount();
    }

    private void awaitMail(String... expected) {
        TestServer.eventually(() -> assertThat(server.list("in:anywhere"))
                .map(mail -> mail.subject() + " " + mail.folders() + (mail.onlyInMirror() == null ? "" : " kept"))
                .containsExactlyInAnyOrder(expected));
    }
}
