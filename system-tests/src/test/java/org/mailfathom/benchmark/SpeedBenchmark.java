package org.mailfathom.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import org.mailfathom.benchmark.Figures.Row;
import org.mailfathom.benchmark.Figures.Unit;
import org.mailfathom.platform.core.DirectoryDeleter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code bin/speed-benchmark} runs. */
@Command(
        name = "bin/speed-benchmark",
        mixinStandardHelpOptions = true,
        description =
                "Mirrors one Dovecot with MailFathom, and with mbsync and each of mu and notmuch, and prints the medians. It needs Linux.")
public final class SpeedBenchmark implements Callable<Integer> {
    static final Path MFCTL = Path.of(System.getProperty("checkout"), "bin", "mfctl");
    private static final String OURS = "MailFathom";
    private static final String MU = "mbsync + mu";
    private static final String NOTMUCH = "mbsync + notmuch";
    private static final int WARMING = 60;
    private static final int TIMED = 300;
    private static final Duration LOAD_TEST_TIME = Duration.ofSeconds(20);

    private static final Row SEARCHABLE =
            new Row("From the launch until all mail is searchable by words", Unit.SECONDS);
    private static final Row BEFORE_INDEXING = new Row("The part of that until ready, or in mbsync", Unit.SECONDS);
    private static final Row DISK = new Row("Disk use at its peak", Unit.MEGABYTES);
    private static final String SEARCH = "Search by words";
    private static final String LIST = "List any page";
    private static final String READ = "Read an email";

    @Mixin
    BenchmarkInputOptions inputOptions;

    @Option(
            names = "--mails",
            split = ",",
            defaultValue = "6000,60000",
            description = "The mails are copied up to each of these numbers. Default: ${DEFAULT-VALUE}.")
    List<Integer> sizes;

    @Option(
            names = "--runs",
            defaultValue = "3",
            description = "How often each contender mirrors the mail. Default: ${DEFAULT-VALUE}.")
    int runs;

    @Option(names = "--no-peer", description = "Leave out mbsync, mu and notmuch.")
    boolean noPeer;

    @Option(
            names = "--sync-only",
            description = "Leave out what follows the last run: embedding all mail, hybrid search, and the load test.")
    boolean syncOnly;

    private Figures figures;
    private List<String> queries;

