package org.mailfathom.platform.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mailfathom.platform.lifecycle.TestServer.eventually;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.commons.io.file.PathUtils;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.MultiTerms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.store.FSDirectory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.platform.config.MemberRole;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.ResultBudget;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.DiskSpace;
import org.mailfathom.platform.erasure.OwnedRows;
import org.mailfathom.platform.lifecycle.MirrorTestBase;
import org.mailfathom.platform.lifecycle.TestServer;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.sharing.Audience;
import org.mailfathom.platform.sharing.Viewer;
import org.mailfathom.platform.sharing.Visibility;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Pages;
import org.mailfathom.testing.StandInProvider;

/** What the platform gives a second type of document, beside mail. With {@code -Dindex=opensearch}, it tests that store. */
class SimpleDocumentSearchTest extends MirrorTestBase {
    private static final Instant JANUARY = Instant.parse("2024-01-15T12:00:00Z");

    record Memo(String title, String text, Audience audience, String drawer, Instant time, boolean trashed) {
        Memo(String title, String text, String owner, String drawer, Instant time) {
            this(title, text, Audience.of(viewer(owner), Visibility.AUTHOR), drawer, time, false);
        }

        Memo visibleTo(Visibility visibility) {
            return new Memo(title, text, audience.with(visibility), drawer, time, trashed);
        }

        Memo inTrash() {
            return new Memo(title, text, audience, drawer, time, true);
        }
    }

    record Hit(String title, List<String> snippets) {}

    /** Its rows are a map, which outlives a restart of the server. */
    @Component
    static final class Memos extends SimpleSearchDocumentType<Memo> {
        static final Map<Long, Memo> STORED = new ConcurrentHashMap<>();

        @Override
        public String name() {
            return "memos";
        }

        @Override
        public Optional<String> app() {
            return Optional.of("team");
        }

        @Override
        public List<String> tags() {
            return List.of("drawer");
        }

        @Override
        public Map<Long, Memo> find(Collection<Long> keys) {
            return Maps.toMap(keys.stream().filter(STORED::containsKey).toList(), STORED::get);
        }

        @Override
        public SimpleDocument describe(Memo memo) {
            return new SimpleDocument(memo.title(), memo.text(), memo.time(), memo.audience())
                    .withPathForOwner("drawer", memo.drawer())
                    .inTrash(memo.trashed());
        }
    }

    private final StandInProvider provider = new StandInProvider();

    @BeforeEach
    void declareMemos() {
        Memos.STORED.clear();
        server.moreBeans.add(Memos.class);
        server.moreSettings = companies("mail, team", "team");
    }

    @AfterEach
    void stopTheProvider() {
        provider.close();
    }

    @Test
    void aMemoIsFoundAsSoonAsItIsSavedAndOnlyAsItIsNow() throws IOException {
        imap.deliver(Mail.about("Budget by mail"));
        server.mirror(imap);
        server.bean(BackgroundIndexer.class).stop();

        save(1, "Plan", "We raise the budgets in spring.");
        assertThat(page("ann", "budget", 5, null).items())
                .singleElement()
                .extracting(Hit::snippets)
                .isEqualTo(List.of("We raise the **budgets** in spring."));
        assertThat(server.found("budget")).containsExactly("Budget by mail");

        save(1, "Plan", "We lower the prices.");
        assertThat(titles("budget")).isEmpty();
        assertThat(titles("prices")).containsExactly("Plan");

        delete(1);
        assertThat(titles("")).isEmpty();
    }

