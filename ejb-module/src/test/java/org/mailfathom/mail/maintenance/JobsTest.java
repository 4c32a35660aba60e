package org.mailfathom.mail.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.mail.mailbox.StoredContents;
import org.mailfathom.mail.search.MailIndexer;
import org.mailfathom.mail.sync.MailRedownloadJob;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.core.JobId;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.jobs.BatchJobStepService;
import org.mailfathom.platform.jobs.Job;
import org.mailfathom.platform.jobs.JobStatus;
import org.mailfathom.platform.jobs.MemberJobs;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.platform.maintenance.JobAdministration;
import org.mailfathom.testing.JobDriver;
import org.mailfathom.testing.Mail;

class JobsTest extends MirrorTestBase {

    @ParameterizedTest
    @ValueSource(strings = {MailRedownloadJob.NAME, MailReparseJob.NAME, ReindexJob.NAME})
    void aJobThatIsBrokenOffGoesOnAndChangesNoAnswer(String kind) throws IOException {
        IntStream.range(0, 1_100)
                .forEach(number -> imap.deliver(
                        Mail.about("note " + number).saying("note ".repeat(number % 7)),
                        number % 2 == 0 ? "INBOX" : "Old"));
        server.mirror(imap);
        List<EmailSummary> before = server.list("");
        List<String> ranked = server.found("note");

        JobId id = start(kind, null).run().job();
        new JobDriver(server.bean(BatchJobStepService.class)).runFirstChunk(id);
        assertThat(start(kind, null))
                .matches(again -> !again.started()
                        && again.run().job().equals(id)
                        && again.run().doneEmailCount() > 0);
        assertThat(server.count("").total()).isEqualTo(1_100);
        assertThat(server.count("").freshness().complete()).isEqualTo(!kind.equals(MailRedownloadJob.NAME));
        server.restart();
        server.runJobs();
        server.awaitMirror();

        assertThat(last(kind))
                .matches(jobStatus -> jobStatus.state().equals("Completed")
                        && jobStatus.doneEmailCount() == 1_100
                        && jobStatus.missingContentEmailCount() == 0);
        assertThat(server.list("")).isEqualTo(before);
        assertThat(server.found("note")).isEqualTo(ranked);
        assertThat(imap.downloads).hasSize(kind.equals(MailRedownloadJob.NAME) ? 2_200 : 1_100);
    }

    @Test
    @Tag("store")
    void aRewindOfOneFolderMendsItsFlagsAndItsStoredCopiesAndLeavesTheRest() throws IOException {
        imap.capabilities = "IDLE CONDSTORE";
        imap.deliver(Mail.about("small"), "Old");
        imap.deliver(Mail.about("large").with("a.bin", "application/zip", new byte[200_000]), "Old");
        imap.deliver(Mail.about("elsewhere"));
        server.mirror(imap);
        // The large mail's bytes are gone, and the small one has the bytes of another mail.
        sql("update large_email set blob_id = -1");
        sql(
                "update email set content_blob = (select content_blob from email order by size_bytes desc limit 1 offset 1) where size_bytes = (select min(size_bytes) from email)");
        sql("update placement set seen = true");
        assertThat(run(MailReparseJob.NAME, "Old"))
                .matches(jobStatus ->
                        jobStatus.unreadableEmailCount() == 1 && jobStatus.missingContentEmailCount() == 1);
        imap.downloads.clear();

        assertThat(start(MailRedownloadJob.NAME, "old").folders()).containsExactly("Old");
        server.runJobs();
        server.awaitMirror();

        assertThat(imap.downloads).containsExactlyInAnyOrder("small", "large");
        assertThat(run(MailReparseJob.NAME, "Old").rederivedEmailCount()).isEqualTo(2);
        assertThat(server.list(""))
                .filteredOn(EmailSummary::seen)
                .map(EmailSummary::subject)
                .containsExactly("elsewhere");
    }

