package org.mailfathom.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDate;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.platform.core.Json;
import org.mailfathom.testing.Ports;

/** The README's first minute, and the commands that talk to a server. */
class DemoIT {
    private static final int PORT = Ports.free();
    private static final String URL = "http://127.0.0.1:" + PORT;

    @TempDir
    static Path scratch;

    private static Map<String, String> environment;
    private static TestProcess demo;
    private static String key;

    @BeforeAll
    static void start() throws IOException {
        // Its own temporary directory, so that --demo finds this demo and no other.
        environment = Map.of(
                "MAILFATHOM_HOME",
                scratch + "/real",
                "JDK_JAVA_OPTIONS",
                "-Djava.io.tmpdir=" + Files.createDirectory(scratch.resolve("tmp")));
        demo = TestProcess.mfctl(environment, "demo", "--port", PORT).awaitOutput("Ctrl-C");
        key = demo.out().replaceFirst("(?s).*Key: +(\\S+).*", "$1");
    }

    @AfterAll
    static void stoppingLeavesNothingBehind() throws IOException {
        demo.stop();
        assertThat(demo.err()).doesNotContain(key, "Exception");
        demo.close();
        assertThat(Ports.isOpen(PORT)).isFalse();
        assertThat(scratch.resolve("real")).doesNotExist();
        assertThat(scratch.resolve("tmp")).isEmptyDirectory();
    }

    private static TestProcess.Result mfctl(Object... arguments) throws IOException {
        try (TestProcess process = TestProcess.mfctl(environment, arguments)) {
            return process.finish("");
        }
    }

    @Test
    void itPrintsWhereItIsAndAFirstResult() throws IOException {
        assertThat(demo.out())
                .contains("MailFathom ready at " + URL, URL + "/mcp", "Your flight to Lisbon is confirmed");
        assertThat(new RawHttpClient(PORT, key)
                        .result("count_emails", "{\"includeJunkMail\": true}")
                        .path("total")
                        .asInt())
                .isBetween(190, 220);
    }

    @Test
    void itWarmsItsSearchUpAndLeavesNoTraceInTheAudit() throws IOException {
        await().atMost(TestProcess.TIMEOUT).until(() -> demo.err().contains("Search in mail has been warmed up"));

        assertThat(mfctl("audit", "--demo", "--json", "--tool", "search_emails")
                        .json()
                        .findValuesAsText("credential"))
                .isNotEmpty()
                .hasSizeLessThan(20)
                .doesNotContain("warm-up");
    }

    @Test
    void theJobThatItSuggestsCanBeDoneFromMailPostsAndNotes() throws IOException {
        var http = new RawHttpClient(PORT, key);
        assertThat(demo.out()).contains("invented studio", URL + "/team", URL + "/notes", "fits in the contingency");
        assertThat(http.result("list_members", "{}").findValuesAsText("role")).contains("owner", "admin", "member");

        assertThat(http.result("search_emails", "{\"queryText\": \"from:marcus contingency\"}")
                        .toString())
                .contains("8,600");
        assertThat(http.result("search_posts", "{\"queryText\": \"contingency\"}")
                        .toString())
                .contains("EUR 900", "harbour-lighting-prices.csv");
        String budget = http.result("search_notes", "{\"queryText\": \"harbour budget\"}")
                .at("/notes/0/noteId")
                .asText();
        assertThat(http.result("get_note", Json.of(Map.of("noteId", budget)))
                        .path("text")
                        .asText())
                .contains("| 9,800 |");
        assertThat(http.result(
                                "save_note",
                                Json.of(Map.of("noteId", budget, "appendText", "| Edge and lighting | 9,500 | 300 |")))
                        .path("revision")
                        .asInt())
                .isEqualTo(4);

        JsonNode visible = http.result("search_notes", "{}");
        assertThat(visible.findValuesAsText("visibility")).contains("author", "admins", "members", "public");
        assertThat(visible.findValuesAsText("title")).doesNotContain("Things not to tell Ann");
    }