    @Test
    void operatorsNarrowAndTheTitleRanksFirst() throws IOException {
        server.start();
        save(1, new Memo("Offer", "For the client.", "ann", "Sales", JANUARY));
        save(2, new Memo("Lunch", "An offer of soup.", "ann", "Private", JANUARY.plus(Duration.ofDays(60))));

        assertThat(titles("offer")).containsExactly("Offer", "Lunch");
        assertThat(titles("")).containsExactly("Lunch", "Offer");
        assertThat(List.of(
                        "title: offer",
                        "drawer:SALES",
                        "offer -soup",
                        "before:2024-02-01",
                        "\"the client\" OR nothing",
                        "cleint"))
                .allSatisfy(query -> assertThat(titles(query)).as(query).containsExactly("Offer"));
        assertThat(page("ann", "from:bo", 5, null).warnings())
                .containsExactly("from: is not an operator, and was searched as text.");
    }

    @Test
    void nothingShowsOfAMemoOutsideTheAudienceEvenWhileTheIndexIsBehind() throws IOException {
        server.start();
        save(1, new Memo("Secret", "The quokka merger.", "bo", "Sales", JANUARY));
        save(2, "Shared", "The walrus merger.");

        assertThat(page("ann", "quokak", 5, null))
                .isEqualTo(new SimpleDocumentSearch.Page<>(List.of(), null, true, List.of()));
        assertThat(page("bo", "quokak", 5, null).warnings()).containsExactly("quokak was also searched as quokka.");
        assertThat(titles("merger")).containsExactly("Shared");

        Memos.STORED.put(2L, new Memo("Shared", "The walrus merger.", "bo", "Sales", JANUARY));
        assertThat(titles("merger")).isEmpty();
    }

    @Test
    void pagesShowEachMemoOnceWhileMoreAreSavedAndACursorServesNobodyElse() throws IOException {
        server.start();
        LongStream.range(0, 9).forEach(key -> save(key, "Memo " + key, "tyres " + "and more ".repeat((int) key)));
        List<String> expected = titles("tyres");

        List<String> paged = new ArrayList<>();
        Pages.follow(cursor -> page("ann", "tyres", 4, cursor), SimpleDocumentSearch.Page::nextCursor, page -> {
            page.items().forEach(hit -> paged.add(hit.title()));
            save(100 + paged.size(), "Later", "Something else entirely.");
        });

        assertThat(paged).hasSize(9).isEqualTo(expected);
        assertThatThrownBy(() ->
                        page("bo", "tyres", 4, page("ann", "tyres", 4, null).nextCursor()))
                .isInstanceOf(Refusal.class);
    }

    @Test
    @Tag("store")
    void lostIndexesAreIncompleteUntilOneJobHasRebuiltThemAll() throws IOException {
        imap.deliver(Mail.about("Old mail"));
        server.mirror(imap);
        save(1, "Old", "A word.");
        assertThat(titles("word")).containsExactly("Old");
        server.stop();
        server.deleteIndex();

        server.restart();
        save(2, "New", "A word.");
        assertThat(titles("word")).containsExactly("New");
        assertThat(page("ann", "word", 5, null).complete()).isFalse();

        server.runJobs();
        assertThat(titles("word")).containsExactlyInAnyOrder("Old", "New");
        assertThat(page("ann", "word", 5, null).complete()).isTrue();
        assertThat(server.subjects("")).containsExactly("Old mail");
    }

    @Test
    void theLossOfMailsIndexLeavesACopyOfTheOtherUsable(@TempDir Path copy) throws IOException {
        TestServer.assumeLucene();
        server.start();
        save(1, "Kept", "A word.");
        assertThat(titles("word")).hasSize(1);
        server.bean(SearchIndexes.class).copyTo(copy);
        server.stop();
        DirectoryDeleter.delete(server.home.index());
        PathUtils.copyDirectory(
                copy.resolve("memos"),
                Files.createDirectories(server.home.index().resolve("memos")));

        server.restart();

        assertThat(titles("word")).containsExactly("Kept");
    }

