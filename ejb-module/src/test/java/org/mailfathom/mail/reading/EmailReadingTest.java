package org.mailfathom.mail.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mailfathom.mail.ThreadId;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Pages;

class EmailReadingTest extends MirrorTestBase {

    @Test
    void oneSubjectAloneMakesNoThread() throws IOException {
        Mail north = Mail.about("[North] Status");
        imap.deliver(north);
        imap.deliver(Mail.about("[South] Status"));
        imap.deliver(Mail.about("[North] Status"));
        imap.deliver(Mail.about("SV: Status").replyingTo(north));
        server.mirror(imap);

        List<ThreadId> threads =
                server.list("").reversed().stream().map(EmailSummary::threadId).toList();
        assertThat(threads.subList(0, 3)).doesNotHaveDuplicates();
        assertThat(threads.get(3)).isEqualTo(threads.getFirst());
    }

    @Test
    void aLateMailJoinsTwoThreadsAndBothIdsLeadToTheWhole() throws IOException {
        imap.deliver(Mail.about("first").header("Message-ID", "<a@x>").header("Date", "3 Jan 2024 10:00 +0000"));
        imap.deliver(Mail.about("third").header("In-Reply-To", "<b@x>").header("Date", "1 Jan 2024 10:00 +0000"));
        server.mirror(imap);
        List<ThreadId> apart =
                server.list("").stream().map(EmailSummary::threadId).toList();
        assertThat(apart).doesNotHaveDuplicates();

        imap.deliver(Mail.about("second")
                .header("Message-ID", "<b@x>")
                .header("In-Reply-To", "<a@x>")
                .header("Date", "2 Jan 2024 10:00 +0000"));
        server.awaitMirror();

        assertThat(server.list("").stream().map(EmailSummary::threadId).distinct())
                .hasSize(1);
        for (ThreadId thread : apart) {
            assertThat(all(new EmailReading.Request(List.of(), thread, false, false, false, false)))
                    .map(content -> content.summary().subject())
                    .containsExactly("first", "second", "third");
        }
    }

    @Test
    void mailsThatAnswerEachOtherInACircleAreAllRead() throws IOException {
        imap.deliver(Mail.about("one").header("Message-ID", "<a@x>").header("In-Reply-To", "<b@x>"));
        imap.deliver(Mail.about("two").header("Message-ID", "<b@x>").header("In-Reply-To", "<a@x>"));
        server.mirror(imap);

        assertThat(all(new EmailReading.Request(List.of(), server.only("one").threadId(), false, false, false, false)))
                .hasSize(2);
    }

    @Test
    void cursorsReachAllOfAThreadOfEighty() throws IOException {
        Mail last = Mail.about("reply 0");
        imap.deliver(last);
        for (int number = 1; number < 80; number++) {
            last = Mail.about("reply " + number).replyingTo(last).saying("word ".repeat(300));
            imap.deliver(last);
        }
        server.mirror(imap);

        List<EmailContent> read = all(
                new EmailReading.Request(List.of(), server.only("subject:79").threadId(), false, false, false, false));

        assertThat(read.stream().map(content -> content.summary().subject()).distinct())
                .containsExactlyElementsOf(IntStream.range(0, 80)
                        .mapToObj(number -> "reply " + number)
                        .toList());
    }

    @Test
    void thePagesOfALongMailJoinToExactlyItsTextItsHtmlAndItsAttachments() throws IOException {
        String text = "😀\"".repeat(60_000);
        String file = "語😀\\".repeat(15_000);
        imap.deliver(Mail.about("long")
                .html("<p>" + text + "</p>")
                .with("a.txt", "text/plain; charset=utf-8", file.getBytes(UTF_8))
                .with("b.bin", "image/png", new byte[5])
                .with("c.txt", "text/plain", "end".getBytes(UTF_8)));
        server.mirror(imap);

        List<EmailContent> pieces = all(new EmailReading.Request(
                List.of(server.only("").storedEmailId().value()), null, false, true, true, false));

        assertThat(pieces.stream().map(EmailContent::text).collect(joining()).equals(text))
                .isTrue();
        assertThat(pieces.stream()
                        .map(EmailContent::sanitizedHtml)
                        .collect(joining())
                        .contains(text))
                .isTrue();
        List<EmailContent.File> files = pieces.stream()
                .flatMap(content -> content.attachments().stream())
                .toList();
        assertThat(files.stream()
                        .map(EmailContent.File::text)
                        .filter(Objects::nonNull)
                        .collect(joining())
                        .equals(file + "end"))
                .isTrue();
        assertThat(files)
                .filteredOn(listed -> listed.textUnavailable() != null)
                .map(EmailContent.File::fileName)
                .containsExactly("b.bin");
        assertThat(pieces.subList(0, pieces.size() - 1)).allMatch(EmailContent::truncated);
        assertThat(pieces.getLast().truncated()).isNull();
    }

