package org.mailfathom.mail.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mailfathom.platform.lifecycle.TestServer.eventually;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.store.FSDirectory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.embedding.EmbeddingService;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.platform.maintenance.CompactionScheduler;
import org.mailfathom.platform.models.LocalEmbeddingModel;
import org.mailfathom.platform.search.BackgroundEmbedder;
import org.mailfathom.platform.search.EmbeddingAdministration;
import org.mailfathom.platform.search.LocalEmbeddingRounds;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Pages;

/** With the real local model. Two tests take the background task's steps themselves, to look between them. */
class LocalEmbeddingTest extends MirrorTestBase {
    private static final String FILLER = "The committee met again and went through the agenda. ".repeat(15);

    @BeforeEach
    void useTheLocalModel() {
        server.search = "semantic: local";
    }

    @Test
    @Tag("store")
    void inABacklogFirstPassagesComeFirstAndNoMailIsIndexedAgain() throws IOException {
        TestServer.assumeLucene();
        startWithoutEmbedding();
        IntStream.range(0, 70)
                .forEach(number -> imap.deliver(Mail.about("Hello").saying("Greeting " + number % 3)));
        imap.deliver(twoPassages("Minutes", "The physician prescribed antibiotics for the illness."));
        server.awaitMirror();

        embedUntil(() -> progress().embeddedEmailCount() + progress().partlyEmbeddedEmailCount() == 71);
        assertThat(progress().partlyEmbeddedEmailCount()).isEqualTo(1);
        assertThat(server.search("dog").embeddingBacklog()).isEqualTo(1);
        assertThat(server.found("board meeting")).contains("Minutes");
        assertThat(server.found("doctor medicine infection")).isEmpty();

        embedUntil(() -> progress().outstandingEmailCount() == 0);
        assertThat(server.search("dog").embeddingBacklog()).isZero();
        assertThat(server.found("doctor medicine infection")).containsExactly("Minutes");
        server.stop();
        try (var directory = FSDirectory.open(server.home.index())) {
            assertThat(SegmentInfos.readLatestCommit(directory))
                    .allMatch(segment -> segment.getDelCount() == 0 && segment.hasFieldUpdates());
        }
    }

    @Test
    void pagesKeepTheirOrderWhileLaterPassagesAreEmbedded() throws IOException {
        TestServer.assumeLucene();
        startWithoutEmbedding();
        IntStream.range(0, 70)
                .forEach(number -> imap.deliver(Mail.about("Hello").saying("Greeting " + number % 3)));
        IntStream.range(0, 8)
                .forEach(number -> imap.deliver(twoPassages(
                        "Minutes " + number, number % 2 == 0 ? "The board had a meeting." : "Soup needs salt.")));
        server.awaitMirror();
        embedUntil(() -> progress().embeddedEmailCount() + progress().partlyEmbeddedEmailCount() == 78);
        List<String> expected = server.found("board meeting");

        List<String> paged = new ArrayList<>();
        Pages.follow(
                cursor -> server.call(
                        EmailSearch.class,
                        search ->
                                search.search("board meeting", EmailFilters.NONE, EmailSearch.Mode.HYBRID, 3, cursor)),
                EmailSearch.Found::nextCursor,
                page -> {
                    page.matches().forEach(match -> paged.add(match.summary().subject()));
                    embedUntil(() -> progress().outstandingEmailCount() == 0);
                });

        assertThat(paged).hasSizeGreaterThan(3).isEqualTo(expected);
    }

    @Test
    void neitherASearchByWordsNorTheStatusLoadsTheModelBeforeTheFirstSyncIsOver() throws IOException {
        imap.deliver(Mail.about("Rex").saying("The vet has vaccinated the puppy."));
        imap.setDown(true);
        server.start(TestServer.account("work", imap));
        server.call(
                EmailSearch.class,
                search -> search.search("pupy", EmailFilters.NONE, EmailSearch.Mode.LEXICAL, 5, null));

        assertThat(progress().searchableEmailCount()).isZero();
        assertThat(server.bean(LocalEmbeddingModel.class).hasTriedToLoad()).isFalse();

        imap.setDown(false);
        server.restart();
        eventually(() -> assertThat(server.found("dog")).containsExactly("Rex"));
    }

    @Test
    @Tag("store")
    void vectorsOutliveASweepAndALostIndex() throws IOException {
        imap.deliver(Mail.about("Rex").saying("The vet has vaccinated the puppy."));
        server.mirror(imap);
        server.awaitVectors();
        List<Long> blobIds = numbers("select blob_id from email_embedding");

        server.bean(CompactionScheduler.class).schedule(Duration.ZERO);
        server.runJobs();
        server.stop();
        server.deleteIndex();
        server.start(TestServer.account("work", imap));
        server.runJobs();

        eventually(() -> assertThat(server.found("dog")).containsExactly("Rex"));
        assertThat(numbers("select blob_id from email_embedding")).hasSize(1).isEqualTo(blobIds);
    }

    private static Mail twoPassages(String subject, String later) {
        return Mail.about(subject).saying(FILLER + (later + " ").repeat(300 / later.length()));
    }

    private void startWithoutEmbedding() throws IOException {
        server.mirror(imap);
        BackgroundEmbedder embedder = server.bean(BackgroundEmbedder.class);
        embedder.stop();
        embedder.awaitStop(server.timeout);
    }

    private void embedUntil(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            server.clock.advance(Duration.ofSeconds(1));
            assertThat(Uncheck.get(() -> server.bean(LocalEmbeddingRounds.class)
                            .run(
                                    server.bean(MailIndexer.class).index(),
                                    server.bean(EmbeddingService.class)
                                            .serving()
                                            .orElseThrow(),
                                    List.of("work"),
                                    Integer.MAX_VALUE,
                                    () -> false)))
                    .isTrue();
        }
    }

    private EmbeddingAdministration.Progress progress() {
        return server.as("operator", EmbeddingAdministration.class, EmbeddingAdministration::status)
                .serving()
                .progress();
    }

    private List<Long> numbers(String sql) {
        return server.bean(Database.class).call(transaction -> transaction.numbers(sql));
    }
}