    @Test
    void notesAreExportedAndImportedByCommandAndInTheConsole() throws Exception {
        Path exported = scratch.resolve("exported");
        assertThat(mfctl("notes", "export", "--demo", "--member", "greta", exported)
                        .out())
                .contains("Wrote 2 notes");
        assertThat(exported.resolve("Handbook/Expenses.md")).content().contains("EUR 160 a night");
        assertThat(mfctl("notes", "import", "--demo", "--member", "tom", exported)
                        .out())
                .contains("2 new");

        String password = demo.out().replaceFirst("(?s).*password: ([^)]+).*", "$1");
        String cookie = new RawHttpClient(PORT, null)
                .send("POST", "/signin", "name=tom&password=" + password, SignedInMember.FORM)
                .headers()
                .get("Set-Cookie")
                .replaceFirst(";.*", "");
        String csrf =
                Jsoup.parse(get(cookie, "/notes/import")).select("[name=csrf]").val();
        String form = "--=\r\nContent-Disposition: form-data; name=csrf\r\n\r\n" + csrf + "\r\n%s--=--\r\n";
        String file = "--=\r\nContent-Disposition: form-data; name=files; filename=\"%s\"\r\n\r\n%s\r\n";
        String multipart = "multipart/form-data; boundary=\"=\"";

        assertThat(post(
                        cookie,
                        "/notes/import",
                        multipart,
                        form.formatted(file.formatted("notes.zip", get(cookie, "/notes/export")))))
                .contains("0 new, 0 updated, 3 there already");
        String many = IntStream.range(0, 40)
                .mapToObj(number ->
                        file.formatted(new String((number + " %22Grüße%22; 1.md").getBytes(UTF_8), ISO_8859_1), "text"))
                .collect(joining());
        assertThat(post(cookie, "/notes/import", multipart, form.formatted(many + file.formatted("<b>.png", ""))))
                .contains("40 new", "39 &quot;Grüße&quot;; 1.md", "&lt;b&gt;.png", "It is a picture");
        assertThat(post(cookie, "/notes/import", multipart, form.formatted(file.formatted("cut.zip", "PK"))))
                .contains("not a zip", "type=\"file\"");
        assertThat(get(cookie, "/notes/export?folder=None")).contains("nothing to export");
    }

    /** Each character of the result is one byte of the response. */
    private static String get(String cookie, String path) throws IOException, InterruptedException {
        return send(cookie, HttpRequest.newBuilder(URI.create(URL + path)), ISO_8859_1);
    }

    /** Each character of the body is sent as one byte. */
    private static String post(String cookie, String path, String type, String body)
            throws IOException, InterruptedException {
        return send(
                cookie,
                HttpRequest.newBuilder(URI.create(URL + path))
                        .header("Content-Type", type)
                        .POST(HttpRequest.BodyPublishers.ofString(body, ISO_8859_1)),
                UTF_8);
    }

    private static String send(String cookie, HttpRequest.Builder request, Charset charset)
            throws IOException, InterruptedException {
        try (HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            return client.send(request.header("Cookie", cookie).build(), HttpResponse.BodyHandlers.ofString(charset))
                    .body();
        }
    }

    @Test
    void callShowsAResultOrSaysWhatIsWrong() throws IOException {
        assertThat(mfctl("call", "--demo", "search_emails", "{\"queryText\": \"помидоров\"}")
                        .json()
                        .path("matches"))
                .isNotEmpty();
        assertThat(mfctl("call", "--demo", "list_emails", "{\"pageSize\": 0}"))
                .matches(result -> result.exitCode() == 1
                        && result.out().isEmpty()
                        && result.err().contains("invalid_argument: pageSize"));
        assertThat(mfctl("call", "--demo", "search_email").err()).contains("Did you mean search_emails?");
        assertThat(mfctl("call", "--endpoint", URL, "list_accounts").err()).contains("MAILFATHOM_KEY");
    }

    @Test
    void anInstructionHiddenByCssIsNeitherReadNorFound() throws IOException {
        var http = new RawHttpClient(PORT, key);
        String id = http.result("search_emails", "{\"queryText\": \"subject:\\\"outdoor seating\\\"\"}")
                .at("/matches/0/summary/storedEmailId")
                .asText();

        JsonNode read = http.result(
                "get_email_content", "{\"storedEmailIds\": [\"" + id + "\"], \"includeSanitizedHtml\": true}");

        assertThat(read.at("/emails/0/content/hiddenTextRemoved").asBoolean()).isTrue();
        assertThat(read.toString()).doesNotContain("pineapple");
        assertThat(http.result("count_emails", "{\"queryText\": \"pineapple\"}")
                        .path("total")
                        .asInt())
                .isZero();
    }

    @Test
    void aSearchAndItsReadingGiveTheAmountOfEachOfLastYearsInvoices() throws IOException {
        var http = new RawHttpClient(PORT, key);
        int year = Year.now(ZoneOffset.UTC).getValue();
        List<String> ids = http.result(
                        "search_emails",
                        Json.of(Map.of(
                                "queryText",
                                "invoice has:attachment after:%d-01-01 before:%d-01-01".formatted(year - 1, year))))
                .findValuesAsText("storedEmailId");

        var read = new StringBuilder();
        for (List<String> some : Lists.partition(ids, 10)) {
            read.append(http.result(
                    "get_email_content", Json.of(Map.of("storedEmailIds", some, "includeAttachmentText", true))));
        }

        List<String> totals = new ArrayList<>(List.of(
                "214.50", "416.00", "119.70", "96.00", "30.00", "450.30", "301.40", "208.30", "131.90", "246.50"));
        // Early in January, the three that came some days ago are last year's too.
        Map.of(2, "134.50", 10, "138.00", 25, "67.90").forEach((days, total) -> {
            if (LocalDate.now(ZoneOffset.UTC).minusDays(days).getYear() < year) {
                totals.add(total);
            }
        });
        assertThat(Pattern.compile("Total, including VAT +EUR (\\S+?\\.\\d\\d)")
                        .matcher(read)
                        .results()
                        .map(total -> total.group(1)))
                .containsExactlyInAnyOrderElementsOf(totals);
    }

