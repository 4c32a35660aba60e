package org.mailfathom.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.mailfathom.platform.core.Json;
import org.mailfathom.testing.Dovecot;
import org.mailfathom.testing.OpenSearchServer;
import org.mailfathom.testing.Ports;
import org.mailfathom.testing.PostgresServer;
import org.mailfathom.testing.ScriptedImap;

/** {@code mfctl serve} on a mirror of the corpus or on notes, with default settings but for the rate limit and the review. */
final class BenchmarkServer implements AutoCloseable {
    static final String KEY = "the-key-of-the-benchmark";

    private final Closeable standIn;
    final int port = Ports.free();

    private final Process process;

    BenchmarkServer(Path mfctl, Corpus corpus, Path home) throws IOException {
        this(mfctl, corpus, home, "");
    }

    BenchmarkServer(Path mfctl, Corpus corpus, Path home, String more) throws IOException {
        this(mfctl, standInFor(corpus), home, more);
    }

    BenchmarkServer(Path mfctl, Dovecot dovecot, Path home) throws IOException {
        this(mfctl, dovecot, home, "");
    }

    /** With further keys at the top of the configuration. */
    BenchmarkServer(Path mfctl, Dovecot dovecot, Path home, String more) throws IOException {
        this(mfctl, dovecot.port, Dovecot.PASSWORD, () -> {}, home, more);
    }

    private BenchmarkServer(Path mfctl, ScriptedImap imap, Path home, String more) throws IOException {
        this(mfctl, imap.port(), ScriptedImap.PASSWORD, imap::close, home, more);
    }

    /** With no mail. The settings are all but {@code server}, and may name the files {@code key}, {@code admin-key} and {@code password}. */
    BenchmarkServer(Path mfctl, Path home, String settings) throws IOException {
        this(mfctl, KEY, () -> {}, home, settings);
    }

    private BenchmarkServer(Path mfctl, int imapPort, String password, Closeable standIn, Path home, String more)
            throws IOException {
        this(mfctl, password, standIn, home, """
                accounts: [{id: corpus, address: ann@example.org, imap: {host: 127.0.0.1, port: %d, security: none, username: ann, password: "file:password"}}]
                mcp: {rateLimit: {perMinute: 1000000}, authentication: [{name: benchmark, apiKey: "file:key", review: none}]}
                admin: {authentication: [{name: operator, apiKey: "file:admin-key"}]}
                """.formatted(imapPort) + more);
    }

