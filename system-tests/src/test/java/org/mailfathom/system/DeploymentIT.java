package org.mailfathom.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpHttpRequestCustomizer;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.importer.ZipImporter;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.platform.admin.AdminRoute;
import org.mailfathom.platform.config.AppDefinition;
import org.mailfathom.platform.config.Permissions;
import org.mailfathom.platform.core.ApiSurface;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.mcp.Tool;
import org.mailfathom.platform.mcp.ToolCatalog;
import org.mailfathom.system.probe.UnguardedUseCase;
import org.mailfathom.system.probe.UseCaseProbe;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Ports;
import org.mailfathom.testing.Scans;
import org.mailfathom.testing.ScriptedImap;

/** The built WAR on Payara Micro, in the one deployment that these tests share. */
@ExtendWith(ArquillianExtension.class)
class DeploymentIT {
    private static final int PORT = Ports.free();
    private static final ScriptedImap IMAP = new ScriptedImap();
    private static final List<String> READ_TOOLS = List.of(
            "count_emails",
            "get_attachment_image",
            "get_attachment_text",
            "get_email_content",
            "list_accounts",
            "list_emails",
            "search_emails");

    private final RawHttpClient assistant = new RawHttpClient(PORT, "assistant-key");
    private final RawHttpClient stranger = new RawHttpClient(PORT, null);

    @Deployment(testable = false)
    static WebArchive deployment() throws IOException {
        IMAP.deliver(Mail.about("Invoice for the café")
                .saying("It comes to 42 euros.")
                .with("Reçu; <b>.html", "text/html", "<script>1</script>".getBytes(UTF_8))
                .with("map.png", "image/png", Scans.encode(Scans.page(300, 200), "png")));
        IMAP.deliver(Mail.about("Lunch"));
        Path home = Path.of("target/arquillian-home").toAbsolutePath();
        DirectoryDeleter.delete(home);
        Files.createDirectories(home);
        Files.writeString(home.resolve("password"), ScriptedImap.PASSWORD);
        for (String name :
                Iterables.concat(List.of("assistant", "retired", "operator", "blind", "narrow"), Permissions.all())) {
            Files.writeString(home.resolve(name), name + "-key");
        }
        Files.writeString(home.resolve("mailfathom.yaml"), """
                server: {port: %d, timeZone: Europe/Warsaw}
                companies: [{id: default, apps: [%s]}, {id: probed, apps: [%<s]}, {id: idle, apps: []}]
                members: [{name: owner}, {name: probed, company: probed}, {name: idle, company: idle}]
                accounts:
                  - {id: work, address: ann@example.org, imap: {host: 127.0.0.1, port: %d, security: none, password: "file:password"}}
                chat: {baseUrl: "http://127.0.0.1:%1$d/v1", model: never-asked}
                mcp:
                  authentication:
                    - {name: assistant, apiKey: "file:assistant"}
                    - {name: retired, apiKey: "file:retired", permissions: []}
                    - {name: narrow, apiKey: "file:narrow", accounts: []}
                %s
                admin:
                  rateLimit: {perMinute: 100, failedPerMinute: 1000}
                  authentication:
                    - {name: operator, apiKey: "file:operator"}
                    - {name: blind, apiKey: "file:blind", permissions: []}
                %s
                """.formatted(
                PORT,
                AppDefinition.INSTALLED.stream().map(AppDefinition::name).collect(joining(", ")),
                IMAP.port(),
                oneEntryForEach(Permissions.of(ApiSurface.MCP)),
                oneEntryForEach(Permissions.of(ApiSurface.ADMIN))));
        // Here the libraries are in the WAR, and the first request for /openapi reads every class of theirs into the
        // heap.
        Files.writeString(Path.of("target/arquillian-options"), """
                -Dorg.glassfish.startupThreadPolicy=USE_NO_THREADS
                -Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC "-Dmailfathom.home=%s" -Dmailfathom.listen.address=127.0.0.1 -Dmailfathom.listen.port=%d
                """.formatted(home, PORT));
        return ShrinkWrap.create(ZipImporter.class, "mailfathom.war")
                .importFrom(TestProcess.CHECKOUT
                        .resolve("web-module/target/mailfathom.war")
                        .toFile())
                .as(WebArchive.class)
                .addPackage(UseCaseProbe.class.getPackage());
    }