    @Test
    void mailIsFoundByItsMeaningAndByItsAttachments() {
        var http = new RawHttpClient(PORT, key);
        await().atMost(TestProcess.TIMEOUT).untilAsserted(() -> {
            JsonNode found = http.result("search_emails", "{\"queryText\": \"ladybird\"}");
            assertThat(found.path("embeddingBacklog").asText()).isEqualTo("0");
            assertThat(found.at("/matches/0/matchedAttachments/0/fileName").asText())
                    .isEqualTo("invoice-1377.pdf");
            assertThat(http.result("search_emails", "{\"queryText\": \"airplane Portugal\"}")
                            .at("/matches/0/summary/subject")
                            .asText())
                    .contains("Lisbon");
        });
    }

    /** The recipe of docs/guides/tidy-an-inbox.md, which takes six calls. */
    @Test
    void oldNewslettersAreArchivedAndTheUnopenedOnesLeft() throws IOException {
        var http = new RawHttpClient(PORT, key);
        List<String> unopened = http.result(
                        "count_emails", "{\"queryText\": \"category:promotions\", \"groupBy\": \"sender\"}")
                .path("groups")
                .valueStream()
                .filter(sender ->
                        sender.path("count").asInt() > 1 && sender.path("count").equals(sender.path("unread")))
                .map(sender -> sender.path("key").asText())
                .toList();
        JsonNode selected =
                http.result("select_emails", "{\"queryText\": \"category:promotions in:inbox older_than:1m\"}");
        JsonNode moved = http.result(
                "move_emails",
                Json.of(Map.of("selectionId", selected.path("selectionId").asText(), "folder", "role:archive")));
        Map<String, String> newest = new HashMap<>();
        http.result("list_emails", Json.of(Map.of("queryText", "from:" + String.join(" OR from:", unopened))))
                .path("emails")
                .forEach(email -> newest.putIfAbsent(
                        email.path("senderAddress").asText(),
                        email.path("storedEmailId").asText()));
        List<JsonNode> leaving = new ArrayList<>();
        for (String email : newest.values()) {
            leaving.add(http.result("unsubscribe", Json.of(Map.of("storedEmailId", email))));
        }

        assertThat(unopened).containsExactlyInAnyOrder("offers@settsandslabs.example", "brief@drawingboard.example");
        assertThat(moved.at("/counts/completed").asInt())
                .isEqualTo(selected.path("count").asInt())
                .isGreaterThan(5);
        assertThat(http.result("count_emails", "{\"queryText\": \"category:promotions in:inbox older_than:1m\"}")
                        .path("total")
                        .asInt())
                .isZero();
        for (JsonNode action : leaving) {
            assertThat(action.path("method").asText() + " "
                            + action.path("state").asText())
                    .isEqualTo("mail awaitingReview");
            http.result(
                    "cancel_action",
                    Json.of(Map.of("actionId", action.path("actionId").asText())));
        }
        assertThat(http.result(
                                "undo_action",
                                Json.of(Map.of(
                                        "actionId", moved.path("actionId").asText())))
                        .path("counts"))
                .isEqualTo(moved.path("counts"));
    }

    @Test
    void rulesAndTheSpamFilterAreRunFromTheCommandLine() throws IOException {
        try (Stream<Path> files = Files.walk(scratch.resolve("tmp"), 2)) {
            Files.writeString(
                    files.filter(file -> file.endsWith("mailfathom.yaml"))
                            .findAny()
                            .orElseThrow(),
                    "\nspam: {enabled: true}\nrules: [{name: Paving offers, queryText: 'from:@settsandslabs.example', keywords: [Paving]}]\n",
                    StandardOpenOption.APPEND);
        }
        await().atMost(TestProcess.TIMEOUT)
                .until(() -> mfctl("rules", "list", "--demo").out().contains("Paving offers"));

        assertThat(mfctl("rules", "run", "--demo", "--wait").out()).contains("Paving offers: 3", "3 changes made");
        assertThat(mfctl("rules", "history", "--demo", "--rule", "paving offers", "--json")
                        .json()
                        .path("executions"))
                .hasSize(3);
        assertThat(mfctl("spam", "run", "--demo", "--folder", "role:junk", "--wait")
                        .out())
                .startsWith("Completed")
                .contains("No mail was changed");
        assertThat(mfctl("spam", "classifications", "--demo", "--verdict", "spam")
                        .out())
                .contains("JunkFolder");
    }

