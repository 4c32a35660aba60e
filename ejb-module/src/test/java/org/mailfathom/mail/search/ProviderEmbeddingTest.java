package org.mailfathom.mail.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.mailfathom.platform.lifecycle.TestServer.eventually;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mailfathom.platform.blobs.BlobStore;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.platform.maintenance.CompactionScheduler;
import org.mailfathom.platform.search.EmbeddingAdministration;
import org.mailfathom.platform.search.EmbeddingSwitchJob;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.StandInProvider;

/** Against a stand-in for the provider. The test takes the batch job's steps itself; {@code ModelsIT} runs the job. */
class ProviderEmbeddingTest extends MirrorTestBase {
    private final StandInProvider provider = new StandInProvider();

    @BeforeEach
    void fill() {
        imap.deliver(Mail.about("Rex").saying("The dog is well."));
        imap.deliver(Mail.about("Garage").saying("The car is ready. We charged 4111 1111 1111 1111."));
        imap.deliver(Mail.about("Diagnosis"), "Private");
    }

    @AfterEach
    void stopTheProvider() {
        provider.close();
    }

    @Test
    void nothingIsSentBeforeActivationAndThenNoSecretAndNoHiddenMail() throws IOException {
        start("first", "");
        assertThat(server.search("hound").retrievalMode()).isEqualTo(EmailSearch.Mode.LEXICAL);
        assertThat(admin(EmbeddingAdministration::status).activationOutstanding())
                .isTrue();
        EmbeddingAdministration.Progress estimate =
                admin(EmbeddingAdministration::preview).estimate();
        assertThat(provider.requests).isEmpty();

        activateAndBuild();

        assertThat(estimate.outstandingEmailCount()).isEqualTo(2);
        assertThat(admin(EmbeddingAdministration::status).spend().consumedInputCharacterCount())
                .isEqualTo(String.join("", provider.embedded()).length())
                .isCloseTo(estimate.outstandingCharacterCount(), withinPercentage(10));
        assertThat(server.found("hound password: hunter2!")).containsExactly("Rex");
        imap.deliver(Mail.about("Due").saying("Here is the bill."));
        eventually(() -> assertThat(server.found("invoice")).containsExactly("Due"));
        assertThat(provider.embedded().toString())
                .contains("[redacted:card]")
                .doesNotContain("4111", "Diagnosis", "hunter2");
    }

    @Test
    @Tag("store")
    void theOldVectorsServeUntilTheNewAreCompleteAndAfterACancel() throws IOException {
        start("first", "");
        activateAndBuild();
        start("second", "");
        admin(EmbeddingAdministration::activate);
        EmbeddingSwitchJob job = server.bean(EmbeddingSwitchJob.class);
        job.embed(job.next().subList(0, 1));
        job.switchIfComplete();

        assertThat(admin(EmbeddingAdministration::status).building().progress().embeddedEmailCount())
                .isEqualTo(1);
        assertThat(modelThatFindsTheDog()).isEqualTo("first");
        assertThat(admin(EmbeddingAdministration::cancel).outcome()).isEqualTo("Cancelled");
        assertThat(job.next()).isEmpty();
        assertThat(modelThatFindsTheDog()).isEqualTo("first");

        activateAndBuild();
        assertThat(modelThatFindsTheDog()).isEqualTo("second");
        eventually(() ->
                assertThat(numbers("select count(*) from email_embedding")).containsExactly(2L));
    }

    @ParameterizedTest
    @CsvSource({
        "intfloat/multilingual-e5-large, 'query: ', 'passage: '",
        "nomic-embed-text:latest, 'search_query: ', 'search_document: '",
        "'mail, queryPrefix: \"Q:\", passagePrefix: \"P:\"', 'Q: ', 'P: '"
    })
    void aModelGetsThePrefixesThatItWasTrainedWith(String model, String query, String passage) throws IOException {
        start(model, "");
        activateAndBuild();
        assertThat(provider.embedded()).hasSize(2).allMatch(text -> text.startsWith(passage));

        assertThat(server.found("hound")).containsExactly("Rex");
        assertThat(provider.embedded().getLast()).isEqualTo(query + "hound");
    }

