package org.mailfathom.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Table;
import com.google.common.collect.Tables;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.mailfathom.platform.core.DirectoryDeleter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code bin/calls-benchmark} runs. */
@Command(
        name = "bin/calls-benchmark",
        mixinStandardHelpOptions = true,
        description =
                "Times each tool that reads mail or contacts, the admin routes, the console's pages and mfctl's commands, after a first sync.")
public final class CallsBenchmark implements Callable<Integer> {
    private static final int MAILS_FOR_EACH_CONTACT = 10;
    /** Between the sync and the first call, as a person would leave it. The server warms its search up meanwhile. */
    private static final Duration PAUSE = Duration.ofSeconds(10);

    private static final int MAX_REPEATS = 15;
    private static final Duration MAX_TIME_OF_A_ROW = Duration.ofMillis(400);

    private static final List<String> ROUTES = List.of(
            "/server",
            "/session",
            "/mailbox/synchronization",
            "/mailbox/mutations/audit?account=corpus",
            "/embeddings",
            "/embeddings/activation",
            "/jobs",
            "/audit",
            "/audit?operation=send_email",
            "/contacts",
            "/connections",
            "/outbox/summary",
            "/rules",
            "/webhooks");

    private static final List<String> PAGES =
            List.of("/", "/accounts", "/changes", "/connections", "/deliveries", "/suppressions");

    private static final List<String> COMMANDS = List.of(
            "status", "mailbox status", "embedding status", "jobs list", "audit", "contact list", "grants", "doctor");

    @Mixin
    BenchmarkInputOptions inputOptions;

    @Option(
            names = "--mails",
            split = ",",
            defaultValue = "2000,60000",
            description = "The mails are copied up to each of these numbers. Default: ${DEFAULT-VALUE}.")
    List<Integer> sizes;

    @Option(names = "--no-commands", description = "Leave out mfctl's commands.")
    boolean noCommands;

