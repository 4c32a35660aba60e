package org.mailfathom.mail.mailbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.mail.ThreadId;
import org.mailfathom.mail.reading.EmailReading;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.testing.Mail;

@Tag("store")
class UnlinkedRepliesTest extends MirrorTestBase {
    private static final String ANN = "ann@example.org";
    private static final String BO = "bo@example.com";

    private static Mail mail(String from, String subject, String date, String text) {
        return Mail.about(subject)
                .from(from)
                .header("To", from.equals(ANN) ? BO : ANN)
                .header("Date", date + " Mar 2026 10:00 +0000")
                .saying(text);
    }

    /** Two weekly reports with their replies, a stranger's mail, and an answer to the first that Outlook has indexed. */
    private static List<Mail> oldestFirst() {
        return List.of(
                mail(ANN, "Status", "2", "first").header("Thread-Index", "AdQAAAAAAQIDBAUGBwgJCgsMDQ4PEA=="),
                mail(BO, "AW: Status", "3", "second"),
                mail(ANN, "Re: AW: Status", "4", "third"),
                mail(ANN, "Status", "9", "fourth"),
                mail(BO, "[EXTERNAL] RE: Status", "9", "fifth"),
                mail("cy@example.net", "Re: Status", "11", "sixth"),
                mail(BO, "Figures", "12", "seventh").header("Thread-Index", "AdQAAAAAAQIDBAUGBwgJCgsMDQ4PEAAAAAAB"));
    }

    private List<String> textsOf(ThreadId thread) {
        var request = new EmailReading.Request(List.of(), thread, false, false, false, false);
        return server.call(EmailReading.class, reading -> reading.read(request, null)).emails().stream()
                .map(entry -> entry.content().text())
                .toList();
    }

    private List<ThreadId> listedThreadIds() {
        return server.list("").stream().map(EmailSummary::threadId).toList();
    }

    private void assertThreads() {
        assertThat(listedThreadIds().stream().map(this::textsOf).distinct())
                .containsExactlyInAnyOrder(
                        List.of("first", "second", "third", "seventh"), List.of("fourth", "fifth"), List.of("sixth"));
    }

    private void update(String... statements) {
        server.bean(Database.class).run(transaction -> List.of(statements).forEach(transaction::update));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void repliesFindTheirParentsInEitherOrder(boolean newestFirst) throws IOException {
        server.mirror(imap);
        for (Mail mail : newestFirst ? oldestFirst().reversed() : oldestFirst()) {
            imap.deliver(mail);
            server.awaitMirror();
        }

        assertThreads();
        assertThat(listedThreadIds().stream().distinct()).hasSize(3);
    }

    @Test
    void theMailThatAReplyQuotesIsPreferredToTheNearest() throws IOException {
        imap.deliver(mail(ANN, "Status", "2", "This week we sold ten chairs."));
        imap.deliver(mail(ANN, "Status", "9", "This week we sold no tables."));
        imap.deliver(mail(BO, "Re: Status", "10", "Good.\n\nAnn wrote:\n> This week we sold ten chairs."));
        server.mirror(imap);

        assertThat(textsOf(server.only("good").threadId())).containsExactly("This week we sold ten chairs.", "Good.");
    }

    @Test
    void aReplyThatQuotesAnotherMailWaitsForThatOne() throws IOException {
        imap.deliver(mail(ANN, "Question", "9", "How do I mend the shed?"));
        imap.deliver(mail(BO, "Re: Question", "10", "Ten.\n\nAnn wrote:\n> What does the ferry cost these days?"));
        server.mirror(imap);
        assertThat(textsOf(server.only("shed").threadId())).hasSize(1);

        imap.deliver(mail(ANN, "Question", "2", "What does the ferry cost these days?"));
        server.awaitMirror();
        assertThat(textsOf(server.only("ten").threadId()))
                .containsExactly("What does the ferry cost these days?", "Ten.");
    }

    @Test
    void aPurgeDeletesTheLinksOfEmptiedThreadsOnly() throws IOException {
        oldestFirst().forEach(imap::deliver);
        server.mirror(imap);
        update(
                "delete from placement where email_id in (select id from email where thread_key <> (select max(thread_key) from email))",
                "update email set unplaced_at = 0");

        server.bean(DeletedEmailPurger.class).run("work", server.clock.instant());

        server.bean(Database.class)
                .run(transaction -> assertThat(transaction.numbers("select distinct thread_key from thread_link"))
                        .hasSize(1)
                        .isEqualTo(transaction.numbers("select distinct thread_key from email")));
    }

    @Test
    void aRederivationJoinsWhatAnEarlierReleaseLeftApartAndChangesNoId() throws IOException {
        oldestFirst().forEach(imap::deliver);
        server.mirror(imap);
        assertThreads();
        Database database = server.bean(Database.class);
        Map<Long, ThreadId> released = new HashMap<>();
        database.run(transaction -> transaction.forEach(
                "select id, message_id from email",
                row -> released.put(row.getLong(1), ThreadId.of("work", row.getString(2)))));
        update("delete from unlinked_reply", "delete from thread_digests");
        database.run(transaction -> released.forEach((key, id) -> {
            transaction.update("update email set thread_key = id, thread_id = ? where id = ?", id.value(), key);
            transaction.update(
                    "update thread_link set thread_key = ?, thread_id = link where link = ?", key, id.value());
        }));
        Map<ThreadId, List<String>> before = Maps.toMap(released.values(), this::textsOf);
        assertThat(before.values()).allMatch(texts -> texts.size() == 1);
        List<ThreadId> listed = listedThreadIds();

        // A job may take a chunk twice.
        for (int round = 0; round < 2; round++) {
            server.bean(EmailReparser.class).reparse("work", List.copyOf(released.keySet()), (transaction, keys) -> {});
        }

        assertThreads();
        before.forEach((id, texts) -> assertThat(textsOf(id)).containsAll(texts));
        assertThat(listedThreadIds()).isEqualTo(listed);

        database.run(transaction -> {
            ErasableEmails all = ErasableEmails.all(transaction, "work");
            all.erase(all.next(100));
            assertThat(transaction.numbers("select 1 from thread_digests union select 1 from unlinked_reply"))
                    .isEmpty();
        });
    }
}