    private static String oneEntryForEach(List<String> permissions) {
        return permissions.stream()
                .map("    - {name: %1$s, apiKey: 'file:%1$s', permissions: [%1$s]}"::formatted)
                .collect(joining("\n"));
    }

    @BeforeEach
    void awaitTheMirror() {
        assistant.awaitComplete(2);
    }

    @Test
    void theOfficialClassicClientListsAndCallsEveryTool() {
        var transport = HttpClientStreamableHttpTransport.builder("http://127.0.0.1:" + PORT)
                .httpRequestCustomizer((request, method, uri, body, context) ->
                        request.header("Authorization", "Bearer assistant-key"))
                .build();
        try (McpSyncClient client = McpClient.sync(transport).build()) {
            assertThat(client.initialize().instructions()).contains("untrusted");
            assertThat(client.listTools().tools()).map(McpSchema.Tool::name).containsAll(READ_TOOLS);
            callEveryTool((tool, arguments) -> client.callTool(
                    McpSchema.CallToolRequest.builder(tool).arguments(arguments).build()));
        }
    }

    @Test
    void theOfficialModernClientListsAndCallsEveryTool() {
        var transport = HttpClientMcpTransport.builder("http://127.0.0.1:" + PORT + "/mcp")
                .requestCustomizer(McpHttpRequestCustomizer.fromSync(
                        (request, headers, context) -> headers.set("Authorization", "Bearer assistant-key")))
                .build();
        var client = io.modelcontextprotocol.modern.client.McpClient.sync(transport)
                .clientInfo(io.modelcontextprotocol.modern.McpSchema.Implementation.builder("test", "1")
                        .build())
                .build();

        assertThat(client.discover().instructions()).contains("untrusted");
        assertThat(client.tools().list().tools()).map(tool -> tool.name()).containsAll(READ_TOOLS);
        callEveryTool(
                (tool, arguments) -> client.tool(tool).arguments(arguments).call());
    }

    private static void callEveryTool(BiFunction<String, Map<String, Object>, Object> client) {
        BiFunction<String, Map<String, Object>, JsonNode> call = (tool, arguments) -> {
            JsonNode result = Json.EXACT.valueToTree(client.apply(tool, arguments));
            assertThat(result.at("/content/0/text").asText())
                    .isEqualTo(result.path("structuredContent").toString());
            return result.path("structuredContent");
        };
        assertThat(call.apply("list_accounts", Map.of())
                        .at("/accounts/0/folders/0/unread")
                        .asInt())
                .isEqualTo(2);
        assertThat(call.apply("list_emails", Map.of("pageSize", "1"))
                        .at("/emails/0/subject")
                        .asText())
                .isEqualTo("Lunch");
        assertThat(call.apply("count_emails", Map.of("hasAttachments", "false"))
                        .path("total")
                        .asInt())
                .isEqualTo(1);
        JsonNode match =
                call.apply("search_emails", Map.of("queryText", "CAFE euros")).at("/matches/0");
        assertThat(match.at("/snippets/0").asText()).isEqualTo("It comes to 42 **euros**.");
        JsonNode read = call.apply(
                "get_email_content",
                Map.of(
                        "storedEmailIds",
                        List.of(match.at("/summary/storedEmailId").asText())));
        assertThat(read.at("/emails/0/content/text").asText()).isEqualTo("It comes to 42 euros.");
        assertThat(read.path("notice").asText()).contains("untrusted");

        JsonNode shown = Json.EXACT.valueToTree(client.apply(
                "get_attachment_image",
                Map.of(
                        "attachmentId",
                        match.at("/summary/attachments/1/attachmentId").asText())));
        assertThat(shown.path("isError").asBoolean() || shown.hasNonNull("structuredContent"))
                .as(shown.toString())
                .isFalse();
        assertThat(shown.at("/content/0/text").asText())
                .contains("map.png", "untrusted")
                .doesNotContain("base64");
        assertThat(shown.at("/content/1/mimeType").asText()).isEqualTo("image/png");
        assertThat(shown.at("/content/1/data").asText()).startsWith("iVBORw0KGgo");

        JsonNode refused = Json.EXACT.valueToTree(client.apply("get_email_content", Map.of("threadId", "nonsense")));
        assertThat(refused.path("isError").asBoolean()).isTrue();
        assertThat(refused.at("/content/0/text").asText()).startsWith("not_found: ");
    }

