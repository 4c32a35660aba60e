package org.mailfathom.mail.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.ContactId;
import org.mailfathom.mail.SendingTestBase;
import org.mailfathom.mail.compose.ComposeRequest;
import org.mailfathom.mail.config.MailPaths;
import org.mailfathom.mail.contacts.ContactData;
import org.mailfathom.mail.contacts.Contacts;
import org.mailfathom.mail.drafts.Drafts;
import org.mailfathom.mail.outbox.OutgoingEmailStatus;
import org.mailfathom.mail.outbox.SendStage;
import org.mailfathom.platform.core.JobId;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.jobs.BatchJobStepService;
import org.mailfathom.platform.jobs.DeadLetter;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.platform.maintenance.CompactionScheduler;
import org.mailfathom.platform.maintenance.JobAdministration;
import org.mailfathom.testing.JobDriver;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Residue;

class UnmirroredMailErasureTest extends SendingTestBase {
    private static final String WORD = "quokkazebrafinch";
    private static final String OTHER = "narwhalpangolin";
    private static final String WITHOUT = "folders: {exclude: [Private]}";

    @Test
    void anErasedFolderLeavesItsWordInNoFileAndWhatLiesElsewhereStays() throws IOException {
        TestServer.assumeH2();
        server.search = "semantic: local";
        imap.deliver(
                Mail.about("secret")
                        .saying("The " + WORD + " is ill")
                        .with("note.txt", "text/plain", WORD.getBytes(UTF_8)),
                "Private");
        imap.deliver(
                Mail.about("large").saying(WORD).with("a.bin", "application/zip", new byte[200_000]), "Private/Scans");
        imap.deliver(Mail.about("shared").saying(OTHER), "Private", "INBOX");
        imap.deliver(Mail.about("plain"));
        long moved = imap.deliver(Mail.about("moved").saying(WORD));
        start();
        server.awaitFiles();
        server.awaitVectors();
        deliver(answering("secret", ComposeRequest.AnswerMode.FORWARD, "to: [bo@example.org]"));
        imap.appendAnswer = "NO not now";
        OutgoingEmailStatus waiting = send("assistant", answering("secret", ComposeRequest.AnswerMode.SENDER_ONLY, ""));
        String file =
                server.only("secret").attachments().getFirst().attachmentId().value();
        OutgoingEmailStatus attaching = send("assistant", toBo("attachments: [" + file + "]"));
        server.call(
                Drafts.class, drafts -> drafts.save(answering("secret", ComposeRequest.AnswerMode.SENDER_ONLY, "")));
        assertThatThrownBy(() -> eraseFolder("Private")).hasMessageContaining("still mirrored");

        start(WITHOUT);
        imap.move("INBOX", moved, "Private");
        server.awaitMirror();
        Path spool = new MailPaths(server.home).spool("work");
        Files.createDirectories(spool.getParent());
        Files.writeString(spool, WORD);
        assertThat(Residue.of(WORD, server.home.directory())).contains("blobs", "mail");
        assertThat(server.<UnmirroredMailErasure, UnmirroredMailErasure.ErasurePreview>as(
                        "operator",
                        UnmirroredMailErasure.class,
                        erasure ->
                                erasure.previewFolder(new UnmirroredMailErasure.FolderTarget("work", "private", null))))
                .matches(preview -> preview.erasableEmailCount() == 3 && preview.keptEmailCount() == 1);
        assertThat(eraseFolder("Private")).matches(erased -> erased.erasedEmailCount() == 3 && !erased.emailsRemain());
        server.runJobs();

        assertThat(Residue.of(WORD, server.home.directory())).isEmpty();
        assertThat(Residue.of(OTHER, server.home.directory())).containsExactly("blobs", "index");
        assertThat(server.subjects("")).containsExactly("plain", "shared");
        assertThat(Stream.of(waiting, attaching)
                        .map(mail -> now("assistant", mail).state()))
                .containsOnly(SendStage.STALE);
        assertThat(numbers("select count(*) from email_embedding")).containsExactly(2L);

        start();
        assertThat(server.subjects(WORD))
                .as("mirrored anew, once it is wanted again")
                .contains("large", "secret");
    }

    @Test
    void mailUnderAnErasedLabelDoesNotComeBackThroughAllMail() throws IOException {
        imap.capabilities = "IDLE X-GM-EXT-1";
        imap.deliver(Mail.about(WORD), "Private", "[Gmail]/All Mail");
        imap.deliver(Mail.about("archived"), "[Gmail]/All Mail");
        start();
        start(WITHOUT);

        assertThat(eraseFolder("Private").erasedEmailCount()).isOne();
        server.runJobs();
        start(WITHOUT);

        assertThat(server.subjects("")).containsExactly("archived");
        assertThat(Residue.of(WORD, server.home.directory())).isEmpty();
    }

    @Test
    void mailThatWasDeletedOnTheServerNeedNotSitOutItsGracePeriod() throws IOException {
        TestServer.assumeH2();
        long uid = imap.deliver(Mail.about(WORD));
        imap.deliver(Mail.about("plain"));
        start();
        server.restart();
        imap.expunge("INBOX", uid);
        server.awaitMirror();
        assertThat(Residue.of(WORD, server.home.directory())).containsExactly("blobs", "index");

        assertThat(eraseFolder(null).erasedEmailCount()).isOne();
        server.runJobs();

        assertThat(Residue.of(WORD, server.home.directory())).isEmpty();
        assertThat(server.subjects("")).containsExactly("plain");
    }