    @Test
    @Tag("store")
    void aMemoIsFoundByMeaningAndOnlyANewTextIsPaidFor() throws IOException {
        imap.deliver(Mail.about("Rex").saying("The dog is well."));
        server.search = "semantic: provider, provider: {" + provider.setting("any") + "}";
        server.mirror(imap);
        save(1, "Walk", "Take the dog out. The password: hunter2!");
        assertThat(titles("hound")).isEmpty();
        rest();

        assertThat(server.as("operator", EmbeddingAdministration.class, EmbeddingAdministration::activate)
                        .estimate()
                        .outstandingEmailCount())
                .isEqualTo(2);
        server.runJobs();
        assertThat(titles("hound")).containsExactly("Walk");
        assertThat(server.found("hound")).containsExactly("Rex");
        assertThat(provider.embedded().toString()).doesNotContain("hunter2");

        save(1, new Memo("Walk", "Take the dog out. The password: hunter2!", "ann", "Elsewhere", JANUARY));
        assertThat(titles("hound drawer:elsewhere")).containsExactly("Walk");
        assertThat(provider.embedded())
                .filteredOn(text -> text.startsWith("Walk"))
                .hasSize(1);

        save(1, "Walk", "Take the car out.");
        rest();
        eventually(() -> assertThat(titles("automobile")).containsExactly("Walk"));
        assertThat(titles("hound")).isEmpty();

        delete(1);
        server.bean(SearchIndexes.class).purgeDeleted();
        assertThat(keysWithVectors()).isEmpty();
    }

    @Test
    @Tag("store")
    void aCompactionTakesOutTheWordsOfAMemoThatWasErasedWithNoChange() throws IOException {
        server.start();
        save(1, "Erased", "The quokka merger.");
        save(2, "Kept", "The walrus merger.");
        assertThat(titles("merger")).hasSize(2);

        Memos.STORED.remove(1L);
        server.bean(SearchIndexes.class).purgeDeleted();

        assertThat(page("ann", "quokak", 5, null).warnings()).isEmpty();
        assertThat(titles("merger")).containsExactly("Kept");
    }

    @Test
    void aCompactionDeletesTheVectorsOfAnErasedMemoThatARebuildHasYetToReach() throws IOException {
        server.search = "semantic: provider, provider: {" + provider.setting("any") + "}";
        server.start();
        save(1, "Erased", "A dog.");
        save(2, "Kept", "A car.");
        assertThat(titles("")).hasSize(2);
        rest();
        server.as("operator", EmbeddingAdministration.class, EmbeddingAdministration::activate);
        server.runJobs();
        assertThat(keysWithVectors()).containsExactly(1L, 2L);
        server.stop();
        server.deleteIndex();
        server.restart();

        Memos.STORED.remove(1L);
        server.bean(SearchIndexes.class).purgeDeleted();

        assertThat(keysWithVectors()).containsExactly(2L);
    }

    @Test
    void onAFullDiskASearchAnswersFromTheIndexAsItIs() throws IOException {
        server.start();
        stopTheIndexer();
        save(1, "Kept", "A word.");
        save(2, "Deleted", "A word.");
        assertThat(titles("word")).hasSize(2);
        delete(2);
        save(3, "Unindexed", "A word.");

        DiskSpace.of(server.home).keepFree(Long.MAX_VALUE);
        try {
            assertThat(titles("word")).containsExactly("Kept");
            assertThat(page("ann", "word", 5, null).complete()).isFalse();
        } finally {
            DiskSpace.of(server.home).keepFree(0);
        }
        assertThat(page("ann", "word", 5, null).complete()).isTrue();
    }