    @Test
    void thousandsOfRecipientsAndHundredsOfFilesPushNothingOut() throws IOException {
        List<String> people = IntStream.range(0, 2_000)
                .mapToObj(number -> "person" + number + "@example.com")
                .toList();
        Mail mail = Mail.about("\"".repeat(5_000))
                .header("To", String.join(",\n ", people))
                .header("Cc", String.join(",\n ", people));
        IntStream.range(0, 200).forEach(number -> mail.with(number + "x".repeat(300), "image/png", new byte[1]));
        imap.deliver(mail);
        server.mirror(imap);
        EmailSummary summary = server.only("");

        List<EmailContent> pieces = all(
                new EmailReading.Request(List.of(summary.storedEmailId().value()), null, false, false, false, true));

        assertThat(pieces.getFirst().text()).isEqualTo("Nothing more to say.");
        assertThat(summary.toAddresses().size() + summary.moreToAddresses()).isEqualTo(2_000);
        assertThat(Stream.concat(
                                summary.toAddresses().stream(),
                                pieces.stream().flatMap(content -> content.toAddresses().stream()))
                        .toList())
                .isEqualTo(people);
        assertThat(pieces.stream()
                        .flatMap(content -> content.ccAddresses().stream())
                        .toList())
                .isEqualTo(people);
        assertThat(pieces.stream().flatMap(content -> content.attachments().stream()))
                .hasSize(200);
    }

    @Test
    void historyIsFoldedUnlessAskedForAndOneBadIdFailsAlone() throws IOException {
        imap.deliver(Mail.about("Re: lunch")
                .saying("Yes, at noon.\n\nOn Mon, 1 Jan 2024, Ann <ann@example.org> wrote:\n> Shall we have lunch?"));
        server.mirror(imap);
        String id = server.only("shall").storedEmailId().value();

        EmailReading.Page page = server.call(
                EmailReading.class,
                reading -> reading.read(
                        new EmailReading.Request(List.of("nonsense", id), null, false, false, false, false), null));

        assertThat(page.emails().getFirst().failure().code()).isEqualTo("not_found");
        assertThat(page.emails().getLast().content())
                .extracting(EmailContent::text, EmailContent::quotedTextFolded)
                .containsExactly("Yes, at noon.", true);
        assertThat(all(new EmailReading.Request(List.of(id), null, true, false, false, false))
                        .getFirst()
                        .text())
                .endsWith("> Shall we have lunch?");
    }

    @Test
    void aLinkDiesWithItsTimeItsCredentialOrItsMail() throws IOException {
        long uid = imap.deliver(Mail.about("bill").with("bill.txt", "text/plain", "42".getBytes(UTF_8)));
        server.moreCredentials = "{name: guest, apiKey: 'file:other-key'}";
        server.mirror(imap);
        var request = new EmailReading.Request(
                List.of(server.only("").storedEmailId().value()), null, false, false, false, true);
        Function<String, String> linkFor =
                credential -> server.as(credential, EmailReading.class, reading -> reading.read(request, null))
                        .emails()
                        .getFirst()
                        .content()
                        .attachments()
                        .getFirst()
                        .downloadUrl();
        String guests = linkFor.apply("guest");
        String own = linkFor.apply("assistant");
        assertThat(server.download(guests)).contains("42".getBytes(UTF_8));

        for (String guest : List.of(
                "",
                "{name: guest, apiKey: 'file:other-key', accounts: []}",
                "{name: guest, apiKey: 'file:other-key', permissions: []}")) {
            server.moreCredentials = guest;
            server.mirror(imap);
            assertThat(server.download(guests)).isEmpty();
            assertThat(server.download(own)).isPresent();
        }

        server.clock.advance(AttachmentLinks.LIFETIME);
        assertThat(server.download(own)).isEmpty();

        String fresh = linkFor.apply("assistant");
        imap.expunge("INBOX", uid);
        server.awaitMirror();
        assertThat(server.download(fresh)).isEmpty();
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiter = '|', textBlock = """
            pass from mx.example.org                                  | []               | AUTHENTICATED
            fail from mx.example.org, pass from mx.example.org        | []               | FAILED
            pass from mx.google.com                                   | []               | NOT_ESTABLISHED
            pass from notexample.org                                  | []               | NOT_ESTABLISHED
            received, pass from mx.example.org                        | []               | NOT_ESTABLISHED
            none from mx.example.org, pass from mx.example.org        | []               | NOT_ESTABLISHED
            received, pass from mx.host.example                       | [MX.host.example] | AUTHENTICATED
            none from other.example, pass from mx.host.example        | [mx.host.example] | NOT_ESTABLISHED
            """)
    void onlyTheAccountsOwnServerCanVouchForASender(
            String trace, String trusted, SenderVerification.AuthorAuthentication expected) throws IOException {
        String headers = Splitter.on(", ")
                .splitToStream(trace)
                .map(line -> line.equals("received")
                        ? "Received: from out.example.com by mx.example.org\r\n"
                        : line.replaceFirst(
                                "(\\w+) from (.*)", "Authentication-Results: $2; dmarc=$1 header.from=example.com\r\n"))
                .collect(joining());
        imap.deliver((headers + new String(Mail.about("hello").bytes(), UTF_8)).getBytes(UTF_8), Instant.EPOCH);
        server.mirror(imap, "authenticationServers: " + trusted);

        assertThat(server.read(server.only("")).content().senderVerification().authorAuthentication())
                .isEqualTo(expected);
    }

    private List<EmailContent> all(EmailReading.Request request) {
        List<EmailContent> contents = new ArrayList<>();
        Pages.follow(
                cursor -> server.call(EmailReading.class, reading -> reading.read(request, cursor)),
                EmailReading.Page::nextCursor,
                page -> page.emails().forEach(entry -> contents.add(entry.content())));
        return contents;
    }
}
