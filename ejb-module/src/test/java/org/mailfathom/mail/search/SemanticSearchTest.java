package org.mailfathom.mail.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.models.LocalEmbeddingModel;
import org.mailfathom.platform.search.EmbeddingAdministration;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Pages;

/** With the real local model. */
class SemanticSearchTest extends MirrorTestBase {
    @BeforeEach
    void fill() throws IOException {
        imap.deliver(Mail.about("Rex").saying("The vet has vaccinated the puppy, and says that he is healthy."));
        imap.deliver(Mail.about("Garage")
                .from("cy@example.net")
                .saying("The mechanic has replaced the brakes and changed the oil."));
        imap.deliver(Mail.about("Scan")
                .with(
                        "0001.txt",
                        "text/plain",
                        "Tenancy agreement. The landlord lets the flat for a monthly rent.".getBytes(UTF_8)));
        imap.deliver(Mail.about("Kennel").saying("Your dog's medical checkup is due."), "Junk");
        server.search = "semantic: local";
        server.moreCredentials = "{name: guest, apiKey: 'file:other-key', accounts: []}";
        server.mirror(imap);
        server.awaitVectors();
    }

    @Test
    void mailIsFoundByWhatItMeansUnderTheSameFiltersAndScope() {
        assertThat(server.search("dog medical checkup"))
                .extracting(EmailSearch.Found::retrievalMode, EmailSearch.Found::embeddingBacklog)
                .containsExactly(EmailSearch.Mode.HYBRID, 0);
        assertThat(server.found("dog medical checkup")).containsExactly("Rex");
        assertThat(server.found("car repair")).containsExactly("Garage");
        assertThat(server.found("apartment lease")).containsExactly("Scan");
        assertThat(List.of(
                        "car repair -from:cy",
                        "car repair -brakes",
                        "\"car repair\"",
                        "xqzvk wplorb",
                        "volcano eruption"))
                .flatMap(server::found)
                .isEmpty();
        assertThat(server.count("car repair").total()).isZero();
        assertThat(server.call(
                                EmailSearch.class,
                                emailSearch -> emailSearch.search(
                                        "car repair", EmailFilters.NONE, EmailSearch.Mode.LEXICAL, 5, null))
                        .matches())
                .isEmpty();
        assertThat(server.as(
                                "guest",
                                EmailSearch.class,
                                emailSearch -> emailSearch.search(
                                        "car repair", EmailFilters.NONE, EmailSearch.Mode.HYBRID, 5, null))
                        .matches())
                .isEmpty();
    }

    @Test
    void pagesShowEachMatchOnceWhileMoreIsEmbedded() {
        IntStream.range(0, 12)
                .forEach(number -> imap.deliver(
                        Mail.about("Tyres " + number).saying("The car needs " + "new ".repeat(number) + "tyres.")));
        server.awaitMirror();
        server.awaitVectors();
        List<String> expected = server.found("car repair");

        List<String> paged = new ArrayList<>();
        Pages.follow(
                cursor -> server.call(
                        EmailSearch.class,
                        emailSearch -> emailSearch.search(
                                "car repair", EmailFilters.NONE, EmailSearch.Mode.HYBRID, 4, cursor)),
                EmailSearch.Found::nextCursor,
                page -> {
                    page.matches().forEach(match -> paged.add(match.summary().subject()));
                    imap.deliver(Mail.about("later").saying("Vehicle servicing " + paged.size()));
                    server.awaitMirror();
                    server.awaitVectors();
                });

        assertThat(paged).hasSizeGreaterThan(10).isEqualTo(expected);
    }

    @Test
    void aNumberOrAWordOfAnotherLanguageFindsNothingByMeaning() {
        imap.deliver(Mail.about("1").saying("Отправляю вам копию договора. Anbei die Rechnung 2002."));
        imap.deliver(Mail.about("2").saying("Завтра утром встречаемся на вокзале."));
        imap.deliver(Mail.about("3").saying("Wir treffen uns morgen am Bahnhof."));
        imap.deliver(Mail.about("4").saying("2003 2004"));
        server.awaitMirror();
        server.awaitVectors();

        assertThat(List.of("договора", "Rechnung", "2002"))
                .allSatisfy(query -> assertThat(server.found(query)).containsExactly("1"));
    }

    @Test
    void withNoModelSearchGoesByWordsAndSaysSo() {
        server.bean(LocalEmbeddingModel.class).stop();

        EmailSearch.Found found = server.search("brakes");

        assertThat(found.retrievalMode()).isEqualTo(EmailSearch.Mode.LEXICAL);
        assertThat(found.matches()).hasSize(1);
        assertThat(found.warnings()).singleElement().asString().contains("mfctl doctor");
        assertThat(server.as("operator", EmbeddingAdministration.class, EmbeddingAdministration::status)
                        .provider()
                        .state())
                .isEqualTo("CannotLoad");
    }
}