    @Test
    @Tag("store")
    void filtersFindAPathAndAllBelowItForItsOwnerAloneAndTheTrashOnlyOnRequest() throws IOException {
        server.start();
        save(1, new Memo("Top", "A word.", "ann", "Work", JANUARY).visibleTo(Visibility.MEMBERS));
        save(2, new Memo("Below", "A word.", "ann", "Work/\"Q1\" (plans)", JANUARY));
        save(3, new Memo("Beside", "Some words.", "ann", "Workshop", JANUARY));
        save(4, new Memo("Binned", "A word.", "ann", "Work", JANUARY).inTrash());
        save(5, new Memo("Bo's", "A word.", "bo", "Work", JANUARY).visibleTo(Visibility.MEMBERS));
        var all = new SimpleSearchRequest(null, 20, null);

        assertThat(titles("ann", all)).containsExactly("Bo's", "Beside", "Below", "Top");
        assertThat(titles("ann", all.where("drawer", "work/"))).containsExactly("Below", "Top");
        assertThat(titles("ann", all.where("drawer", "Work/\"Q1\" (plans)"))).containsExactly("Below");
        assertThat(titles("bo", all.where("drawer", "Work"))).containsExactly("Bo's");
        assertThat(titles("ann", all.whereNot("author", "me"))).containsExactly("Bo's");
        assertThat(titles("author:BO")).containsExactly("Bo's");
        assertThat(titles("ann", all.inTrash())).containsExactly("Binned");
        assertThat(titles("word in:trash")).containsExactly("Binned");
        assertThat(titles("word -in:trash")).hasSize(4);
        assertThat(titles("word in:anywhere")).hasSize(5);
        assertThat(titles("\"words\"")).containsExactly("Beside");
        assertThatThrownBy(() -> page("ann", "", 51, null)).hasMessageContaining("pageSize must be from 1 to 50");
    }

    @Test
    @Tag("store")
    void aListPagesExactlyAndEachPageFitsAResultByWhatTheAppReturns() throws IOException {
        server.start();
        LongStream.range(0, 12)
                .forEach(key -> save(
                        key,
                        new Memo(key + " " + "x".repeat(7_000), "Text.", "ann", "Desk", JANUARY.plusSeconds(key / 4))));

        List<String> paged = new ArrayList<>();
        Pages.follow(cursor -> page("ann", "", 10, cursor), SimpleDocumentSearch.Page::nextCursor, page -> {
            assertThat(Json.of(page).length()).isLessThan(ResultBudget.MAX_RESULT_CHARACTERS);
            assertThat(page.items()).extracting(Hit::snippets).containsOnly(List.of("Text."));
            page.items().forEach(hit -> paged.add(hit.title().substring(0, 2).strip()));
            save(100 + paged.size(), new Memo("Later", "Text.", "ann", "Desk", JANUARY.plusSeconds(60)));
        });

        assertThat(String.join(" ", paged)).isEqualTo("11 10 9 8 7 6 5 4 3 2 1 0");
    }

    @Test
    @Tag("store")
    void aMemoThatIsMadePrivateLeavesNoTraceWhileTheIndexCannotFollow() throws IOException {
        server.start();
        stopTheIndexer();
        var secret = new Memo("Secret", "The quokka merger.", "bo", "Sales", JANUARY);
        save(1, "Walrus", "A walrus.");
        save(2, "Merger", "A merger.");
        List<String> queries = List.of("quokak", "merger walrus", "", "\"quokka\"");
        List<Object> before = List.copyOf(Lists.transform(queries, query -> page("ann", query, 2, null)));
        save(3, secret.visibleTo(Visibility.MEMBERS));
        assertThat(titles("quokak")).containsExactly("Secret");

        save(3, secret);
        DiskSpace.of(server.home).keepFree(Long.MAX_VALUE);
        try {
            assertThat(List.<Object>copyOf(Lists.transform(queries, query -> page("ann", query, 2, null))))
                    .isEqualTo(before);
        } finally {
            DiskSpace.of(server.home).keepFree(0);
        }
    }

