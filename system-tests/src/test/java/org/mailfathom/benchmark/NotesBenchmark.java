package org.mailfathom.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.database.DirectDatabase;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What {@code bin/notes-benchmark} runs. */
@Command(
        name = "bin/notes-benchmark",
        mixinStandardHelpOptions = true,
        description =
                "Imports notes for four members, and times their tools and pages on a server that has just started.")
public final class NotesBenchmark implements Callable<Integer> {
    /** The first one makes the calls. */
    private static final List<String> MEMBERS = List.of("ann", "bo", "cy", "di");

    private static final String SETTINGS = """
            companies: [{id: default, apps: [notes]}]
            members: [{name: ann, password: "file:password"}, {name: bo}, {name: cy}, {name: di}]
            mcp: {rateLimit: {perMinute: 1000000}, authentication: [{name: benchmark, apiKey: "file:key", permissions: ["mailfathom.notes.*"]}]}
            admin: {authentication: [{name: operator, apiKey: "file:admin-key"}]}
            """;

    @Option(
            names = "--corpus",
            required = true,
            description = "A folder of .eml files, or a Maildir, whose text the notes are made of.")
    Path folder;

    @Option(names = "--notes", defaultValue = "100000", description = "Default: ${DEFAULT-VALUE}.")
    int notes;

    @Option(names = "--keep", description = "Keep the home here. The next run with it imports nothing.")
    Path keep;

    @Option(
            names = "--warm-up",
            defaultValue = "20",
            description = "Untimed calls before each row. Default: ${DEFAULT-VALUE}.")
    int warming;

    @Option(
            names = "--timed",
            defaultValue = "300",
            description = "Timed calls of each row. Default: ${DEFAULT-VALUE}.")
    int timed;

    @Option(
            names = "--seed",
            defaultValue = "1",
            description = "Another number draws other searches. Default: ${DEFAULT-VALUE}.")
    long seed;

    @Option(
            names = "--stand-in-vectors",
            description = "In a kept home, give the notes that the model has not reached blends of real vectors.")
    boolean standInVectors;

    @Option(
            names = "--pause",
            defaultValue = "0",
            description =
                    "Seconds between the start and the first call, in which the server warms up. Default: ${DEFAULT-VALUE}.")
    int pause;

    @Option(names = "--no-peer", description = "Leave out SQLite.")
    boolean noPeer;