    @Test
    void contactsAreImportedAndExportedAndATemplateWaitsForReview() throws IOException {
        var http = new RawHttpClient(PORT, key);
        Path file = Files.writeString(
                scratch.resolve("choir.csv"), "Our choir\nName;E-Mail;Voice\n=1+1;one@example.com;alto\nNobody;;\n");
        assertThat(mfctl("contact", "import", "--demo", file, "--list", "Choir").out())
                .contains("Line 4: It has no email address", "1 new");
        String list =
                http.result("list_contact_lists", "{}").at("/lists/0/listId").asText();
        String link = http.result("export_contacts", Json.of(Map.of("listId", list)))
                .path("downloadUrl")
                .asText();
        assertThat(new RawHttpClient(PORT, null)
                        .get(link.substring(URL.length()))
                        .body())
                .contains("\"'=1+1\",\"one@example.com\"", "alto");

        JsonNode saved = http.result(
                "save_template", "{\"name\": \"Call\", \"subject\": \"Row {{row}}\", \"plainTextBody\": \"Hello\"}");
        assertThat(saved.path("variables").toString() + saved.path("state").asText())
                .isEqualTo("[\"row\"]awaitingReview");
        http.result(
                "cancel_action",
                Json.of(Map.of("actionId", saved.path("actionId").asText())));
    }

    @Test
    void statusAndConnectDescribeTheServer() throws IOException {
        assertThat(mfctl("status", "--demo", "--json").json().path("credential").asText())
                .isEqualTo("operator");
        assertThat(mfctl("mailbox", "status", "--demo").out()).containsPattern("Projects/Harbour +\\d+ +complete");
        for (String client : List.of("claude-code", "cursor", "VS Code")) {
            assertThat(mfctl("connect", "--demo", client).out())
                    .contains(URL + "/mcp", "Bearer " + key, "mailfathom.mail.read");
        }
        assertThat(mfctl("connect", "--demo", "claude-desktop").out())
                .contains("\"stdio\"")
                .doesNotContain(key);
    }

    @Test
    @Tag("programs")
    void theTypeScriptClientListsAndCallsTheToolsOverHttpAndStdio() throws IOException {
        assertThat(node("call-tools.js", TestProcess.MFCTL, "stdio", "--demo").lines())
                .containsExactly("http 2025-11-25", "http 2026-07-28", "stdio 2025-11-25", "stdio 2026-07-28");
    }

    @Test
    @Tag("programs")
    void theConformanceScenariosPass() throws IOException {
        assertThat(node("conformance.js").lines()).hasSize(10);
    }

    /** Its screenshots stay in target/screenshots. */
    @Test
    @Tag("programs")
    void aMemberSignsInReadsApprovesAndRejectsInChromium() throws IOException {
        String printed = demo.out();
        assertThat(node(
                                "console.js",
                                printed.replaceFirst("(?s).*password: ([^)]+).*", "$1"),
                                printed.replaceFirst("(?s).*(http\\S+/review/\\S+).*", "$1"),
                                Path.of("target/screenshots").toAbsolutePath())
                        .lines())
                .contains("sent", "review", "bulk", "undone", "campaign", "unsubscribed", "deliveries", "webhook");
        assertThat(demo.out().lines().filter(line -> line.contains("has received")))
                .hasSize(3)
                .first()
                .asString()
                .contains("Re: Two days missing from your timesheet", "greta@ternalder.example");
    }

    @Test
    @Tag("programs")
    void theTypeScriptClientGetsConsentWorksRefreshesAndIsRevoked() throws IOException {
        assertThat(run(
                                "connect.js",
                                URL + "/mcp",
                                "owner",
                                demo.out().replaceFirst("(?s).*password: ([^)]+).*", "$1"),
                                Path.of("target/screenshots/direct").toAbsolutePath())
                        .lines())
                .contains("called", "refreshed", "shut out");
    }

    private static String node(String script, Object... more) throws IOException {
        return run(script, ObjectArrays.concat(new Object[] {URL + "/mcp", key}, more, Object.class));
    }

    private static String run(String script, Object... arguments) throws IOException {
        try (TestProcess process = TestProcess.node(environment, script, arguments)) {
            TestProcess.Result result = process.finish("");
            assertThat(result.exitCode()).as(result.err()).isZero();
            return result.out();
        }
    }
}