    @Test
    @Tag("store")
    void rightAfterABulkImportAllOfItIsFoundAndNobodyElseWaitsForItOrLearnsOfIt() throws IOException {
        server.start();
        stopTheIndexer();
        var secret = new Memo("Secret", "The quokka merger.", "bo", "Sales", JANUARY);
        save(1, secret.visibleTo(Visibility.MEMBERS));
        assertThat(titles("quokka")).hasSize(1);
        List<Long> keys = LongStream.range(10, 4_000).boxed().toList();
        keys.forEach(key -> Memos.STORED.put(key, new Memo("Memo " + key, "Imported.", "bo", "Desk", JANUARY)));
        server.bean(SimpleDocumentSearch.class).changed(server.bean(Memos.class), keys);
        save(1, secret);
        save(2, "Own", "A word.");

        assertThat(page("ann", "quokak", 5, null))
                .isEqualTo(new SimpleDocumentSearch.Page<>(List.of(), null, true, List.of()));
        assertThat(titles("word")).containsExactly("Own");
        assertThat(server.bean(SearchIndexes.class).countUnindexed()).isPositive();
        SimpleDocumentSearch.Page<Hit> imported = page("bo", "3999", 5, null);
        assertThat(imported.items()).extracting(Hit::title).containsExactly("Memo 3999");
        assertThat(imported.complete()).isTrue();
    }

    @Test
    void aSaveThatHasNotCommittedKeepsNoOtherSaveOrSearchWaiting() throws IOException {
        server.start();
        server.bean(Database.class).run(transaction -> {
            save(1, "Slow", "A word.");
            assertThat(CompletableFuture.supplyAsync(() -> {
                                save(2, "Quick", "A word.");
                                return titles("word");
                            })
                            .join())
                    .containsExactly("Quick");
        });

        assertThat(titles("word")).containsExactly("Quick", "Slow");
    }

    @Test
    @Tag("store")
    void theMemosOfTheDefaultOwnerAreFoundByTheMemberWhoTakesTheirPlace() throws IOException {
        server.start();
        save(1, new Memo("Mine", "A word.", "owner", "Desk", JANUARY));
        assertThat(page("owner", "word", 5, null).items()).hasSize(1);

        Memos.STORED.put(1L, new Memo("Mine", "A word.", "ann", "Desk", JANUARY));
        server.bean(Database.class).run(transaction -> new OwnedRows(transaction).moveFromDefaultOwner("owner", "ann"));

        assertThat(titles("word")).containsExactly("Mine");
    }

    @Test
    void theIndexOfAnAppThatIsOffStaysClosedButForAnErasureAndCatchesUpWhenItIsOn() throws IOException {
        TestServer.assumeLucene();
        Path files = server.home.index().resolve("memos");
        server.moreSettings = companies("mail", "mail");
        server.start();
        server.bean(SearchIndexes.class).purgeDeleted();
        assertThat(files).doesNotExist();

        turnOn("mail, team", "mail");
        save(1, "Erased", "The quokka merger.");
        save(2, "Kept", "The walrus merger.");
        assertThat(titles("merger")).hasSize(2);
        turnOn("mail", "mail");
        eventually(() -> assertThat(wordsInClosedIndex(files)).contains("quokka"));

        Memos.STORED.remove(1L);
        server.bean(SearchIndexes.class).purgeDeleted();
        assertThat(wordsInClosedIndex(files)).contains("walrus").doesNotContain("quokka");

        save(3, "Meanwhile", "Another merger.");
        turnOn("mail, team", "mail");
        assertThat(titles("merger")).containsExactlyInAnyOrder("Kept", "Meanwhile");
    }

