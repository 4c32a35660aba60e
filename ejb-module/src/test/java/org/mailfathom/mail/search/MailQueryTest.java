package org.mailfathom.mail.search;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.ScriptedImap;

/** One mailbox, and what each query and filter finds in it. Each mail goes by the first word of its subject. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MailQueryTest {
    private final ScriptedImap imap = new ScriptedImap();
    private final TestServer server = new TestServer();

    @BeforeAll
    void fill() throws IOException {
        Mail question = Mail.about("question about the roof")
                .from("Cy Dahl <cy@builders.example.net>")
                .header("Cc", "Bo Berg <bo@example.com>")
                .header("Bcc", "shop@xn--bcher-kva.example")
                .saying("Red tiles or green slate?");
        deliver(question, "2024-01-10", "INBOX");
        deliver(
                Mail.about("answer Re: the roof")
                        .replyingTo(question)
                        .from("Ann <HELLO@example.org>")
                        .header("To", "cy@builders.example.net")
                        .saying("Green tiles."),
                "2024-01-11",
                "Sent");
        imap.setFlags(
                "INBOX",
                deliver(
                        Mail.about("invoice No. 2024-17")
                                .saying("x ".repeat(3_000))
                                .with("Bill March.pdf", "application/pdf", new byte[9]),
                        "2024-03-01",
                        "INBOX"),
                "\\Seen",
                "\\Flagged",
                "$Paid");
        deliver(
                Mail.about("digest").from("news@letters.example").header("List-Id", "Garden <garden.letters.example>"),
                "2024-03-05",
                "Mailing Lists/Garden");
        deliver(
                Mail.about("latin")
                        .saying("Le CAFÉ de l'été, Straße, Łódź, İstanbul, co\u0308ln, ＡＢＣ１２３, Ёлка, ΟΔΟΣ 🎉"),
                "2024-04-01",
                "INBOX");
        deliver(
                Mail.about("unspaced").saying("明日は東京駅でコーヒー。我们下周开会。สวัสดีครับผม 회의는 내일입니다 مَرْحَبًا नमस्ते"),
                "2024-04-02",
                "INBOX");
        deliver(Mail.about("spoof").from("\"bo@example.com\" <mallory@evil.example>"), "2024-05-01", "INBOX");
        deliver(Mail.about("junk tiles"), "2024-06-01", "Junk");
        imap.create("Trash");
        deliver(Mail.about("trashed tiles"), "2024-06-02", "Trash/Old");
        imap.deliver(
                Mail.about("recent")
                        .saying("Meet at 10:30, see http://example.com/a and use --force")
                        .bytes(),
                Instant.now().minus(Duration.ofDays(2)));
        server.poll = Duration.ofMillis(500);
        server.mirror(imap, "aliases: [hello@example.org]");
    }

    private long deliver(Mail mail, String day, String folder) {
        return imap.deliver(mail.bytes(), Instant.parse(day + "T12:00:00Z"), folder);
    }

    @AfterAll
    void stop() throws IOException {
        server.close();
        imap.close();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tiles | answer question
            red tiles | question
            "green tiles" | answer
            “green tiles | answer
            tiles -red | answer
            tiles -"red tiles" | answer
            red OR 2024-17 | invoice question
            tiles red OR nothing | question
            (red slate) OR (bill march) | invoice question
            roof -(red OR blue) | answer
            red AND slate) | question
            ((red | question
            from:cy | question
            from:"Cy Dahl" | question
            from: cy | question
            in:trash | trashed
            FROM:CY@builders.example.net | question
            from:@example.net | question
            from:@ample.net |
            from:me | answer
            from:(cy OR me) | answer question
            from:bo@example.com after:2024/4/2 | recent unspaced
            to:cy | answer
            cc:bo | question
            bcc:shop@bücher.example | question
            bcc:@xn--bcher-kva.example bcc:bücher | question
            bcc:bo |
            -to:me | answer
            subject:roof -subject:re | question
            subject:tiles |
            in:sent | answer
            in:spam | junk
            in:anywhere tiles | trashed junk answer question
            -in:inbox | digest answer
            in:"Mailing Lists/Garden" | digest
            label:mailing-lists-garden | digest
            label:$paid | invoice
            is:read | invoice
            is:unread before:2024-03-06 | digest answer question
            is:starred | invoice
            has:attachment | invoice
            filename:pdf | invoice
            filename:"bill march.pdf" | invoice
            list:garden.letters.example | digest
            after:2024-03-01 before:2024-03-05 | invoice
            newer_than:3d | recent
            newer_than:1d |
            older_than:1m tiles | answer question
            larger:5k | invoice
            smaller:5K has:attachment |
            is:awaiting-reply | answer
            is:unanswered before:2024-04-01 | invoice
            cafe ETE strasse lodz istanbul cöln abc123 елка οδος | latin
            🎉 | latin
            東京 | unspaced
            東京駅 コーヒー | unspaced
            京東 |
            开会 | unspaced
            ครับ | unspaced
            회의 | unspaced
            مرحبا नमस्ते | unspaced
            10:30 http://example.com/a --force | recent
            Re: roof? | answer
            ?!* |
            """)
    void aQueryFindsExactly(String query, String expected) {
        assertThat(names(server.list(query))).isEqualTo(requireNonNullElse(expected, ""));
        assertThat(server.count(query).total()).isEqualTo(server.list(query).size());
        assertThat(server.search(query).matches()).map(EmailMatch::summary).containsAll(server.list(query));
        if (query.matches("(-?\\w+:\\S+ ?)+|\"[^\"]+\"")) {
            assertThat(server.search(query).matches()).hasSameSizeAs(server.list(query));
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {folders: ['role:sent', junk]} | junk answer
            {senderAddress: Hello@Example.org} | answer
            {recipientAddress: bo@example.com} | question
            {subjectFragment: 'E NO. 20'} | invoice
            {subjectFragment: '*'} |
            {receivedOnOrAfter: '2024-03-01T13:00:00+01:00', receivedBefore: '2024-03-05T12:00:00Z'} | invoice
            {isRemotelySeen: true} | invoice
            {isRemotelyFlagged: false, hasAttachments: false, receivedBefore: '2024-03-06'} | digest answer question
            {keyword: $PAID} | invoice
            {includeJunkMail: true, subjectFragment: tiles} | trashed junk
            """)
    void aFilterFindsExactly(String filters, String expected) {
        assertThat(names(server.list("", TestServer.filters(filters)))).isEqualTo(requireNonNullElse(expected, ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            after:01/02/2024 | after: takes a date with the year first
            newer_than:soon | newer_than: takes a number
            larger:big | larger: takes bytes
            (((((((((((a | more than 10 parentheses
            """)
    void whatCannotBeMeantIsRefusedRatherThanAnsweredWithNothing(String query, String expected) {
        assertThatThrownBy(() -> server.count(query))
                .hasMessageStartingWith("invalid_argument")
                .hasMessageContaining(expected);
    }

    @Test
    void anUnknownOperatorIsSearchedAsTextAndNamed() {
        assertThat(server.count("red:tiles"))
                .extracting(EmailCounter.Counted::total, EmailCounter.Counted::warnings)
                .containsExactly(1, List.of("red: is not an operator, and was searched as text."));
        assertThat(List.of("red NOT slate", "red | slate", "{red slate}", "til*", "from:"))
                .allSatisfy(query -> assertThat(server.count(query).warnings()).hasSize(1));

        assertThat(server.count("is:important in:nowhere").warnings()).hasSize(2);
        assertThat(server.count("10:30 http://example.com Re: roof").warnings()).isEmpty();
    }

    @Test
    void aSubjectHitRanksFirstAndSnippetsMarkTheHits() {
        assertThat(server.search("\"green slate\" RED").matches().getFirst().snippets())
                .containsExactly("**Red** tiles or **green slate**?");
        assertThat(server.search("東京駅").matches().getFirst().snippets().getFirst())
                .contains("明日は**東京駅**で");
        assertThat(server.search("in:anywhere tiles").matches().subList(0, 2))
                .allMatch(match -> match.summary().subject().contains("tiles")
                        && match.snippets().isEmpty());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SENDER | bo@example.com 1 0, cy@builders.example.net 1 1, hello@example.org 1 1, news@letters.example 1 1
            DOMAIN | builders.example.net 1 1, example.com 1 0, example.org 1 1, letters.example 1 1
            LIST | garden.letters.example 1 1
            FOLDER | INBOX 2 1, Mailing Lists/Garden 1 1, Sent 1 1
            MONTH | 2024-03 2 1, 2024-01 2 2
            """)
    void countsAreGrouped(EmailCounter.GroupBy groupBy, String expected) {
        EmailCounter.Counted counted = server.call(
                EmailCounter.class,
                emailCounter -> emailCounter.count("before:2024-04-01", EmailFilters.NONE, groupBy, null));

        assertThat(counted.total()).isEqualTo(4);
        assertThat(counted.groups().stream()
                        .map(group -> group.key() + " " + group.count() + " " + group.unread())
                        .collect(joining(", ")))
                .isEqualTo(expected);
    }

    @Test
    void noQueryUpToTheLimitFailsExceptByARefusal() {
        var random = new Random(5);
        List<String> pieces = List.of(
                "(",
                ")",
                "\"",
                "-",
                " ",
                " ",
                " OR ",
                " AND ",
                "from:",
                "in:",
                "is:",
                "subject:",
                "tiles",
                "me",
                "@",
                ":",
                "*",
                "\\",
                "語",
                "😀",
                "\u0000");
        List<String> queries = new ArrayList<>(List.of(
                "a ".repeat(500),
                "語 ".repeat(500),
                "-a ".repeat(333),
                "to:a ".repeat(200),
                "語".repeat(1_000),
                "(-a)".repeat(250)));
        IntStream.range(0, 400)
                .forEach(round -> queries.add("x"
                        + random.ints(random.nextInt(12), 0, pieces.size())
                                .mapToObj(pieces::get)
                                .collect(joining())));

        queries.forEach(query -> assertThat(server.search(query).matches())
                .as(query)
                .hasSizeGreaterThanOrEqualTo(server.count(query).total()));
        assertThat(server.list("", TestServer.filters("{subjectFragment: " + "ab".repeat(128) + "}")))
                .isEmpty();
        assertThatThrownBy(() -> server.count("a".repeat(1_001))).hasMessageContaining("longer than 1000");
    }

    private static String names(List<EmailSummary> emails) {
        return emails.stream()
                .map(email -> email.subject().replaceFirst(" .*", ""))
                .collect(joining(" "));
    }
}