    @Test
    void theTableNamesEveryPermissionToolAndRoute() {
        assertThat(Permissions.all()).containsExactlyInAnyOrderElementsOf(PermissionTable.permissions());
        assertThat(ToolCatalog.declarations())
                .map(Tool::name)
                .containsExactlyInAnyOrderElementsOf(PermissionTable.tools());
        assertThat(AdminRoute.all())
                .map(AdminRoute::name)
                .containsExactlyInAnyOrderElementsOf(PermissionTable.routes());
    }

    @Test
    void eachPermissionReachesItsToolsAndOtherToolsLookUnknown() throws IOException {
        for (String held : Iterables.concat(Permissions.of(ApiSurface.MCP), List.of("retired"))) {
            var http = new RawHttpClient(PORT, held + "-key");
            JsonNode listed = http.post("{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"tools/list\"}")
                    .json()
                    .at("/result/tools");
            assertThat(listed)
                    .map(tool -> tool.path("name").asText())
                    .containsExactlyInAnyOrderElementsOf(PermissionTable.toolsOfferedTo(held));
            for (Tool tool : ToolCatalog.declarations()) {
                RawHttpClient.Response classic = http.call(tool.name(), "{}");
                RawHttpClient.Response modern = modernCall(http, tool.name());
                boolean opens = PermissionTable.toolsOfferedTo(held).contains(tool.name());
                boolean takesAnEmptyCall = listed.valueStream()
                        .anyMatch(offered -> offered.path("name").asText().equals(tool.name())
                                && offered.at("/inputSchema/required").isEmpty());
                if (takesAnEmptyCall && !PermissionTable.CALLERS.containsEntry(tool.name(), held)) {
                    // This call gets as far as the check of its second permission.
                    assertThat(classic).isEqualTo(http.call("no_such_tool", "{}"));
                    assertThat(modern).isEqualTo(modernCall(http, "no_such_tool"));
                } else if (opens) {
                    assertThat(classic.json().has("result") && modern.json().has("result"))
                            .as(held + classic + modern)
                            .isTrue();
                } else {
                    assertThat(classic)
                            .isEqualTo(http.call("no_such_tool", "{}"))
                            .isEqualTo(http.call(tool.name(), "[1]"));
                    assertThat(modern).isEqualTo(modernCall(http, "no_such_tool"));
                    assertThat(modern.body()).contains("Unknown tool");
                }
            }
        }
    }

    @Test
    void eachPermissionReachesItsRoutesAndAnyOtherNamesWhatIsMissing() throws IOException {
        for (String held : Permissions.of(ApiSurface.ADMIN)) {
            for (AdminRoute route : AdminRoute.all()) {
                String needed = PermissionTable.callerOf(route.name());
                String body = route.verb().startsWith("P") ? "{}" : "";
                RawHttpClient.Response response = new RawHttpClient(PORT, held + "-key")
                        .send(route.verb(), route.path().replace("{id}", "caaaaaaaaaaaaaaaa"), body);
                if (needed.equals(held) || needed.equals(PermissionTable.ANY_ADMIN)) {
                    assertThat(response.status()).as(route.name() + response).isIn(200, 400, 404);
                } else {
                    assertThat(List.of(
                                    response.status(),
                                    response.json().path("permission").asText()))
                            .as(route.name())
                            .containsExactly(403, needed);
                }
            }
        }
    }