    @Test
    void aMailWrittenAnewKeepsItsIdAndAnotherMailUnderItsUidReplacesIt() throws IOException {
        Mail same = Mail.about("same");
        long first = imap.deliver(same);
        long second = imap.deliver(Mail.about("replaced"));
        server.mirror(imap);
        EmailId id = server.only("same").storedEmailId();
        imap.rewrite("INBOX", first, same.header("X-Rendered", "again"));
        imap.rewrite("INBOX", second, Mail.about("another"));

        run(MailRedownloadJob.NAME, null);
        server.awaitMirror();

        assertThat(server.subjects("")).containsExactlyInAnyOrder("same", "another");
        assertThat(server.only("same").storedEmailId()).isEqualTo(id);
    }

    @Test
    void onGmailARewindDownloadsEachMailOnceWhateverItsLabels() throws IOException {
        imap.capabilities = "IDLE X-GM-EXT-1";
        imap.deliver(Mail.about("labelled"), "INBOX", "Travel", "[Gmail]/All Mail");
        server.mirror(imap);

        run(MailRedownloadJob.NAME, null);

        assertThat(imap.downloads).containsExactly("labelled", "labelled");
    }

    @Test
    void aBetterParserRewritesWhatWasDerivedByItselfAndOnce() throws IOException {
        Mail question = Mail.about("question").saying("about zebras");
        imap.deliver(question);
        imap.deliver(Mail.about("answer").replyingTo(question));
        imap.deliver(Mail.about("poorly read"));
        server.mirror(imap);
        List<EmailSummary> before = server.list("");

        // As an earlier release might have left them: with the wrong text.
        StoredContents.giveAllTheTextOfTheFirst(server);
        sql("update account set parser = 0");
        run(ReindexJob.NAME, null);
        assertThat(server.subjects("zebras")).isEmpty();
        imap.setDown(true);

        server.runJobs();

        TestServer.eventually(() -> assertThat(server.subjects("zebras")).containsExactly("question"));
        assertThat(server.list("")).isEqualTo(before);

        assertThat(jobs(all -> all.list(null, null, 50, null)).jobs())
                .map(JobStatus::type)
                .containsExactly("rederivation", "reindex");
    }

    @Test
    void aReDerivationReplacesADamagedText() throws IOException {
        imap.deliver(Mail.about("first"));
        server.mirror(imap);
        EmailSummary first = server.only("first");
        StoredContents.loseTexts(server);
        assertThat(server.read(first).content().text()).contains("damaged");

        assertThat(run(MailReparseJob.NAME, null).rederivedEmailCount()).isOne();
        assertThat(server.read(first).content().text()).isEqualTo("Nothing more to say.");
    }

    @Test
    void mailThatIsIndexedWhileItsAccountIsAwayIsFoundWhenThatIsBack() throws IOException {
        imap.deliver(Mail.about("first"));
        server.mirror(imap);
        server.start();

        server.bean(MailIndexer.class)
                .indexNow(server.bean(Database.class).call(transaction -> transaction.numbers("select id from email")));

        server.mirror(imap);
        assertThat(server.subjects("")).containsExactly("first");
    }

    @Test
    void aJobThatKeepsFailingStopsWithItsReasonAndGoesOnWhenRetried() throws IOException {
        imap.deliver(Mail.about("first"));
        server.mirror(imap);
        String id = stoppedRewind();

        assertThat(jobs(all -> all.deadLetters("rewind", "work", 50, null)).jobs())
                .singleElement()
                .matches(letter -> letter.job().equals(id)
                        && letter.attemptCount() == 5
                        && letter.failureReason().contains("cannot be reached"));
        assertThat(start(MailRedownloadJob.NAME, null).carriage()).isEqualTo("stopped");
        assertThat(server.subjects("")).containsExactly("first");

        imap.setDown(false);
        server.restart();
        assertThat(verdict(all -> all.retry(id))).isEqualTo("Accepted");
        assertThat(verdict(all -> all.retry(id))).isEqualTo("JobNotDeadLettered");
        server.awaitPass();
        server.runJobs();
        server.awaitMirror();
        assertThat(last(MailRedownloadJob.NAME).state()).isEqualTo("Completed");
    }

