package org.mailfathom.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.mailfathom.mail.compose.MailSignatures;
import org.mailfathom.mail.compose.MailTemplates;
import org.mailfathom.mail.config.MailPaths;
import org.mailfathom.mail.contacts.Contacts;
import org.mailfathom.mail.contacts.Suppressions;
import org.mailfathom.mail.mailbox.RawMail;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.mail.outbox.OutgoingEmailService;
import org.mailfathom.mail.outbox.SendStage;
import org.mailfathom.mail.rules.RuleRepository;
import org.mailfathom.platform.access.authentication.BearerAuthenticator;
import org.mailfathom.platform.access.authentication.BearerTokenResult;
import org.mailfathom.platform.actions.review.ActionReviews;
import org.mailfathom.platform.core.ActionId;
import org.mailfathom.platform.core.ApiSurface;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.platform.maintenance.CompactionScheduler;

/** The database, index and raw files that the release with schema version 10 wrote still open whole. Never make them anew. */
class ReleasedHomeTest extends SendingTestBase {
    private static final Instant WRITTEN_AT = Instant.parse("2027-01-02T03:53:00Z");
    private static final ActionId SCHEDULED = new ActionId("xi63yacywqkmwsoqf");
    private static final ActionId WAITING_FORWARD = new ActionId("xjls7bbhkwswjp6y6");
    private static final String CONNECTION = "mfk_4avlrdm3iy6jw4xoqwryn54fdz7oxoplb2meuedmx6ij45tfnqsq";

    private final String account = TestServer.account("work", imap, smtp.setting(), "folders: {hidden: [HR]}");

    @BeforeEach
    void unpackAndStart() throws IOException {
        TestServer.assumeH2();
        unpack(server, "");
        server.clock.advance(Duration.between(server.clock.instant(), WRITTEN_AT));
        // All that is shown must come from the home.
        imap.setDown(true);
        server.start(account);
    }

    static void unpack(TestServer server, String prefix) throws IOException {
        try (var zip = new ZipInputStream(ReleasedHomeTest.class.getResourceAsStream("home-of-schema-10.zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                if (entry.getName().startsWith(prefix)) {
                    Path file = server.home.directory().resolve(entry.getName());
                    Files.createDirectories(file.getParent());
                    Files.copy(zip, file);
                }
            }
        }
    }

    @Test
    void itsMailIsFoundAndReadUnderTheSameIds() {
        expectItsMail();
    }

    private void expectItsMail() {
        server.runJobs();

        TestServer.eventually(() -> assertThat(server.subjects(""))
                .containsExactlyInAnyOrder(
                        "Invoice for the roof", "Drawings", "Question", "Automatic reply: Question"));
        assertThat(server.only("euros").storedEmailId().value()).isEqualTo("eadfbg6gtffsoftv6");
        assertThat(Json.of(server.read(server.only("filename:plan")))).contains("\"sizeBytes\":140000");
        TestServer.eventually(
                () -> assertThat(server.subjects("is:awaiting-reply")).containsExactly("Question"));
    }

    @Test
    void itsBytesMoveIntoTheBlobStore() throws IOException {
        awaitTheMove();
        server.bean(CompactionScheduler.class).schedule(Duration.ZERO);
        server.runJobs();
        server.restart();

        assertThatAllMailIsWhole();
        expectItsMail();
        expectWhatItsMemberKept();
    }

    /** A re-derivation that comes before the move leaves a large mail so: its content in a blob, and its bytes in their file. */
    @Test
    void aLargeMailMovesEvenIfItsRowsHaveMovedWithoutIt() throws IOException {
        awaitTheMove();
        server.bean(Database.class).run(transaction -> transaction.update("delete from large_email"));
        unpack(server, "mail/");
        assertThatAllMailIsWhole();

        server.restart();

        awaitTheMove();
        assertThatAllMailIsWhole();
    }

    private void awaitTheMove() {
        Database database = server.bean(Database.class);
        TestServer.eventually(() -> {
            for (String rows : List.of(
                    "email_bytes",
                    "email_text",
                    "stored_file_piece",
                    "email where outline is not null",
                    "attachment_text where compressed is not null")) {
                database.run(transaction -> assertThat(transaction.numbers("select 1 from " + rows))
                        .as(rows)
                        .isEmpty());
            }
            assertThat(MoreFiles.fileTraverser().breadthFirst(new MailPaths(server.home).largeMail()))
                    .noneMatch(Files::isRegularFile);
        });
    }

    private void assertThatAllMailIsWhole() throws IOException {

        List<RawMail> mails = server.bean(RawMailStore.class)
                .load(server.bean(Database.class).call(transaction -> transaction.numbers("select id from email")));
        assertThat(mails).hasSizeGreaterThan(4).map(RawMail::examine).containsOnly(RawMail.Condition.WHOLE);
    }

    @Test
    void whatItsMemberKeptAndHadPendingIsStillThere() {
        expectWhatItsMemberKept();
    }

    private void expectWhatItsMemberKept() {
        assertThat(Json.of(List.of(
                        server.call(MailSignatures.class, signatures -> signatures.get("work")),
                        server.call(Contacts.class, contacts -> contacts.get(null, null, "cy@example.net")),
                        server.call(Suppressions.class, suppressions -> suppressions.list(null, null)),
                        server.call(MailTemplates.class, templates -> templates.list(null)))))
                .contains("Yours, Ann", "Cy Berg", "di@example.net", "Welcome");
        assertThat(server.bean(RuleRepository.class).inForce("work")).hasSize(1);
        assertThat(server.bean(BearerAuthenticator.class).authenticate(ApiSurface.MCP, CONNECTION, "127.0.0.1"))
                .isInstanceOf(BearerTokenResult.Admitted.class);
        assertThat(Json.of(server.asMember("owner", ActionReviews.class, reviews -> reviews.open(WAITING_FORWARD))
                        .content()))
                .contains("42 euros", "bo@example.org");

        server.clock.advance(Duration.ofHours(2));

        TestServer.eventually(() -> assertThat(
                        server.as("trusted", OutgoingEmailService.class, emailService -> emailService.get(SCHEDULED))
                                .state())
                .isEqualTo(SendStage.SENT));
        assertThat(smtp.delivered).singleElement().matches(mail -> mail.text().contains("Subject: Scheduled"));
    }

    @Test
    void aMemberWhoWasRemovedBeforeTheUpgradeHandsNothingOn() {
        server.moreSettings = "members: [{name: owner}, {name: bo}]";

        assertThatThrownBy(() -> server.start(account)).hasMessageContaining("mfctl member erase --member bo");
    }
}