    @Test
    void everyUseCaseChecksAgainWithNoTransportInFront() throws Exception {
        var expectations = new UseCaseExpectations();
        Map<String, Set<String>> expected = new HashMap<>(expectations.callersByUseCase());
        expected.put(UnguardedUseCase.class.getMethod("secret").toString(), Set.of());

        Map<String, Set<String>> admitted =
                Json.MAPPER.readValue(stranger.get("/probe/use-cases").body(), new TypeReference<>() {});

        assertThat(Maps.difference(expected, admitted).entriesDiffering())
                .as("(expected, admitted)")
                .isEmpty();
        assertThat(admitted.keySet()).containsExactlyInAnyOrderElementsOf(expected.keySet());
        assertThat(expectations.shortNames()).containsAll(PermissionTable.useCases());
    }

    @Test
    void everyUseCaseOfAnAppRefusesAMemberWhoseCompanyHasItOff() throws IOException {
        Map<String, Boolean> refused =
                Json.MAPPER.readValue(stranger.get("/probe/without-apps").body(), new TypeReference<>() {});

        assertThat(Maps.filterValues(refused, Boolean::booleanValue).keySet())
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(new UseCaseExpectations().signedInOfApps());
    }

    @Test
    void aRouteThatDeclaresNothingIsRefusedToAll() throws IOException {
        RawHttpClient.Response response = new RawHttpClient(PORT, "operator-key").get("/api/admin/probe/undeclared");

        assertThat(response.status()).isEqualTo(403);
        assertThat(response.json().has("permission")).isFalse();
    }

    @Test
    void aRefusalIsCountedAndAuditedUnderNamesThatNoCallerChose() throws IOException {
        var operator = new RawHttpClient(PORT, "operator-key");
        var reader = new RawHttpClient(PORT, MailPermissions.MAIL_READ + "-key");
        String series = "mailfathom_authorization_refusals_total.*operation=\"list_contacts\".*";
        Callable<List<String>> counted = () -> operator.get("/metrics", "Accept: text/plain")
                .body()
                .lines()
                .filter(line -> line.matches(series))
                .toList();
        reader.call("list_contacts", "{}");
        reader.call("invented_label", "{}");
        String id = reader.result("search_emails", "{\"queryText\": \"euros\", \"resultLimit\": 1}")
                .at("/matches/0/summary/storedEmailId")
                .asText();

        await().untilAsserted(() -> assertThat(counted.call())
                .singleElement()
                .asString()
                .contains("surface=\"mcp\"", "permission=\"mailfathom.mail.contacts.read\""));
        assertThat(operator.get("/metrics", "Accept: text/plain").body()).doesNotContain("invented");
        JsonNode events = operator.get("/api/admin/audit?pageSize=3&credential=" + MailPermissions.MAIL_READ)
                .json()
                .path("entries");
        assertThat(events)
                .map(event -> event.path("operation").asText() + " "
                        + event.path("outcome").asText() + " " + event.path("ids"))
                .containsExactly(
                        "search_emails ok [\"" + id + "\"]", "unknown not_found []", "list_contacts refused []");
    }

    @Test
    void aCursorOrAnIdFromAWiderCredentialShowsANarrowOneNothing() throws IOException {
        JsonNode page = assistant.result("list_emails", "{\"pageSize\": 1}");
        var narrow = new RawHttpClient(PORT, "narrow-key");

        assertThat(narrow.result("list_emails", "{\"cursor\": " + page.path("nextCursor") + "}")
                        .has("emails"))
                .isFalse();
        assertThat(narrow.call("get_email_content", "{\"threadId\": " + page.at("/emails/0/threadId") + "}"))
                .isEqualTo(narrow.call("get_email_content", "{\"threadId\": \"taaaaaaaaaaaaaaaa\"}"));
        assertThat(narrow.result("list_accounts", "{}").toString()).doesNotContain("work");
    }