    private final Map<String, String> figures = new LinkedHashMap<>();
    private NoteCorpus corpus;
    private Path home;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new NotesBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        corpus = NoteCorpus.of(folder);
        Path work = keep != null ? keep.toAbsolutePath() : Files.createTempDirectory("notes-benchmark");
        home = work.resolve("home");
        try {
            if (!Files.exists(home)) {
                load(work.resolve("files"));
            }
            if (standInVectors) {
                StandInVectors.fill(new Home(home));
                try (BenchmarkServer server = start()) {
                    awaitIndex(server);
                }
            }
            List<String> keywords = corpus.keywords(warming + timed, new Random(seed));
            if (!noPeer && Notmuch.isOnThePath("sqlite3")) {
                try (var peer = new SqliteSearch(work.resolve("peer.sqlite"), corpus, notes)) {
                    time("SQLite FTS5, the same keywords", number -> peer.search(keywords.get(number)));
                }
            }
            try (BenchmarkServer server = start()) {
                Thread.sleep(Duration.ofSeconds(pause));
                noteVectors(server, "Notes with vectors at the start");
                List<String> noteIds = measureSearches(server, keywords);
                measureSaves(server);
                measurePages(server, keywords, noteIds);
                noteVectors(server, "Notes with vectors at the end");
            }
        } finally {
            if (keep == null) {
                DirectoryDeleter.delete(work);
            }
        }
        System.out.printf(Locale.ROOT, "%n| %,d notes | Calls are p50 / p95 |%n|---|---|%n", notes);
        figures.forEach((name, figure) -> System.out.println("| " + name + " | " + figure + " |"));
        return 0;
    }

    private BenchmarkServer start() throws IOException {
        return new BenchmarkServer(SpeedBenchmark.MFCTL, home, SETTINGS);
    }

    /** The others' notes are imported while the server is stopped, and the first member's while it runs. */
    private void load(Path files) throws IOException, InterruptedException, SQLException {
        long characters = 0;
        for (int number = 0; number < notes; number++) {
            NoteCorpus.Note note = corpus.note(number);
            Path directory = files.resolve(MEMBERS.get(number % MEMBERS.size())).resolve(note.folder());
            Files.write(
                    Files.createDirectories(directory).resolve(note.title() + ".md"),
                    note.text().getBytes(UTF_8));
            characters += note.text().length();
        }
        note("Text", String.format(Locale.ROOT, "%,d characters", characters));
        // The first start makes the database.
        start().close();

        var clock = Stopwatch.createStarted();
        for (String member : MEMBERS.subList(1, MEMBERS.size())) {
            mfctl("import", files.resolve(member), member);
        }
        note("Import of three quarters, with the server stopped", LatencyTimer.seconds(clock.elapsed()));
        // An import makes private notes, and nothing has been indexed yet.
        try (var database = new DirectDatabase(new Home(home))) {
            database.run(
                    transaction -> transaction.update(
                            "update note set visibility = case when mod(id, 10) = 2 then 'ADMINS' else 'MEMBERS' end where mod(id, 10) >= 2"));
        }

        try (BenchmarkServer server = start()) {
            clock.reset().start();
            awaitIndex(server);
            note("From ready until those are searchable", LatencyTimer.seconds(clock.elapsed()));
            String member = MEMBERS.getFirst();
            clock.reset().start();
            mfctl("import", files.resolve(member), member);
            note("Import of one quarter, with the server running", LatencyTimer.seconds(clock.elapsed()));
            clock.reset().start();
            int last = (notes - 1) / MEMBERS.size() * MEMBERS.size();
            require(!found(server, "title:" + last + " author:me").isEmpty(), "An imported note was not found.");
            note("The search right after it", LatencyTimer.seconds(clock.elapsed()));
            clock.reset().start();
            mfctl("export", files.resolve("exported"), member);
            note("Export of that quarter", LatencyTimer.seconds(clock.elapsed()));
        }
        DirectoryDeleter.delete(files);
    }

    /** Gives the ids of some notes that were found. */
    private List<String> measureSearches(BenchmarkServer server, List<String> keywords)
            throws IOException, InterruptedException {
        var random = new Random(seed);
        List<String> noteIds = new ArrayList<>();
        time("search_notes, keywords", number -> noteIds.addAll(found(server, keywords.get(number))));
        List<String> questions = corpus.questions(random);
        time("search_notes, questions", number -> found(server, questions.get(number % questions.size())));
        Map<String, Object> listing = new HashMap<>();
        time("search_notes, the next page of the list", number -> {
            JsonNode page = server.call("search_notes", listing);
            listing.compute("cursor", (name, old) -> page.path("nextCursor").textValue());
        });
        time(
                "search_notes, the list of a folder",
                number -> server.call(
                        "search_notes", Map.of("folder", corpus.note(number).folder())));
        Collections.shuffle(noteIds, random);
        time("get_note", number -> server.call("get_note", Map.of("noteId", noteIds.get(number % noteIds.size()))));
        return noteIds;
    }

    private void measureSaves(BenchmarkServer server) throws IOException, InterruptedException {
        List<String> saved = new ArrayList<>();
        String run = Long.toString(System.currentTimeMillis(), Character.MAX_RADIX);
        time("save_note, a new note", number -> {
            NoteCorpus.Note note = corpus.note(notes + number);
            saved.add(save(server, Map.of("title", note.title(), "folder", note.folder(), "text", note.text())));
        });
        time(
                "save_note, an append",
                number -> save(server, Map.of("noteId", saved.get(number), "appendText", "Status " + run + ": open.")));
        time(
                "save_note, a passage",
                number -> save(
                        server,
                        Map.of(
                                "noteId",
                                saved.get(number),
                                "findText",
                                run + ": open",
                                "replaceText",
                                run + ": done")));
        time(
                "search_notes, right after a save that it must find",
                number -> save(server, Map.of("noteId", saved.get(number), "appendText", "Ticket " + run + number)),
                number -> require(
                        found(server, "ticket " + run + number).contains(saved.get(number)),
                        "A saved note was not found."));
    }

    private void measurePages(BenchmarkServer server, List<String> keywords, List<String> noteIds)
            throws IOException, InterruptedException {
        try (var console = new ConsoleVisit(server, MEMBERS.getFirst())) {
            time("The console's list", number -> console.open("/notes"));
            time(
                    "The console's search",
                    number -> console.open("/notes?q=" + URLEncoder.encode(keywords.get(number), UTF_8)));
            time("The console's note", number -> console.open("/notes/" + noteIds.get(number % noteIds.size())));
        }
    }

    private static List<String> found(BenchmarkServer server, String query) throws IOException, InterruptedException {
        JsonNode page = server.call("search_notes", Map.of("queryText", query));
        require(page.path("complete").asBoolean(), "A search was not complete.");
        require(!page.path("warnings").toString().contains("by words alone"), "A search did not go by meaning.");
        return page.findValuesAsText("noteId");
    }

    private static String save(BenchmarkServer server, Map<String, Object> arguments)
            throws IOException, InterruptedException {
        JsonNode action = server.call("save_note", arguments);
        require(action.path("state").asText().equals("completed"), "A save was not completed: " + action);
        return action.path("noteId").asText();
    }

    private static void awaitIndex(BenchmarkServer server) throws IOException, InterruptedException {
        while (!server.admin("/embeddings/activation")
                .path("estimateIsComplete")
                .asBoolean()) {
            Thread.sleep(1_000);
        }
    }

    private void noteVectors(BenchmarkServer server, String name) throws IOException {
        JsonNode progress = server.admin("/embeddings").at("/serving/progress");
        note(
                name,
                String.format(
                        Locale.ROOT,
                        "%,d of %,d",
                        progress.path("embeddedEmailCount").asInt(),
                        progress.path("searchableEmailCount").asInt()));
    }

    private void mfctl(String verb, Path files, String member) throws IOException, InterruptedException {
        Process command = new ProcessBuilder(
                        SpeedBenchmark.MFCTL.toString(),
                        "notes",
                        verb,
                        files.toString(),
                        "--member",
                        member,
                        "--home",
                        home.toString())
                .redirectErrorStream(true)
                .start();
        List<String> said = command.inputReader(UTF_8).lines().toList();
        require(command.waitFor() == 0, "mfctl notes " + verb + " failed: " + said);
    }

    private void time(String name, LatencyTimer.Call call) throws IOException, InterruptedException {
        time(name, number -> {}, call);
    }

    /** No number is used twice, so that no cache has seen a timed call. */
    private void time(String name, LatencyTimer.Call before, LatencyTimer.Call call)
            throws IOException, InterruptedException {
        for (int number = 0; number < warming; number++) {
            before.make(number);
            call.make(number);
        }
        note(
                name,
                LatencyTimer.text(LatencyTimer.percentiles(
                        timed, number -> before.make(warming + number), number -> call.make(warming + number))));
    }

    private void note(String name, String figure) {
        figures.put(name, figure);
        System.err.println(name + ": " + figure);
    }

    private static void require(boolean holds, String fault) throws IOException {
        if (!holds) {
            throw new IOException(fault);
        }
    }
}