    public static void main(String[] arguments) {
        System.setProperty("http.maxConnections", String.valueOf(2 * ConcurrentClients.CLIENTS));
        System.exit(new CommandLine(new SpeedBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        queries = inputOptions.keywords();
        for (int size : sizes) {
            figures = new Figures();
            try (var imap = new FilledDovecot(Corpus.of(inputOptions.folder, size))) {
                String heading = String.format(
                        Locale.ROOT,
                        "%n%,d mails of %s. A bare FETCH of all takes %s.%n",
                        size,
                        Sizes.megabytes(imap.bytes()),
                        LatencyTimer.seconds(imap.fetchAll()));
                for (int run = 1; run <= runs; run++) {
                    Path work = Files.createTempDirectory("speed-benchmark");
                    try {
                        if (!noPeer) {
                            measurePeers(imap, work.resolve("peer"));
                            DirectoryDeleter.delete(work.resolve("peer"));
                        }
                        measureOurs(imap, work.resolve("home"), run == runs && !syncOnly);
                    } finally {
                        DirectoryDeleter.delete(work);
                    }
                }
                System.out.println(heading);
            }
            figures.print(noPeer ? List.of(OURS) : List.of(OURS, MU, NOTMUCH));
            if (!noPeer) {
                double peer = Math.min(figures.median(SEARCHABLE, MU), figures.median(SEARCHABLE, NOTMUCH));
                System.out.printf(
                        Locale.ROOT,
                        "%nTo searchable, MailFathom is %.2f times as fast as the faster peer.%n",
                        peer / figures.median(SEARCHABLE, OURS));
            }
        }
        return 0;
    }

    /** One download serves both indexers. */
    private void measurePeers(FilledDovecot imap, Path directory) throws IOException, InterruptedException {
        var clock = Stopwatch.createStarted();
        Notmuch notmuch = Notmuch.fetching(imap.dovecot, directory);
        Duration fetching = clock.elapsed();
        long maildirBytes = Sizes.bytesIn(directory.toFile());

        var mu = new Mu(directory.resolve("mail"), directory.resolve("mu"));
        clock.reset().start();
        mu.create();
        mu.update();
        figures.add(SEARCHABLE, MU, fetching.plus(clock.elapsed()));
        figures.add(BEFORE_INDEXING, MU, fetching);
        time(SEARCH, MU, number -> mu.search(query(number)));
        figures.add(DISK, MU, Sizes.bytesIn(directory.toFile()) / 1e6);
        long muBytes = Sizes.bytesIn(directory.toFile()) - maildirBytes;

        clock.reset().start();
        notmuch.run("new", "--quiet");
        figures.add(SEARCHABLE, NOTMUCH, fetching.plus(clock.elapsed()));
        figures.add(BEFORE_INDEXING, NOTMUCH, fetching);
        time(SEARCH, NOTMUCH, number -> notmuch.search(query(number)));
        figures.add(DISK, NOTMUCH, (Sizes.bytesIn(directory.toFile()) - muBytes) / 1e6);
        var random = new Random(1);
        List<String> ids = notmuch.run("search", "--output=messages", "*");
        time(
                LIST,
                NOTMUCH,
                number -> notmuch.run(
                        "search",
                        "--output=messages",
                        "--limit=25",
                        "--offset=" + random.nextInt(ids.size() - 25),
                        "*"));
        time(
                READ,
                NOTMUCH,
                number -> notmuch.run(
                        "show", "--format=json", "--entire-thread=false", ids.get(random.nextInt(ids.size()))));
    }

    private void measureOurs(FilledDovecot imap, Path home, boolean thorough) throws IOException, InterruptedException {
        var clock = Stopwatch.createStarted();
        try (var disk = PeakSampler.ofDirectory(home)) {
            try (var server = new BenchmarkServer(MFCTL, imap.dovecot, home);
                    var memory = PeakSampler.ofMemory(server)) {
                Duration ready = clock.elapsed();
                while (server.in("lexical").search("the").isEmpty()) {
                    Thread.sleep(250);
                }
                Duration firstHit = clock.elapsed();
                server.awaitMirror();
                figures.add(SEARCHABLE, OURS, clock.elapsed());
                figures.add(BEFORE_INDEXING, OURS, ready);
                figures.add(new Row("From ready to the first hit", Unit.SECONDS), OURS, firstHit.minus(ready));
                figures.add(new Row("CPU time until searchable", Unit.SECONDS), OURS, cpuTimeOf(server));
                int stored = server.call("count_emails", Map.of()).path("total").asInt();
                Preconditions.checkState(stored > imap.mails() * 0.99, "Only %s mails were mirrored", stored);
                timeSearches(SEARCH, server, "lexical");
                timeReading(server);
                timeSearches("Hybrid search, while mail is being embedded", server, "hybrid");
                figures.add(DISK, OURS, disk.peakBytes() / 1e6);
                figures.add(new Row("Resident memory at its peak", Unit.MEGABYTES), OURS, memory.peakBytes() / 1e6);
                if (thorough) {
                    awaitVectors(server);
                    figures.add(
                            new Row("Resident memory at its peak, until all is embedded", Unit.MEGABYTES),
                            OURS,
                            memory.peakBytes() / 1e6);
                    figures.add(
                            new Row("Disk use at its peak, until all is embedded", Unit.MEGABYTES),
                            OURS,
                            disk.peakBytes() / 1e6);
                }
            }
        }
        if (thorough) {
            measureRestarts(imap, home);
        }
    }

    private void awaitVectors(BenchmarkServer server) throws IOException, InterruptedException {
        int backlog = backlogOf(server);
        var clock = Stopwatch.createStarted();
        while (backlogOf(server) > 0) {
            Thread.sleep(3_000);
        }
        figures.add(
                new Row("Mails embedded a second, copies included", Unit.COUNT),
                OURS,
                backlog * 1e3 / clock.elapsed().toMillis());
    }

    private void measureRestarts(FilledDovecot imap, Path home) throws IOException, InterruptedException {
        var clock = Stopwatch.createStarted();
        try (var server = new BenchmarkServer(MFCTL, imap.dovecot, home)) {
            figures.add(new Row("From a restart until ready", Unit.SECONDS), OURS, clock.elapsed());
            timeSearches("Search by words, after a restart", server, "lexical");
        }
        try (var server = new BenchmarkServer(MFCTL, imap.dovecot, home);
                var memory = PeakSampler.ofMemory(server)) {
            timeSearches("Hybrid search with all mail embedded, after a restart", server, "hybrid");
            imap.deliver(Math.min(imap.mails(), 30_000));
            ConcurrentClients.Outcome load =
                    new ConcurrentClients(server, queries).callUntil(imap.mails(), LOAD_TEST_TIME);
            figures.add(new Row("Calls a second in the load test", Unit.COUNT), OURS, load.callsPerSecond());
            figures.add(new Row("Errors in the load test", Unit.COUNT), OURS, load.errors());
            figures.add(new Row("Mails mirrored a second in the load test", Unit.COUNT), OURS, load.mailsPerSecond());
            figures.add(
                    new Row("Resident memory at its peak in the load test", Unit.MEGABYTES),
                    OURS,
                    memory.peakBytes() / 1e6);
        }
    }

    private void timeSearches(String name, BenchmarkServer server, String mode)
            throws IOException, InterruptedException {
        for (JsonNode found :
                timeCalls(name, server, "search_emails", number -> Map.of("queryText", query(number), "mode", mode))) {
            Preconditions.checkState(found.path("retrievalMode").asText().equals(mode), "The search was not %s", mode);
        }
    }

    /** The answers are parsed and checked after the clock has stopped, as no peer's output is parsed either. */
    @CanIgnoreReturnValue
    private List<JsonNode> timeCalls(
            String name, BenchmarkServer server, String tool, IntFunction<Map<String, Object>> arguments)
            throws IOException, InterruptedException {
        List<byte[]> bodies = new ArrayList<>();
        time(name, OURS, number -> bodies.add(server.post(tool, arguments.apply(number))));
        List<JsonNode> results = new ArrayList<>();
        for (byte[] body : bodies) {
            results.add(BenchmarkServer.resultOf(body));
        }
        return results;
    }

    private void timeReading(BenchmarkServer server) throws IOException, InterruptedException {
        List<String> cursors = new ArrayList<>();
        List<String> ids = new ArrayList<>();
        for (JsonNode page = server.call("list_emails", Map.of("pageSize", 100));
                page.has("nextCursor") && cursors.size() < 100; ) {
            ids.addAll(page.findValuesAsText("storedEmailId"));
            cursors.add(page.path("nextCursor").asText());
            page = server.call("list_emails", Map.of("pageSize", 100, "cursor", cursors.getLast()));
        }
        var random = new Random(1);
        timeCalls(LIST, server, "list_emails", number -> Map.of("cursor", cursors.get(random.nextInt(cursors.size()))));
        timeCalls(
                READ,
                server,
                "get_email_content",
                number -> Map.of("storedEmailIds", List.of(ids.get(random.nextInt(ids.size())))));
    }

    private void time(String name, String contender, LatencyTimer.Call call) throws IOException, InterruptedException {
        LatencyTimer.percentiles(WARMING, call);
        Map<Integer, Double> percentiles = LatencyTimer.percentiles(TIMED, number -> call.make(WARMING + number));
        percentiles.forEach(
                (percent, value) -> figures.add(new Row(name + ", p" + percent, Unit.MILLISECONDS), contender, value));
    }

    /** Each round through the queries shuffles their words, so that a cache of whole queries helps little. */
    private String query(int number) {
        List<String> words = new ArrayList<>(Splitter.on(' ').splitToList(queries.get(number % queries.size())));
        Collections.shuffle(words, new Random(number));
        return String.join(" ", words);
    }

    private static int backlogOf(BenchmarkServer server) throws IOException, InterruptedException {
        return server.call("search_emails", Map.of("queryText", "is:starred"))
                .path("embeddingBacklog")
                .asInt();
    }

    private static Duration cpuTimeOf(BenchmarkServer server) {
        return server.processes().stream()
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }
}