    private final Table<String, Integer, String> figures =
            Tables.newCustomTable(new LinkedHashMap<>(), LinkedHashMap::new);
    private int size;
    private Path home;
    private BenchmarkServer server;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new CallsBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        for (int mails : sizes) {
            size = mails;
            Path work = Files.createTempDirectory("calls-benchmark");
            home = work.resolve("home");
            try (var started = new BenchmarkServer(
                    SpeedBenchmark.MFCTL,
                    Corpus.of(inputOptions.folder, size),
                    home,
                    "members: [{name: ann, password: \"file:key\"}]\n")) {
                server = started;
                server.awaitMirror();
                importContacts(work.resolve("contacts.csv"));
                Thread.sleep(PAUSE);
                measureSearches(inputOptions.keywords());
                measureLists();
                measureReading();
                measureTheRest();
            } finally {
                DirectoryDeleter.delete(work);
            }
        }
        System.out.println("\n| In ms: the first call / the median of the next |"
                + sizes.stream()
                        .map(mails -> String.format(Locale.ROOT, " %,d mails |", mails))
                        .collect(joining())
                + "\n|---|" + "---|".repeat(sizes.size()));
        figures.rowMap()
                .forEach((name, row) ->
                        System.out.println("| " + name + " | " + String.join(" | ", row.values()) + " |"));
        return 0;
    }

    private void importContacts(Path file) throws IOException, InterruptedException {
        Files.writeString(
                file,
                IntStream.range(0, size / MAILS_FOR_EACH_CONTACT)
                        .mapToObj(number -> "Person " + number + ",person" + number + "@example.org\n")
                        .collect(joining("", "name,email\n", "")));
        mfctl(List.of("contact", "import", file.toString()));
    }

    private void measureSearches(List<String> keywords) throws IOException, InterruptedException {
        for (String mode : List.of("lexical", "hybrid")) {
            tool(
                    "search_emails",
                    mode,
                    number -> Map.of("queryText", keywords.get(number % keywords.size()), "mode", mode));
        }
        tool("search_emails", "a phrase of common words", number -> Map.of("queryText", "\"one of the\" list"));
        tool("search_emails", "with a typo", number -> Map.of("queryText", "adminstrator pasword"));
    }

    private void measureLists() throws IOException, InterruptedException {
        tool("list_accounts", "", number -> Map.of());
        tool("list_emails", "", number -> Map.of());
        for (String query :
                List.of("is:unread has:attachment", "from:example.com", "category:promotions", "is:unanswered")) {
            tool("list_emails", "`" + query + "`", number -> Map.of("queryText", query));
        }
        tool("list_emails", "`subjectFragment`", number -> Map.of("subjectFragment", "spam" + number));
        tool("count_emails", "", number -> Map.of());
        for (String groupBy : List.of("sender", "domain", "list", "folder", "month", "category")) {
            tool("count_emails", "by " + groupBy, number -> Map.of("groupBy", groupBy));
        }
        tool("select_emails", "a tenth or so", number -> Map.of("queryText", "linux"));
    }

    private void measureReading() throws IOException, InterruptedException {
        JsonNode page = server.call("list_emails", Map.of("queryText", "subject:re", "pageSize", 50));
        List<String> emails = page.findValuesAsText("storedEmailId");
        List<String> threads = page.findValuesAsText("threadId");
        List<String> files =
                server.call("list_emails", Map.of("queryText", "filename:txt")).findParents("attachmentId").stream()
                        .filter(file -> file.path("fileName").asText().endsWith(".txt"))
                        .map(file -> file.path("attachmentId").asText())
                        .toList();
        tool(
                "get_email_content",
                "one email",
                number -> Map.of("storedEmailIds", List.of(emails.get(number % emails.size()))));
        tool("get_email_content", "a thread", number -> Map.of("threadId", threads.get(number % threads.size())));
        if (!files.isEmpty()) {
            // That a file holds no text is an answer too.
            time(
                    "`get_attachment_text`",
                    number -> server.post(
                            "get_attachment_text", Map.of("attachmentId", files.get(number % files.size()))));
        }
        tool("list_contacts", "", number -> Map.of());
        tool("list_contacts", "a search that finds nothing", number -> Map.of("search", "nobody " + number));
        tool("get_contact", "", number -> Map.of("address", "person" + number + "@example.org"));
    }

    private void measureTheRest() throws IOException, InterruptedException {
        for (String route : ROUTES) {
            time("`/api/admin" + route + "`", number -> server.admin(route));
        }
        try (var console = new ConsoleVisit(server, "ann")) {
            for (String page : PAGES) {
                time("The console's `" + page + "`", number -> console.open(page));
            }
        }
        for (String command : noCommands ? List.<String>of() : COMMANDS) {
            time("`mfctl " + command + "`", number -> mfctl(Splitter.on(' ').splitToList(command)));
        }
    }

    private void tool(String name, String detail, IntFunction<Map<String, Object>> arguments)
            throws IOException, InterruptedException {
        List<byte[]> answers = new ArrayList<>();
        time(
                "`" + name + "`" + (detail.isEmpty() ? "" : ", " + detail),
                number -> answers.add(server.post(name, arguments.apply(number))));
        // This throws if a call has failed.
        for (byte[] answer : answers) {
            BenchmarkServer.resultOf(answer);
        }
    }

    private void time(String name, LatencyTimer.Call call) throws IOException, InterruptedException {
        List<Double> milliseconds = new ArrayList<>();
        var row = Stopwatch.createStarted();
        while (milliseconds.size() < 2
                || (milliseconds.size() <= MAX_REPEATS && row.elapsed().compareTo(MAX_TIME_OF_A_ROW) < 0)) {
            long start = System.nanoTime();
            call.make(milliseconds.size());
            milliseconds.add((System.nanoTime() - start) / 1e6);
        }
        double median = Quantiles.median().compute(milliseconds.subList(1, milliseconds.size()));
        figures.put(name, size, String.format(Locale.ROOT, "%,.0f / %,.0f", milliseconds.getFirst(), median));
        System.err.println(name + ": " + figures.get(name, size));
    }

    /** The doctor fails for whatever it finds, so its status is not checked. */
    private void mfctl(List<String> arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(SpeedBenchmark.MFCTL.toString()));
        command.addAll(arguments);
        command.addAll(List.of("--home", home.toString()));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0 && !arguments.contains("doctor")) {
            throw new IOException(arguments + " failed: " + output);
        }
    }
}