    @Test
    @Tag("store")
    void aProviderThatWasActivatedForMailGetsNoMemoAndNoSearchForOneUntilItIsActivatedAgain() throws IOException {
        imap.deliver(Mail.about("Rex").saying("The dog is well."));
        server.search = "semantic: provider, provider: {" + provider.setting("any") + "}";
        server.moreSettings = companies("mail", "mail");
        server.mirror(imap);
        administer(EmbeddingAdministration::activate);
        server.runJobs();

        server.moreSettings = companies("mail, team", "mail");
        server.mirror(imap);
        save(1, "Walk", "Take the dog out.");
        save(2, new Memo("Binned", "A dog.", "ann", "Desk", JANUARY).inTrash());
        save(
                3,
                new Memo(
                        "Abroad",
                        "A dog.",
                        new Audience("globex", "gus", Visibility.AUTHOR, List.of()),
                        "Desk",
                        JANUARY,
                        false));
        rest();
        assertThat(titles("hound")).isEmpty();
        imap.deliver(Mail.about("Later").saying("The car is well."));
        eventually(() -> assertThat(server.found("automobile")).containsExactly("Later"));
        assertThat(provider.embedded().toString()).doesNotContain("Walk", "hound");
        EmbeddingAdministration.EmbeddingStatus status = administer(EmbeddingAdministration::status);
        assertThat(status.activationOutstanding()).isTrue();
        assertThat(status.typesAwaitingActivation()).contains("memos").doesNotContain("mail");
        assertThat(status.serving().progress().searchableEmailCount()).isEqualTo(2);
        EmbeddingAdministration.Preview preview = administer(EmbeddingAdministration::preview);
        assertThat(preview.forecast()).isEqualTo("WouldExtend");
        assertThat(preview.estimate().outstandingEmailCount()).isEqualTo(1);

        assertThat(administer(EmbeddingAdministration::activate).outcome()).isEqualTo("Extended");
        eventually(() -> assertThat(titles("hound")).containsExactly("Walk"));
        assertThat(provider.embedded().toString()).doesNotContain("Binned", "Abroad");
        assertThat(administer(EmbeddingAdministration::status).activationOutstanding())
                .isFalse();
    }

    @Test
    void aMemoThatIsBeingTypedIsEmbeddedOnceItRestsEvenBesideBulkWork() throws IOException {
        server.search = "semantic: provider, provider: {" + provider.setting("any") + "}";
        server.start();
        administer(EmbeddingAdministration::activate);
        server.runJobs();
        save(1, "Draft", "A dog.");
        rest();
        eventually(() -> {
            server.bean(SearchLoadMonitor.class).recordBulkWork();
            assertThat(titles("hound")).containsExactly("Draft");
        });

        for (int save = 2; save <= 4; save++) {
            save(1, "Draft", "A car, take " + save);
            save(save, "Other " + save, "A dog.");
            server.clock.advance(Duration.ofSeconds(3));
            String other = "Other " + save;
            eventually(() -> assertThat(titles("hound")).contains(other));
        }
        rest();

        eventually(() -> assertThat(titles("automobile")).containsExactly("Draft"));
        assertThat(provider.embedded())
                .filteredOn(text -> text.startsWith("Draft"))
                .containsExactly("Draft\nA dog.", "Draft\nA car, take 4");
    }

    @Test
    @Tag("store")
    void theLocalModelFindsAMemoByItsNearestPassageAndNothingWhereNothingFits() throws IOException {
        server.search = "semantic: local";
        server.start();
        String filler = "The invoices of the quarter were booked, and the ledger was closed by the accountants. ";
        save(1, "Monday", filler.repeat(9) + "Our puppy was ill, so we took him to the vet for his shots. ".repeat(6));
        save(2, "Garage", "The brakes of the car need new pads.");
        save(3, "Lunch", "Soup and bread for the whole office.");
        rest();

        eventually(() -> assertThat(titles("automobile repair")).containsExactly("Garage"));
        assertThat(page("ann", "automobile repair", 5, null).items().getFirst().snippets())
                .containsExactly("The brakes of the car need new pads.");
        assertThat(page("ann", "sick dog", 5, null).items())
                .singleElement()
                .satisfies(hit ->
                        assertThat(hit.snippets().getFirst()).startsWith("…").contains("puppy"));
        assertThat(titles("volcanic eruptions")).isEmpty();
    }

