package org.mailfathom.mail.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mailfathom.mail.mailbox.EmailSummary;
import org.mailfathom.platform.core.ClasspathText;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.ScriptedImap;

/** One mailbox in many languages, and what a search and a list find in it. Each mail goes by its subject. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LanguageSearchTest {
    private final ScriptedImap imap = new ScriptedImap();
    private final TestServer server = new TestServer();

    @BeforeAll
    void fill() throws IOException {
        for (String name : List.of("arabic", "german-compound", "iban", "russian", "umlaut")) {
            Splitter.onPattern("(?m)^From .*\\R")
                    .omitEmptyStrings()
                    .split(ClasspathText.of(LanguageSearchTest.class, name + ".mbox"))
                    .forEach(mail -> imap.deliver(mail.replaceAll("\\R", "\r\n").getBytes(UTF_8), Instant.now()));
        }
        imap.deliver(Mail.about("english")
                .saying("Mr Muller is a poet, and the corn is in the market. It costs 3704 dollars."));
        imap.deliver(Mail.about("hyphen").saying("Der Miet-Vertrag ist in der Post, und die Handyverträge auch."));
        imap.deliver(Mail.about("french").saying("Voici l'attestation de l’or et les factures."));
        imap.deliver(Mail.about("turkish").saying("İstanbul'daki siparişleriniz için teşekkürler."));
        imap.deliver(Mail.about("hebrew").saying("מצורף הדו\"ח עם הַחֶשְׁבּוֹנִיּוֹת"));
        imap.deliver(Mail.about("PK-2207")
                .from("Jörg Øster <j@example.net>")
                .saying("Call me on +49 (0)30 1234 5678 today."));
        imap.deliver(Mail.about("file")
                .with(
                        "a.txt",
                        "text/plain; charset=utf-8",
                        "Los contratos firmados de la empresa: NL91ABNA0417164300".getBytes(UTF_8)));
        server.poll = Duration.ofMillis(500);
        server.mirror(imap);
        await().until(() -> server.count("empresa").total() == 1);
    }

    @AfterAll
    void stop() throws IOException {
        server.close();
        imap.close();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Rechnung | german-compound 0 | **Stromrechnung**
            die Rechnungen für den Strom | german-compound 0 | **Stromrechnung**
            Rechnungen AND Monate | german-compound 0 | für den **Monat**
            Mietvertrag | hyphen | **Miet-Vertrag**
            Handy | hyphen | **Handyverträge**
            "Mueller" | umlaut 0, umlaut 1 | ller** hat
            "Frau Müller" | umlaut 0, umlaut 1 | ller** hat
            Müller | english, umlaut 0, umlaut 1 | ller**
            договор | russian 0, russian 1 | **договор
            по договорам на подписи | russian 0, russian 1 | **договор
            فاتورة | arabic 0 | **الفاتورة**
            חשבונית | hebrew | **הַחֶשְׁבּוֹנִיּוֹת**
            הדו"ח | hebrew | **הדו"ח**
            d'attestations | french | l'**attestation**
            d'or | french | l’**or**
            sipariş İSTANBUL'dan | turkish | **İstanbul**'daki **siparişleriniz**
            contrato | file | **contratos**
            DE89370400440532013000 | iban 0 | **DE89 3704 0044 0532 0130 00**
            DE89 3704 0044 0532 0130 00 | iban 0 | **DE89 3704 0044 0532 0130 00**
            NL91 ABNA 0417 1643 00 | file | **NL91ABNA0417164300**
            030/12345678 | PK-2207 | **49 (0)30 1234 5678**
            "on 030 123 456 78 today" | PK-2207 | **49 (0)30 1234 5678**
            """)
    void aSearchFindsAndMarksTheForms(String query, String expected, String marked) {
        EmailSearch.Found found = server.search(query);

        assertThat(subjectsOf(Lists.transform(found.matches(), EmailMatch::summary)))
                .isEqualTo(expected);
        assertThat(found.matches())
                .allSatisfy(match -> assertThat(match.snippets().getFirst()).contains(marked));
        assertThat(found.warnings()).isEmpty();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "Müller" | english, umlaut 0, umlaut 1
            "Mueller" | umlaut 0, umlaut 1
            Muller | english, umlaut 0
            Frau -Mueller |
            "Frau Mueller hat heute" | umlaut 0
            from:joerg from:Oester | PK-2207
            "pöt" | english
            "pot" |
            Rechnung |
            договор |
            الفاتوره | arabic 0
            DE89370400440532013000 | iban 0
            DE89 37040044 0532013000 | iban 0
            "pay to DE89370400440532013000 by Friday" | iban 0
            "pay by DE89370400440532013000" |
            "0044 0532" | iban 0
            3704 0130 | iban 0
            NL91 ABNA 0417 1643 00 | file
            (030) 1234-5678 | PK-2207
            CALL 030 12345678 | PK-2207
            FAX 030 12345678 |
            +493012345678 | PK-2207
            +31 30 1234 5678 |
            subject:pk2207 | PK-2207
            """)
    void aListMatchesWholeWordsInAnySpelling(String query, String expected) {
        assertThat(subjectsOf(server.list(query))).isEqualTo(Strings.nullToEmpty(expected));
        assertThat(server.count(query).total()).isEqualTo(server.list(query).size());
        assertThat(server.search(query).matches()).map(EmailMatch::summary).containsAll(server.list(query));
    }

    @Test
    void theStemsOfOtherLanguagesFindNoEnglishMail() {
        assertThat(server.found("corner AND marks")).isEmpty();
        assertThat(server.found("corner OR marks")).isEmpty();
    }

    @Test
    void aTypoIsCorrectedToAWordInAnyLanguage() {
        assertThat(server.search("Stromrechnnug").warnings())
                .containsExactly("stromrechnnug was also searched as stromrechnung.");
        assertThat(server.found("догавора")).containsExactlyInAnyOrder("russian 0", "russian 1");
    }

    @Test
    void theLastWordOfALongQueryIsFoundInItsFormsToo() {
        String others = IntStream.range(0, 46)
                .mapToObj(number -> "xq" + (char) ('a' + number / 26) + (char) ('a' + number % 26) + "en")
                .collect(joining(" "));

        assertThat(server.found(others + " Rechnung")).containsExactly("german-compound 0");
    }

    private static String subjectsOf(List<EmailSummary> emails) {
        return emails.stream().map(EmailSummary::subject).sorted().collect(joining(", "));
    }
}