    private BenchmarkServer(Path mfctl, String password, Closeable standIn, Path home, String settings)
            throws IOException {
        this.standIn = standIn;
        Files.createDirectories(home);
        Files.writeString(home.resolve("password"), password);
        Files.writeString(home.resolve("key"), KEY);
        Files.writeString(home.resolve("admin-key"), "admin-" + KEY);
        Files.writeString(home.resolve("mailfathom.yaml"), "server: {port: " + port + "}\n" + settings);
        process = new ProcessBuilder(mfctl.toString(), "serve", "--home", home.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        if (process.inputReader(UTF_8).lines().noneMatch(line -> line.contains("ready at"))) {
            throw new IOException("The server did not start.");
        }
    }

    /** The keys that put a home on this JVM's own PostgreSQL and OpenSearch. */
    static String sharedStores(Path home, String databaseUrl, String semantic) throws IOException {
        Files.writeString(Files.createDirectories(home).resolve("database-password"), PostgresServer.PASSWORD);
        return "database: {url: '%s', username: mf, password: 'file:database-password'}\nsearch: {semantic: %s, %s}\n"
                .formatted(databaseUrl, semantic, OpenSearchServer.shared().setting("scale"));
    }

    private static ScriptedImap standInFor(Corpus corpus) throws IOException {
        var imap = new ScriptedImap();
        imap.capabilities = "IDLE ENABLE CONDSTORE QRESYNC";
        for (int number = 0; number < corpus.size(); number++) {
            imap.deliver(corpus.mail(number), corpus.arrivalOf(number));
        }
        return imap;
    }

    void awaitMirror() throws IOException, InterruptedException {
        while (!call("count_emails", Map.of()).at("/freshness/complete").asBoolean()) {
            Thread.sleep(250);
        }
    }

    /** Prints how long each stage took. */
    void awaitMirrorAndVectors() throws IOException, InterruptedException {
        var clock = Stopwatch.createStarted();
        awaitMirror();
        System.out.println("Searchable by words " + clock.elapsed().toSeconds() + " s after ready.");
        clock.reset().start();
        awaitEmbedding(
                "First passages",
                clock,
                progress -> progress.path("partlyEmbeddedEmailCount").asInt());
        awaitEmbedding("All passages", clock, progress -> 0);
    }

    private void awaitEmbedding(String what, Stopwatch clock, ToIntFunction<JsonNode> farEnough)
            throws IOException, InterruptedException {
        while (true) {
            JsonNode progress = admin("/embeddings").at("/serving/progress");
            if (progress.path("outstandingEmailCount").asInt() <= farEnough.applyAsInt(progress)) {
                double seconds = clock.elapsed().toMillis() / 1_000.0;
                System.out.printf(
                        Locale.ROOT,
                        "%s embedded %.1f s later: %.0f mails a second.%n",
                        what,
                        seconds,
                        progress.path("searchableEmailCount").asInt() / seconds);
                return;
            }
            Thread.sleep(1_000);
        }
    }

    SearchEngineUnderTest in(String mode) {
        return new SearchEngineUnderTest() {
            @Override
            public String name() {
                return mode;
            }

            @Override
            public List<String> search(String query) throws IOException, InterruptedException {
                JsonNode found = call("search_emails", Map.of("queryText", query, "mode", mode));
                if (!found.path("retrievalMode").asText().equals(mode)) {
                    throw new IOException("The search was not " + mode + ": " + found.path("warnings"));
                }
                return found.findValuesAsText("storedEmailId");
            }

            @Override
            public String messageIdOf(String hit) throws IOException, InterruptedException {
                return call("get_email_content", Map.of("storedEmailIds", List.of(hit)))
                        .at("/emails/0/content/internetMessageId")
                        .asText()
                        .replaceAll("[<>]", "");
            }
        };
    }

    JsonNode call(String tool, Map<String, Object> arguments) throws IOException, InterruptedException {
        return resultOf(post(tool, arguments));
    }

    /** Returns once the whole answer has come, and does not parse it. */
    byte[] post(String tool, Map<String, Object> arguments) throws IOException {
        // The lightest client at hand, since it shares the cores with the server.
        var request = (HttpURLConnection)
                URI.create("http://127.0.0.1:" + port + "/mcp").toURL().openConnection();
        Map.of(
                        "Authorization",
                        "Bearer " + KEY,
                        "Content-Type",
                        "application/json",
                        "Accept",
                        "application/json, text/event-stream")
                .forEach(request::setRequestProperty);
        request.setDoOutput(true);
        try (OutputStream out = request.getOutputStream()) {
            out.write(Json.store(Map.of(
                    "jsonrpc",
                    "2.0",
                    "id",
                    1,
                    "method",
                    "tools/call",
                    "params",
                    Map.of("name", tool, "arguments", arguments))));
        }
        try (InputStream in = request.getInputStream()) {
            return in.readAllBytes();
        }
    }

    static JsonNode resultOf(byte[] body) throws IOException {
        JsonNode answer = Json.MAPPER.readTree(body);
        if (!answer.at("/result/structuredContent").isObject()) {
            throw new IOException("A call failed: " + answer);
        }
        return answer.at("/result/structuredContent");
    }

    JsonNode admin(String route) throws IOException {
        URLConnection request = URI.create("http://127.0.0.1:" + port + "/api/admin" + route)
                .toURL()
                .openConnection();
        request.setRequestProperty("Authorization", "Bearer admin-" + KEY);
        request.setRequestProperty("Accept", "application/json");
        try (InputStream in = request.getInputStream()) {
            return Json.MAPPER.readTree(in);
        }
    }

    /** The server, and all that it has started. */
    List<ProcessHandle> processes() {
        return Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
    }

    @Override
    public void close() throws IOException {
        process.destroy();
        process.onExit().join();

        standIn.close();
    }
}