    @Test
    void aDroppedOrCancelledRewindWantsNothingMoreAndTheMirrorIsCompleteAgain() throws IOException {
        imap.deliver(Mail.about("first"));
        server.moreAdminCredentials = "{name: narrow, apiKey: 'file:other-key', accounts: []}";
        server.mirror(imap);
        String stopped = stoppedRewind();
        assertThat(server.<JobAdministration, JobAdministration.Outcome>as(
                        "narrow", JobAdministration.class, all -> all.drop(stopped)))
                .isEqualTo(JobAdministration.Outcome.JOB_UNKNOWN);
        assertThat(verdict(all -> all.drop(stopped))).isEqualTo("Accepted");
        String second = start(MailRedownloadJob.NAME, null).run().job().value();
        assertThat(verdict(all -> all.cancel(second))).isEqualTo("Accepted");
        assertThat(verdict(all -> all.cancel(second))).isEqualTo("JobNotOutstanding");

        imap.setDown(false);
        server.mirror(imap);
        server.runJobs();

        assertThat(imap.downloads).hasSize(1);

        assertThat(jobs(all -> all.list(null, null, 50, null)).jobs())
                .map(JobStatus::state)
                .containsExactly("Cancelled", "Dropped");
    }

    private String stoppedRewind() {
        imap.setDown(true);
        TestServer.eventually(() ->
                assertThat(server.operatorStatus().consecutiveFailureCount()).isGreaterThan(1));
        JobId id = start(MailRedownloadJob.NAME, null).run().job();
        for (int attempt = 0; attempt < Job.MAX_ATTEMPTS; attempt++) {
            server.runJobs();
            server.clock.advance(Duration.ofMinutes(3));
        }
        return id.value();
    }

    @Test
    void onlyTheAccountsOwnMemberSeesAndCancelsItsJobAtTheConsole() throws IOException {
        imap.deliver(Mail.about("one"), "INBOX");
        server.moreSettings = "members: [{name: ann}, {name: bo}]";
        server.mirror(imap, "sharedWith: [bo]");
        String id = start(ReindexJob.NAME, null).run().job().value();
        AccountHealthReport accounts = server.bean(AccountHealthReport.class);
        MemberJobs memberJobs = server.bean(MemberJobs.class);

        new Caller.Member("bo").run(() -> {
            assertThat(accounts.health())
                    .extracting(AccountHealthReport.Health::owner, AccountHealthReport.Health::stored)
                    .containsExactly(tuple("ann", 1L));
            assertThat(memberJobs.list()).isEmpty();
            assertThatThrownBy(() -> memberJobs.cancel(id)).hasMessageStartingWith("not_found");
        });
        new Caller.Member("ann").run(() -> {
            assertThat(memberJobs.list()).hasSize(1);
            memberJobs.cancel(id);
        });
        assertThat(last(ReindexJob.NAME).state()).isEqualTo("Cancelled");
    }

    private AccountJobAdministration.JobStart start(String kind, String folder) {
        return server.as(
                "operator",
                AccountJobAdministration.class,
                jobs -> jobs.start(kind, new AccountJobAdministration.Target("work", folder)));
    }

    private JobStatus run(String kind, String folder) {
        JobId id = start(kind, folder).run().job();
        TestServer.eventually(() -> {
            server.runJob(id);
            assertThat(last(kind).isOutstanding()).isFalse();
        });
        return last(kind);
    }

    private JobStatus last(String kind) {
        return server.as(
                        "operator",
                        AccountJobAdministration.class,
                        jobs -> jobs.preview(kind, new AccountJobAdministration.Target("work", null)))
                .run();
    }

    private <R> R jobs(Function<JobAdministration, R> call) {
        return server.as("operator", JobAdministration.class, call);
    }

    private String verdict(Function<JobAdministration, JobAdministration.Outcome> call) {
        return Texts.title(jobs(call));
    }

    private void sql(String statement, Object... parameters) {
        server.bean(Database.class).run(transaction -> transaction.update(statement, parameters));
    }
}