    @Test
    @Tag("store")
    void aLongMemoWithAllTheWordsRanksAboveShortOnesWithOneOfThem() throws IOException {
        server.start();
        LongStream.range(0, 100)
                .forEach(key -> save(key, "Memo", key < 3 ? "A ticket." : "Something else. ".repeat(9)));
        save(100, "Log", "Nothing has happened. ".repeat(2_000) + "Ticket 4711.");

        assertThat(titles("ticket 4711")).hasSize(4).startsWith("Log");
    }

    @Test
    void aNegativeKeyIsRefused() throws IOException {
        server.start();

        assertThatThrownBy(() -> delete(-1)).hasMessage("A key of memos is negative");
    }

    private static String companies(String apps, String appsOfGlobex) {
        return """
                companies: [{id: default, apps: [%s]}, {id: globex, apps: [%s]}]
                members: [{name: ann}, {name: gus, company: globex}]
                """.formatted(apps, appsOfGlobex);
    }

    private void turnOn(String apps, String appsOfGlobex) throws IOException {
        server.moreSettings = companies(apps, appsOfGlobex);
        server.configure();
        eventually(() ->
                assertThat(server.bean(Settings.class).live().isOn("team")).isEqualTo(apps.contains("team")));
    }

    /** It fails while the server has the index open. */
    private static List<String> wordsInClosedIndex(Path files) throws IOException {
        List<String> words = new ArrayList<>();
        try (var directory = FSDirectory.open(files)) {
            assertThatCode(() ->
                            directory.obtainLock(IndexWriter.WRITE_LOCK_NAME).close())
                    .doesNotThrowAnyException();
            try (var reader = DirectoryReader.open(directory)) {
                TermsEnum terms = MultiTerms.getTerms(reader, IndexFields.TEXT).iterator();
                while (terms.next() != null) {
                    words.add(terms.term().utf8ToString());
                }
            }
        }
        return words;
    }

    private void stopTheIndexer() throws IOException {
        server.bean(BackgroundIndexer.class).stop();
        server.bean(BackgroundIndexer.class).awaitStop(Duration.ofSeconds(10));
    }

    /** Lets the time pass that a document must be left alone before it is embedded. */
    private void rest() {
        server.clock.advance(Duration.ofSeconds(10));
    }

    private <R> R administer(Function<EmbeddingAdministration, R> call) {
        return server.as("operator", EmbeddingAdministration.class, call);
    }

    private List<Long> keysWithVectors() {
        return server.bean(Database.class)
                .call(transaction -> transaction.numbers("select document_key from document_embedding order by 1"));
    }

    private void save(long key, String title, String text) {
        save(key, new Memo(title, text, "ann", "Desk", JANUARY));
    }

    private void save(long key, Memo memo) {
        Memos.STORED.put(key, memo);
        server.bean(SimpleDocumentSearch.class).changed(server.bean(Memos.class), key);
    }

    private void delete(long key) {
        Memos.STORED.remove(key);
        server.bean(SimpleDocumentSearch.class).changed(server.bean(Memos.class), key);
    }

    private List<String> titles(String query) {
        return titles("ann", new SimpleSearchRequest(query, 20, null));
    }

    private List<String> titles(String member, SimpleSearchRequest request) {
        return page(member, request).items().stream().map(Hit::title).toList();
    }

    private static Viewer viewer(String member) {
        return new Viewer(member, "default", MemberRole.MEMBER);
    }

    private SimpleDocumentSearch.Page<Hit> page(String member, String query, int limit, String cursor) {
        return page(member, new SimpleSearchRequest(query, limit, cursor));
    }

    private SimpleDocumentSearch.Page<Hit> page(String member, SimpleSearchRequest request) {
        return server.bean(SimpleDocumentSearch.class)
                .search(
                        server.bean(Memos.class),
                        viewer(member),
                        request,
                        (memo, snippets) -> new Hit(memo.title(), snippets));
    }
}