    @Test
    @Tag("store")
    void aRemovedAccountIsHiddenUntilItIsErasedAndCanComeBackAfterwards() throws IOException {
        IntStream.range(0, 1_001)
                .forEach(number -> imap.deliver(Mail.about("mail " + number).from(WORD + "@example.com")));
        start("contacts: {collect: true}");
        TestServer.eventually(
                () -> assertThat(numbers("select count(*) from contact")).containsExactly(1L));
        send("assistant", toBo("subject: " + WORD));
        server.call(Drafts.class, drafts -> drafts.save(toBo("subject: " + WORD)));
        assertThatThrownBy(this::eraseAccount).hasMessageContaining("still in the configuration");

        server.start();
        assertThat(server.count("").total()).isZero();
        assertThat(server.storedEmails()).isGreaterThan(1_000);
        assertThat(eraseAccount().emailsRemain()).isTrue();
        server.restart();
        assertThat(eraseAccount().emailsRemain()).isFalse();
        server.runJobs();

        assertThat(Residue.of(WORD, server.home.directory())).isEmpty();
        assertThatThrownBy(this::eraseAccount).hasMessageContaining("There is none");
        start();
        assertThat(server.count("in:inbox").total()).isEqualTo(1_001);
    }

    @Test
    void erasedContactsAreInNoFileNotEvenAsKeysOfAnIndexOrInAChangeThatWasWaiting() throws IOException {
        TestServer.assumeH2();
        server.moreCredentials = "{name: careful, apiKey: 'file:other-key', review: all}";
        start();
        // Enough that some become the inner keys of an index, between those that stay.
        List<ContactId> doomed = new ArrayList<>();
        for (int number = 0; number < 400; number++) {
            String name = "%03d%s".formatted(number, number % 2 == 0 ? WORD : OTHER);
            var contactData = new ContactData(name, List.of(name + "@example.com"), name + "@example.com", null);
            ContactId id = server.as("operator", Contacts.class, book -> book.create(null, contactData))
                    .contact()
                    .contactId();
            doomed.addAll(number % 2 == 0 ? List.of(id) : List.of());
        }
        server.as(
                "careful",
                Contacts.class,
                book -> book.update(
                        null, doomed.getFirst(), new ContactData.Amendment(null, null, null, "note", null, null)));

        doomed.forEach(id -> server.as("operator", Contacts.class, book -> book.erase(null, id)));
        server.clock.advance(Duration.ofSeconds(10));
        server.runJobs();

        assertThat(Residue.of(WORD, server.home.directory())).isEmpty();
        assertThat(Residue.of(OTHER, server.home.directory())).containsExactly("database");
    }

    @Test
    void callsGoOnDuringACompactionAndNoneFails() throws Exception {
        imap.deliver(Mail.about("first"));
        start();
        var over = new AtomicBoolean();
        try (ExecutorService callers = Executors.newFixedThreadPool(3)) {
            List<Future<Integer>> calls = Stream.generate(() -> callers.submit(() -> {
                        int made = 0;
                        for (; !over.get(); made++) {
                            assertThat(server.subjects("")).contains("first");
                        }
                        return made;
                    }))
                    .limit(3)
                    .toList();
            for (int round = 0; round < 3; round++) {
                imap.deliver(Mail.about("later"));
                server.as("operator", JobAdministration.class, JobAdministration::compact);
                server.runJobs();
            }
            over.set(true);
            for (Future<Integer> made : calls) {
                assertThat(made.get()).isPositive();
            }
        }
        server.awaitMirror();
        assertThat(server.count("").total()).isEqualTo(4);
        assertThat(numbers("select count(*) from job where state = 'COMPLETED'"))
                .containsExactly(3L);
    }

    @Test
    void aBatchThatComesDuringACompactionDoesNotHaveTheNextFollowAtOnce() throws IOException {
        start();
        BatchJobStepService steps = server.bean(BatchJobStepService.class);
        JobId id = server.as("operator", JobAdministration.class, JobAdministration::compact)
                .job();
        List<Long> chunk = new JobDriver(steps).runFirstChunk(id);
        server.bean(CompactionScheduler.class).schedule(Duration.ofHours(1));

        assertThat(steps.due()).isEmpty();
        server.clock.advance(Duration.ofMinutes(10));
        assertThat(steps.nextKeys(id, chunk.getLast())).hasSize(1).isNotEqualTo(chunk);
    }

    @Test
    void aCopyForSentThatKeptFailingIsAmongTheStoppedJobsAndCanBeRetried() throws IOException {
        start();
        imap.appendAnswer = "NO [OVERQUOTA] full";
        deliver(toBo(""));
        skip(Duration.ofSeconds(15));
        skip(Duration.ofDays(31));
        DeadLetter letter = server.as("operator", JobAdministration.class, all -> all.deadLetters(null, null, 50, null))
                .jobs()
                .getFirst();
        assertThat(letter.type() + " " + letter.failureReason()).contains("file_sent", "OVERQUOTA");

        imap.appendAnswer = null;
        server.as("operator", JobAdministration.class, all -> all.retry(letter.job()));

        TestServer.eventually(() -> assertThat(imap.mailsIn("Sent")).hasSize(1));
    }

    private UnmirroredMailErasure.Erased eraseFolder(String folder) {
        return server.as(
                "operator",
                UnmirroredMailErasure.class,
                erasure -> erasure.eraseFolder(new UnmirroredMailErasure.FolderTarget("work", folder, folder == null)));
    }

    private UnmirroredMailErasure.Erased eraseAccount() {
        return server.as("operator", UnmirroredMailErasure.class, erasure -> erasure.eraseAccount("work"));
    }

    private List<Long> numbers(String sql) {
        return server.bean(Database.class).call(transaction -> transaction.numbers(sql));
    }
}