    @Test
    void vectorsThatWereMadeWithNoPrefixMeetNoneUntilTheyAreReplaced() throws IOException {
        start("nomic-embed-text", ", queryPrefix: none, passagePrefix: none");
        activateAndBuild();
        start("nomic-embed-text", "");
        imap.deliver(Mail.about("Due").saying("Here is the bill."));
        eventually(() -> assertThat(server.found("invoice")).containsExactly("Due"));
        assertThat(provider.embedded()).noneMatch(text -> text.startsWith("search_"));
        assertThat(admin(EmbeddingAdministration::status).activationOutstanding())
                .isTrue();

        provider.requests.clear();
        activateAndBuild();
        assertThat(server.found("hound")).containsExactly("Rex");
        assertThat(provider.embedded()).hasSize(4).allMatch(text -> text.startsWith("search_"));
    }

    @Test
    void aDeploymentAtAzureEmbeds() throws IOException {
        server.search = "semantic: provider, provider: {" + provider.azureSetting("") + "}";
        server.mirror(imap);
        activateAndBuild();

        assertThat(server.found("hound")).containsExactly("Rex");
        assertThat(provider.requests)
                .allMatch(request -> request.path("encoding_format").asText().equals("float"));
    }

    @Test
    void aRestartAndALostIndexPayForNothingTwice() throws IOException {
        start("first", "");
        activateAndBuild();
        server.stop();
        server.deleteIndex();
        provider.requests.clear();

        server.start(TestServer.account("work", imap, "folders: {hidden: [Private]}"));
        server.runJobs();
        server.awaitVectors();

        assertThat(server.found("hound")).containsExactly("Rex");
        assertThat(provider.embedded()).containsExactly("hound");
    }

    @Test
    @Tag("store")
    void vectorsInTheRowsOfTheLastReleaseMoveIntoBlobsAndAreNotPaidForAgain() throws IOException {
        start("first", "");
        activateAndBuild();
        Database database = server.bean(Database.class);
        BlobStore blobs = server.bean(BlobStore.class);
        database.run(transaction -> {
            transaction.batch(
                    "insert into email_vectors (email_id, profile_id, digest, vectors) values (?, ?, 'of an old text', ?)",
                    transaction.list(
                            "select email_id, profile_id, blob_id from email_embedding",
                            row -> List.of(row.getLong(1), row.getLong(2), row.getLong(3))),
                    row -> Transaction.values(
                            row.get(0), row.get(1), blobs.read(row.get(2)).orElseThrow()));
            transaction.update("delete from email_embedding");
        });
        provider.requests.clear();

        // The index reads one of them before the background migration has come to it.
        server.bean(MailIndexer.class).indexNow(numbers("select min(email_id) from email_vectors"));
        assertThat(numbers("select count(*) from email_vectors")).containsExactly(1L);
        start("first", "");
        eventually(
                () -> assertThat(numbers("select email_id from email_vectors")).isEmpty());
        server.bean(CompactionScheduler.class).schedule(Duration.ZERO);
        server.runJobs();
        server.bean(MailIndexer.class).indexNow(numbers("select id from email"));

        assertThat(numbers("select count(digest) from email_embedding")).containsExactly(2L);
        assertThat(server.found("hound")).containsExactly("Rex");
        assertThat(server.found("automobile")).containsExactly("Garage");
        assertThat(provider.embedded()).containsExactly("hound", "automobile");
    }

    @Test
    void theSameTextIsPaidForOnceInEachCompany() throws IOException {
        server.moreSettings = """
                companies: [{id: default}, {id: other}]
                members: [{name: owner}, {name: bo}, {name: cy, company: other}]""";
        server.search = "semantic: provider, provider: {" + provider.setting("first") + "}";
        server.start(
                TestServer.account("work", imap),
                TestServer.account("colleague", imap, "member: bo"),
                TestServer.account("stranger", imap, "member: cy"));
        eventually(() -> assertThat(
                        admin(EmbeddingAdministration::preview).estimate().searchableEmailCount())
                .isEqualTo(9));
        admin(EmbeddingAdministration::activate);

        // One at a time, so that each finds the earlier ones among what is stored.
        EmbeddingSwitchJob job = server.bean(EmbeddingSwitchJob.class);
        job.next().forEach(key -> Uncheck.get(() -> job.embed(List.of(key))));

        assertThat(job.next()).isEmpty();
        assertThat(provider.embedded())
                .filteredOn(text -> text.startsWith("Rex"))
                .hasSize(2);
    }

