package org.mailfathom.benchmark;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.OpenSearchServer;
import org.mailfathom.testing.PostgresServer;
import org.mailfathom.testing.ScriptedImap;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code bin/scale-benchmark} runs. */
@Command(
        name = "bin/scale-benchmark",
        mixinStandardHelpOptions = true,
        description =
                "Prints what a mail, a search and a mailbox at rest cost one node, PostgreSQL and OpenSearch. It needs Linux.")
public final class ScaleBenchmark implements Callable<Integer> {
    private static final int SEARCHES = 300;
    private static final Duration AT_REST = Duration.ofSeconds(60);

    @Mixin
    BenchmarkInputOptions inputOptions;

    @Option(
            names = "--mails",
            defaultValue = "20000",
            description = "In the one large mailbox. Default: ${DEFAULT-VALUE}.")
    int mails;

    @Option(
            names = "--mailboxes",
            defaultValue = "500",
            description = "How many more then lie at rest. Default: ${DEFAULT-VALUE}.")
    int mailboxes;

    private PostgresServer postgres;
    private OpenSearchServer openSearch;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new ScaleBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        List<String> queries = inputOptions.keywords();
        postgres = PostgresServer.shared();
        openSearch = OpenSearchServer.shared();
        String url = postgres.newDatabase();
        Path home = Files.createTempDirectory("scale-benchmark");
        String stores = BenchmarkServer.sharedStores(home, url, "off");
        try (var small = new ScriptedImap();
                var benchmarkServer = new BenchmarkServer(
                        SpeedBenchmark.MFCTL, Corpus.of(inputOptions.folder, mails), home, stores)) {
            System.out.printf("%n| CPU time, in ms | Node | PostgreSQL | OpenSearch |%n|---|---|---|---|%n");
            charge(
                    "Each of " + mails + " mails, until it is searchable",
                    benchmarkServer,
                    mails,
                    benchmarkServer::awaitMirror);
            Step searching = () -> LatencyTimer.percentiles(
                    SEARCHES, number -> benchmarkServer.in("lexical").search(queries.get(number % queries.size())));
            searching.take();
            searching.take();
            charge("A search by words", benchmarkServer, SEARCHES, searching);
            openSearch.call("POST", "scale-*/_flush");
            long indexBytes = openSearch
                    .call("GET", "scale-*/_stats/store")
                    .at("/_all/primaries/store/size_in_bytes")
                    .asLong();
            long databaseBytes = sizeOf(url);

            Step resting = () -> Thread.sleep(AT_REST);
            charge("A minute at rest, with that mailbox", benchmarkServer, 1, resting);
            long alone = Sizes.residentBytes(benchmarkServer);
            addMailboxes(home, small);
            while (small.count("IDLE") < mailboxes) {
                Thread.sleep(1_000);
            }
            benchmarkServer.awaitMirror();
            Thread.sleep(AT_REST.dividedBy(2));
            charge("A minute at rest, with " + mailboxes + " more", benchmarkServer, 1, resting);
            System.out.printf(
                    Locale.ROOT,
                    "%nEach mail takes %,d bytes in PostgreSQL, and %,d in OpenSearch. The node is %s resident, and %s with those mailboxes.%n",
                    databaseBytes / mails,
                    indexBytes / mails,
                    Sizes.megabytes(alone),
                    Sizes.megabytes(Sizes.residentBytes(benchmarkServer)));
        } finally {
            DirectoryDeleter.delete(home);
        }
        return 0;
    }

    private interface Step {
        void take() throws IOException, InterruptedException;
    }

    private void charge(String name, BenchmarkServer benchmarkServer, int times, Step step)
            throws IOException, InterruptedException {
        List<ProcessHandle> parts =
                List.of(benchmarkServer.processes().getFirst(), postgres.process(), openSearch.process());
        List<Long> before = parts.stream().map(ScaleBenchmark::cpuMillis).toList();
        step.take();
        System.out.println(IntStream.range(0, parts.size())
                .mapToObj(at -> String.format(
                        Locale.ROOT, "%,.1f", (cpuMillis(parts.get(at)) - before.get(at)) / (double) times))
                .collect(joining(" | ", "| " + name + " | ", " |")));
    }

    /** Each has five folders, and logs in to the same stand-in. */
    private void addMailboxes(Path home, ScriptedImap imap) throws IOException {
        imap.capabilities = "IDLE ENABLE CONDSTORE QRESYNC";
        imap.mostConnections = 2 * mailboxes;
        List.of("Sent", "Drafts", "Trash", "Archive").forEach(imap::create);
        imap.deliver(Mail.about("welcome"));
        String entries = IntStream.range(0, mailboxes)
                .mapToObj(number ->
                        "{id: box%d, address: ann@example.org, imap: {host: 127.0.0.1, port: %d, security: none, password: 'file:password'}}, "
                                .formatted(number, imap.port()))
                .collect(joining());
        Path file = home.resolve("mailfathom.yaml");
        Files.writeString(file, Files.readString(file).replace("accounts: [", "accounts: [" + entries));
    }

    /** With its children, also those that have ended. */
    private static long cpuMillis(ProcessHandle parent) {
        return Stream.concat(Stream.of(parent), parent.descendants())
                .mapToLong(process -> {
                    try {
                        String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
                        return 10
                                * Splitter.on(' ')
                                        .splitToStream(stat.substring(stat.lastIndexOf(')') + 2))
                                        .skip(11)
                                        .limit(4)
                                        .mapToLong(Long::parseLong)
                                        .sum();
                    } catch (IOException ended) {
                        return 0;
                    }
                })
                .sum();
    }

    private static long sizeOf(String url) throws SQLException {
        try (Connection connection = PostgresServer.connect(url);
                Statement statement = connection.createStatement();
                ResultSet size = statement.executeQuery("select pg_database_size(current_database())")) {
            size.next();
            return size.getLong(1);
        }
    }
}