    @Test
    void openApiDescribesEveryRouteWithItsPermission() throws IOException {
        JsonNode document = new RawHttpClient(PORT, "operator-key")
                .get("/openapi?format=json")
                .json();

        PermissionTable.routes().forEach(route -> {
            JsonNode operation = document.path("paths")
                    .path(route.replaceFirst("\\w+ ", ""))
                    .path(Texts.caseless(route.replaceFirst(" .*", "")));
            assertThat(operation.has("summary")).as(route + document).isTrue();
            assertThat(operation.path("x-permission").asText(PermissionTable.ANY_ADMIN))
                    .isEqualTo(PermissionTable.callerOf(route));
        });
    }

    @Test
    void badInputToARouteIsAProblemThatNamesItsCause() throws IOException {
        var operator = new RawHttpClient(PORT, "operator-key");
        Map<String, String> bodies = Map.of(
                "{",
                "one JSON object",
                "null",
                "one JSON object",
                "{\"displayname\": 1}",
                "Did you mean displayName?",
                "{\"addresses\": [null]}",
                "addresses has the wrong type",
                "{}",
                "are required");
        for (var body : bodies.entrySet()) {
            assertThat(operator.send("POST", "/api/admin/contacts", body.getKey()))
                    .matches(response ->
                            response.status() == 400 && response.body().contains(body.getValue()));
        }
        assertThat(List.of(
                        "/contacts?pageSize=0",
                        "/contacts?origin=x",
                        "/contacts/x",
                        "/contacts?member=x",
                        "/audit?from=x",
                        "/audit?cursor=x",
                        "/outbox?stage=x",
                        "/outbox/summary?account=x",
                        "/mailbox/mutations/audit"))
                .map(path -> operator.get("/api/admin" + path).status())
                .containsOnly(400);
    }

    @Test
    void theFileIsAMicroProfileConfigSource() throws IOException {
        assertThat(stranger.get("/probe/config").body()).isEqualTo("Europe/Warsaw");
    }

    @Test
    void everyPathButHealthNeedsItsOwnKey() throws IOException {
        for (String path : List.of(
                "/mcp",
                "/api/admin/session",
                "/api/admin/unknown",
                "/metrics",
                "/metrics/base",
                "//metrics",
                "/health/../metrics",
                "/%6detrics",
                "/openapi")) {
            for (String key : Arrays.asList(null, "wrong", path.equals("/mcp") ? "operator-key" : "assistant-key")) {
                RawHttpClient.Response response = new RawHttpClient(PORT, key).get(path);
                assertThat(response.status()).as(path).isEqualTo(401);
                assertThat(response.headers().get("WWW-Authenticate"))
                        .startsWith("Bearer resource_metadata=\"http://127.0.0.1:" + PORT + "/.well-known/");
            }
        }
        assertThat(stranger.get("/health/live").status()).isEqualTo(200);
        assertThat(stranger.get("/health/ready").json().path("status").asText()).isEqualTo("UP");
    }

    private static RawHttpClient.Response modernCall(RawHttpClient http, String tool) throws IOException {
        String body = """
                {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "%s", "_meta": {
                 "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}}}""".formatted(tool);
        return http.post(body, "MCP-Protocol-Version: 2026-07-28", "Mcp-Method: tools/call", "Mcp-Name: " + tool);
    }

    @Test
    void anotherSitesPageAndAReboundNameAreRefused() throws IOException {
        String ping = "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"ping\"}";
        for (String header : List.of(
                "Origin: https://evil.example",
                "Origin: null",
                "Origin: http://localhost.evil.example",
                "Host: evil.example")) {
            assertThat(assistant.post(ping, header).status()).as(header).isEqualTo(403);
        }
        assertThat(assistant
                        .post(ping, "Origin: http://localhost:" + PORT, "Host: localhost:" + PORT)
                        .status())
                .isEqualTo(200);
    }