    @Test
    void theCeilingRefusesAnActivationAndLaterHoldsMailBackUntilTheNextDay() throws IOException {
        start("first", ", dailyCharacterLimit: 10");
        assertThatThrownBy(() -> admin(EmbeddingAdministration::activate)).hasMessageContaining("dailyCharacterLimit");
        start("first", ", dailyCharacterLimit: 200");
        activateAndBuild();

        server.stop();
        IntStream.range(0, 2)
                .forEach(number -> imap.deliver(Mail.about("Due " + number).saying("bill ".repeat(20))));
        start("first", ", dailyCharacterLimit: 200");
        eventually(() -> assertThat(
                        admin(EmbeddingAdministration::status).provider().state())
                .isEqualTo("CeilingReached"));
        eventually(
                () -> assertThat(server.search("is:starred").embeddingBacklog()).isEqualTo(1));
        assertThat(String.join("", provider.embedded())).hasSizeLessThanOrEqualTo(200);

        server.clock.advance(Duration.ofDays(1));
        server.awaitVectors();
    }

    @Test
    void aFailingProviderLeavesSearchByWordsAndIsLeftAloneAsLongAsItAsks() throws IOException {
        start("first", "");
        activateAndBuild();
        provider.requests.clear();
        provider.fault = request -> new StandInProvider.Reply(429, "{}", Map.of("Retry-After", "120"));

        assertThat(List.of(server.search("dog"), server.search("car"))).allSatisfy(found -> {
            assertThat(found.retrievalMode()).isEqualTo(EmailSearch.Mode.LEXICAL);
            assertThat(found.matches()).hasSize(1);
            assertThat(found.warnings().getFirst()).contains("429");
        });
        assertThat(provider.requests).hasSize(1);

        server.clock.advance(Duration.ofSeconds(121));
        provider.fault =
                request -> new StandInProvider.Reply(200, "{\"data\": [{\"index\": 0, \"embedding\": [1, 2]}]}");
        assertThat(server.search("dog").warnings().getFirst()).contains("malformed", "dimensions");
    }

    @Test
    void oneTextThatIsRefusedDoesNotStopTheRest() throws IOException {
        provider.fault = request -> request.toString().contains("Garage") ? new StandInProvider.Reply(400, "{}") : null;
        start("first", "");
        activateAndBuild();

        assertThat(server.found("hound")).containsExactly("Rex");
        assertThat(server.found("car")).containsExactly("Garage");
    }

    @Test
    void oneTextAtWhichTheProviderKeepsFailingIsPassedOver() throws IOException {
        provider.fault = request -> request.toString().contains("Garage") ? new StandInProvider.Reply(500, "{}") : null;
        start("first", "");
        admin(EmbeddingAdministration::activate);
        EmbeddingSwitchJob job = server.bean(EmbeddingSwitchJob.class);

        for (int round = 0; round < 6; round++) {
            job.embed(job.next());
            server.clock.advance(Duration.ofMinutes(10));
        }
        job.switchIfComplete();

        assertThat(server.found("hound")).containsExactly("Rex");
    }

    private void start(String model, String more) throws IOException {
        server.search = "semantic: provider, provider: {" + provider.setting(model) + more + "}";
        server.mirror(imap, "folders: {hidden: [Private]}");
    }

    private void activateAndBuild() throws IOException {
        assertThat(admin(EmbeddingAdministration::activate).outcome()).isEqualTo("ReindexStarted");
        EmbeddingSwitchJob job = server.bean(EmbeddingSwitchJob.class);
        job.embed(job.next());
        job.switchIfComplete();
        assertThat(admin(EmbeddingAdministration::status).building()).isNull();
    }

    private String modelThatFindsTheDog() {
        assertThat(server.found("hound")).containsExactly("Rex");
        return provider.requests.getLast().path("model").asText();
    }

    private List<Long> numbers(String sql) {
        return server.bean(Database.class).call(transaction -> transaction.numbers(sql));
    }

    private <R> R admin(Function<EmbeddingAdministration, R> call) {
        return server.as("operator", EmbeddingAdministration.class, call);
    }
}