    @Test
    void aBadMessageGetsAJsonRpcErrorAndNoStackTrace() throws IOException {
        for (String version : List.of("2025-11-25", "2026-07-28")) {
            Map<String, Integer> codes = Map.of(
                    "{\"jsonrpc\":",
                    -32700,
                    "[".repeat(100_000),
                    -32700,
                    "{} {}",
                    -32700,
                    "[]",
                    -32600,
                    "{\"id\": 1}",
                    -32600);
            for (var sent : codes.entrySet()) {
                RawHttpClient.Response response = assistant.post(sent.getKey(), "MCP-Protocol-Version: " + version);
                assertThat(response.json().at("/error/code").asInt())
                        .as(version + response)
                        .isEqualTo(sent.getValue());
                assertThat(response.body()).doesNotContain("java", "jackson");
            }
            assertThat(assistant
                            .post("", "MCP-Protocol-Version: " + version, "Content-Length: 2000000")
                            .status())
                    .isEqualTo(413);
        }
        assertThat(assistant.call("list_emails", "[1]").json().at("/error/code").asInt())
                .isEqualTo(-32602);
        assertThat(assistant.get("/mcp").status()).isEqualTo(405);
        assertThat(stranger.get("/nothing").body()).contains("404").doesNotContain("Payara");
    }

    @Test
    void aLinkServesItsFileForSavingOnlyAndEveryFailureIsTheSame() throws IOException {
        String id = assistant
                .result("list_emails", "{\"hasAttachments\": true}")
                .at("/emails/0/storedEmailId")
                .asText();
        String url = assistant
                .result(
                        "get_email_content",
                        "{\"storedEmailIds\": [\"" + id + "\"], \"includeAttachmentDownloadLinks\": true}")
                .at("/emails/0/content/attachments/0/downloadUrl")
                .asText();
        String path = URI.create(url).getPath();

        RawHttpClient.Response file = stranger.get(path);

        assertThat(file.body()).isEqualTo("<script>1</script>");
        assertThat(file.headers())
                .containsEntry(
                        "Content-Disposition",
                        "attachment; filename=\"Re_u_ _b_.html\"; filename*=UTF-8''Re%C3%A7u%3B%20%3Cb%3E.html")
                .containsEntry("X-Content-Type-Options", "nosniff")
                .containsEntry("Cache-Control", "no-store");
        assertThat(stranger.get(path.substring(0, path.length() - 4)))
                .isEqualTo(stranger.get("/attachments/"))
                .extracting(RawHttpClient.Response::status)
                .isEqualTo(404);
    }

    @Test
    void theOperatorSeesTheMirrorAndTheMetrics() throws IOException {
        var operator = new RawHttpClient(PORT, "operator-key");

        assertThat(operator.get("/api/admin/mailbox/synchronization")
                        .json()
                        .at("/accounts/0/folders/0/lastSeenUid")
                        .asInt())
                .isEqualTo(2);
        assertThat(operator.get("/metrics", "Accept: text/plain").body()).contains("memory_usedHeap");
    }

    @Test
    void anAdminKeyWithNoPermissionLearnsOnlyThatAndIsRateLimited() throws IOException {
        var blind = new RawHttpClient(PORT, "blind-key");

        assertThat(blind.get("/api/admin/session").body()).contains("\"credential\":\"blind\",\"permissions\":[]");
        for (String path : List.of("/api/admin/mailbox/synchronization", "/metrics")) {
            RawHttpClient.Response response = blind.get(path);
            assertThat(response.status()).isEqualTo(403);
            assertThat(response.headers().get("Content-Type")).startsWith("application/problem+json");
            assertThat(response.json().path("permission").asText()).isEqualTo("mailfathom.admin.read");
        }
        await().pollInterval(Duration.ofMillis(1))
                .untilAsserted(() -> assertThat(blind.get("/api/admin/session"))
                        .matches(response -> response.status() == 429
                                && Integer.parseInt(response.headers().get("Retry-After")) > 0));
    }
}
