package org.mailfathom.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.mailfathom.system.TestInstallation.mail;
import static org.mailfathom.system.TestInstallation.secretOf;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.platform.core.Json;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Ports;
import org.mailfathom.testing.Receiver;
import org.mailfathom.testing.ScriptedImap;
import org.mailfathom.testing.ScriptedSmtp;

/** Two members on a server behind an HTTPS proxy: who can decide, consent and see; and the outbox and uploads over HTTP. */
class ConsoleIT {
    private static final int PROXY_PORT = Ports.free();
    private static final int PROVIDER_PORT = Ports.free();
    private static final String PUBLIC_URL = "https://localhost:" + PROXY_PORT;
    private static final String FORM = SignedInMember.FORM;
    private static final ScriptedImap IMAP = new ScriptedImap();
    private static final ScriptedImap BOS = new ScriptedImap();
    private static final ScriptedSmtp SMTP = new ScriptedSmtp();

    private static TestInstallation installation;
    private static TestProcess server;
    private static RawHttpClient browser;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        Map.of(IMAP, "hers", BOS, "his").forEach((imap, word) -> {
            imap.create("Drafts", "\\Drafts");
            imap.deliver(Mail.about(word).with("note.txt", "text/plain", word.getBytes(UTF_8)), "INBOX");
        });
        installation = TestInstallation.create(directory, IMAP, Map.of("work", SMTP), PUBLIC_URL);
        installation.edit("server: {", "server: {trustedProxies: [127.0.0.1], ");
        installation.edit(
                "members: [{name: ann,",
                "signIn: {oidc: {issuer: 'http://127.0.0.1:%d', clientId: console, clientSecret: 'file:operator'}}\nmembers: [{name: ann, subject: ann,"
                        .formatted(PROVIDER_PORT));
        installation.edit(
                "accounts: [",
                "accounts: [{id: bos, member: bo, address: bo@example.net, %s, imap: {host: 127.0.0.1, port: %d, security: none, password: 'file:password'}}, "
                        .formatted(SMTP.setting(), BOS.port()));
        server = installation.serve();
        browser = new RawHttpClient(installation.port(), null);
    }

    @AfterAll
    static void stop() throws IOException {
        server.stop();
        assertThat(server.err()).doesNotContain("SEVERE", "the-long-secret", "bo@example.org");
        server.close();
        SMTP.close();
        IMAP.close();
        BOS.close();
    }

    private static RawHttpClient.Response postSignIn(String name, String password, String... headers)
            throws IOException {
        return browser.send(
                "POST",
                "/signin",
                "next=//evil.example&name=" + name + "&password=" + password,
                ObjectArrays.concat(FORM, headers));
    }

    /** Gives the Cookie header. */
    private static String signIn(String name) throws IOException {
        return SignedInMember.signedIn(installation, name).cookie();
    }

    private static String approval(String cookie) throws IOException {
        return "decision=approve&csrf=" + SignedInMember.csrfOf(browser, cookie);
    }

    private static long deliveriesOf(String subject) {
        return SMTP.delivered.stream()
                .filter(sent -> sent.text().contains("Subject: " + subject + "\r"))
                .count();
    }

    private static TestProcess.Result mfctl(Object... arguments) throws IOException {
        try (TestProcess process = installation.mfctl(arguments)) {
            return process.finish("");
        }
    }

    @Test
    void noBearerNoGetNoOtherMemberAndNoOtherSiteCanDecide() throws IOException {
        String id = installation.send("assistant", mail("work", "guarded", ""));
        String path = "/review/" + id;
        String ann = signIn("ann");
        String bo = signIn("bo");
        String form = approval(ann);

        for (String credential : List.of("assistant", "trusted", "operator", "ann")) {
            assertThat(installation
                            .as(credential)
                            .send("POST", path, form, FORM)
                            .status())
                    .isEqualTo(403);
            assertThat(installation.as(credential).get(path).headers())
                    .containsEntry("Location", "/signin?next=" + path);
        }
        assertThat(browser.get(path + "?" + form, ann).status()).isEqualTo(200);
        assertThat(browser.send("POST", path, approval(bo), FORM, bo).status()).isEqualTo(404);
        assertThat(browser.get(path, bo))
                .matches(page -> page.status() == 404 && !page.body().contains("guarded"));
        for (String wrong : List.of("decision=approve", approval(bo), approval(signIn("ann")))) {
            assertThat(browser.send("POST", path, wrong, FORM, ann).status()).isEqualTo(403);
        }
        for (String elsewhere : List.of(
                "Origin: https://evil.example",
                "Origin: null",
                "Origin: http://127.0.0.1:1",
                "Sec-Fetch-Site: cross-site",
                "Sec-Fetch-Site: same-site")) {
            assertThat(browser.send("POST", path, form, FORM, ann, elsewhere).status())
                    .as(elsewhere)
                    .isEqualTo(403);
            assertThat(postSignIn("ann", secretOf("ann"), elsewhere).headers()).doesNotContainKey("Set-Cookie");
        }
        assertThat(installation.stateOf("assistant", id)).isEqualTo("awaitingReview");

        assertThat(browser.send("POST", path, form, FORM, ann, "Origin: " + PUBLIC_URL)
                        .status())
                .isEqualTo(303);
        assertThat(browser.send("POST", path, form, FORM, ann).status()).isEqualTo(303);
        assertThat(browser.send("POST", path, form.replace("approve", "reject"), FORM, ann)
                        .status())
                .isEqualTo(409);
        installation.awaitState("assistant", id, "sent");
        assertThat(deliveriesOf("guarded")).isOne();
    }

    @Test
    void eachSignInHasAFreshCookieThatNoScriptOrPlainHttpGetsAndGuessesAreThrottled() throws IOException {
        String earlier = signIn("ann");

        RawHttpClient.Response again = postSignIn("ann", secretOf("ann"), earlier);

        assertThat(again.headers().get("Set-Cookie"))
                .startsWith("__Host-")
                .contains("HttpOnly", "Secure", "SameSite=Lax")
                .doesNotContain(earlier.substring(8));
        assertThat(again.headers()).containsEntry("Location", "/");
        assertThat(browser.get("/", earlier).status()).isEqualTo(303);
        await().pollInterval(Duration.ofMillis(1))
                .until(() -> postSignIn("nobody", "guess").status() == 429);
    }

    @Test
    void whatAnAgentWroteStaysTextOnAPageThatCannotBeFramed() throws IOException {
        String markup = "</title></pre><script>alert(1)</script><img src=x>{{member}}";
        String id = installation.send(
                "assistant",
                mail("work", markup, ", \"cc\": [\"\\\"'&lt;b\\\" <cy@example.org>\"]")
                        .replace("Hello", markup + "\\u202E"));
        String ann = signIn("ann");

        for (String path : List.of("/", "/review/" + id)) {
            RawHttpClient.Response page = browser.get(path, ann);
            assertThat(Jsoup.parse(page.body()).select("script, img")).isEmpty();
            assertThat(Jsoup.parse(page.body()).text()).contains(path.equals("/") ? markup : markup + "‹U+202E›");
            assertThat(page.headers().get("Content-Security-Policy"))
                    .contains("default-src 'none'", "frame-ancestors 'none'")
                    .doesNotContain("unsafe");
            assertThat(page.headers()).containsEntry("Cache-Control", "no-store");
        }
    }

    @Test
    void anUploadIsPutWithItsOwnBearerAndItsReviewerCanSaveIt() throws IOException {
        JsonNode upload = installation
                .as("assistant")
                .result("create_upload", "{\"fileName\": \"a.html\", \"mediaType\": \"text/html\"}");
        String path = upload.path("uploadUrl").asText().replace(PUBLIC_URL, "");
        assertThat(List.of(browser, installation.as("operator"), installation.as("trusted")))
                .map(http -> http.send("PUT", path, "x").status())
                .containsExactly(401, 401, 404);
        assertThat(installation
                        .as("assistant")
                        .send("PUT", path, "", "Content-Length: 30000000")
                        .status())
                .isEqualTo(413);
        assertThat(browser.get(upload.path("uploadPageUrl").asText().replace(PUBLIC_URL, ""), signIn("bo"))
                        .status())
                .isEqualTo(404);

        // As curl sends it unless told otherwise.
        assertThat(installation
                        .as("assistant")
                        .send("PUT", path, "<b>a=b</b>", FORM)
                        .json()
                        .path("sizeBytes")
                        .asInt())
                .isEqualTo(10);

        String file = "/review/"
                + installation.send(
                        "assistant", mail("work", "file", ", \"attachments\": [" + upload.path("attachmentId") + "]"))
                + "/0";
        assertThat(browser.get(file, signIn("ann")))
                .matches(saved -> saved.body().equals("<b>a=b</b>")
                        && saved.headers().get("Content-Disposition").startsWith("attachment"));
        assertThat(browser.get(file, signIn("bo")).status()).isEqualTo(404);
    }

    @Test
    void aReviewShowsAnInlineImageFromItsOwnServerAlone() throws IOException {
        JsonNode upload = installation
                .as("assistant")
                .result("create_upload", "{\"fileName\": \"a.gif\", \"mediaType\": \"image/gif\"}");
        installation
                .as("assistant")
                .send("PUT", upload.path("uploadUrl").asText().replace(PUBLIC_URL, ""), "GIF89a", FORM);
        String html = "<img src='cid:a.gif' alt='A plan' width=1><img src='https://example.net/b.gif'>";
        String path = "/review/"
                + installation.send(
                        "assistant",
                        mail(
                                "work",
                                "picture",
                                ", \"htmlBody\": \"" + html + "\", \"attachments\": [" + upload.path("attachmentId")
                                        + "]"));

        var page = browser.get(path, signIn("ann"));
        assertThat(page.body())
                .contains("<img src=\"" + path + "/0\" alt=\"\">", "Picture: A plan")
                .doesNotContain("b.gif");
        assertThat(page.headers().get("Content-Security-Policy")).contains("img-src 'self'");
    }

    /** Payara has its own copy of Jakarta Mail, which decides how a header becomes bytes. */
    @Test
    void anAddressBeyondAsciiLeavesInUtf8() throws IOException {
        SMTP.offersUtf8 = true;
        String id = installation.send("trusted", mail("work", "greetings", ", \"cc\": [\"иван@bücher.example\"]"));
        installation.awaitState("trusted", id, "sent");

        assertThat(SMTP.delivered)
                .anyMatch(sent ->
                        new String(sent.text().getBytes(ISO_8859_1), UTF_8).contains("Cc: иван@xn--bcher-kva.example"));
    }

    @Test
    void theOperatorWatchesRequeuesAndCancelsAndNeverSeesASubject() throws IOException {
        SMTP.repliesByRecipient.put("bo@example.org", "550 No <bo@example.org> here");
        String id = installation.send("trusted", mail("work", "confidential", ""));
        installation.awaitState("trusted", id, "refused");
        SMTP.recover();

        assertThat(mfctl("outbox", "status").out()).containsPattern("refused +1");
        assertThat(mfctl("outbox", "list", "--stage", "Refused", "--json").out())
                .contains(id, "550")
                .doesNotContain("@", "confidential");
        assertThat(mfctl("outbox", "show", "--message", id).out())
                .containsPattern("bo@example.org +to +refused +550")
                .doesNotContain("confidential");
        assertThat(mfctl("outbox", "requeue", "--message", id))
                .matches(result -> result.exitCode() == 1 && result.err().contains("--despite-refusal"));
        assertThat(mfctl("outbox", "requeue", "--message", id, "--despite-refusal")
                        .exitCode())
                .isZero();
        installation.awaitState("trusted", id, "sent");

        String waiting = installation.send("assistant", mail("work", "withdrawn", ""));
        assertThat(mfctl("outbox", "requeue", "--message", waiting).exitCode()).isOne();
        assertThat(mfctl("outbox", "cancel", "--message", waiting).exitCode()).isZero();
        assertThat(installation.stateOf("assistant", waiting)).isEqualTo("cancelled");
        await().atMost(TestProcess.TIMEOUT)
                .untilAsserted(() -> assertThat(
                                mfctl("audit", "mutations", "--account", "work").out())
                        .contains("file-sent"));
    }

    @Test
    void aRecipientLeavesByOneClickFromAnySiteAndAGetChangesNothing() throws Exception {
        RawHttpClient agent = installation.as("trusted");
        String address = "leaver@example.com";
        String contact = agent.result(
                        "create_contact",
                        Json.of(Map.of(
                                "displayName",
                                "<img src=x>",
                                "addresses",
                                List.of(address),
                                "preferredAddress",
                                address)))
                .findPath("contactId")
                .asText();
        String list = agent.result(
                        "save_contact_list", Json.of(Map.of("name", "Leavers", "addContactIds", List.of(contact))))
                .path("listId")
                .asText();
        String action = agent.result(
                        "send_campaign",
                        Json.of(Map.of(
                                "account",
                                "work",
                                "listId",
                                list,
                                "subject",
                                "To {{name}}",
                                "plainTextBody",
                                "Hi",
                                "idempotencyKey",
                                "leave")))
                .path("actionId")
                .asText();
        await().atMost(TestProcess.TIMEOUT).until(() -> deliveriesOf("To <img src=x>") == 1);
        String link = SMTP.delivered.stream()
                .filter(mail -> mail.recipients().contains(address))
                .findAny()
                .orElseThrow()
                .parsed()
                .getHeader("List-Unsubscribe", null)
                .replaceFirst("(?s)<" + PUBLIC_URL + "(.*?)>.*", "$1");
        String asked = Json.of(Map.of("address", address));

        assertThat(Jsoup.parse(browser.get(link).body())
                        .select("form[method=post]")
                        .text())
                .contains("Stop all mailings", address);
        assertThat(browser.send("POST", link.replace("be/", "be/AAAA"), "List-Unsubscribe=One-Click", FORM)
                        .status())
                .isEqualTo(404);
        assertThat(agent.result("list_suppressions", asked)).isEmpty();
        assertThat(browser.send(
                        "POST",
                        link,
                        "--b\r\nContent-Disposition: form-data; name=\"List-Unsubscribe\"\r\n\r\nOne-Click\r\n--b--\r\n",
                        "Content-Type: multipart/form-data; boundary=b",
                        "Origin: https://webmail.example"))
                .matches(response -> response.status() == 200 && response.body().contains("You are unsubscribed"));
        assertThat(agent.result("list_suppressions", asked).findPath("reason").asText())
                .isEqualTo("unsubscribed");

        SignedInMember ann = SignedInMember.signedIn(installation, "ann");
        assertThat(Jsoup.parse(ann.get("/deliveries/" + action).body()).select("rect.unsubscribed"))
                .hasSize(1);
        assertThat(ann.get("/review/" + action).body())
                .contains("To &lt;img src")
                .doesNotContain("<img");
        assertThat(ann.post("/suppressions", "decision=lift&address=" + address).status())
                .isEqualTo(303);
        assertThat(agent.result("list_suppressions", asked)).isEmpty();
    }

    @Test
    void theOperatorTestsAndReplaysAWebhookOfTheConfiguration() throws IOException {
        try (var receiver = new Receiver()) {
            Files.writeString(installation.directory().resolve("hook"), "whsec_" + "A".repeat(32));
            String hook = "webhooks: {endpoints: [{name: pager, url: '" + receiver.url()
                    + "', secret: 'file:hook', events: [review.waiting], allowPrivateAddress: true}]}\n";
            installation.edit("search:", hook + "search:");
            await().atMost(TestProcess.TIMEOUT)
                    .until(() -> installation
                            .as("operator")
                            .get("/api/admin/webhooks")
                            .body()
                            .contains("pager"));

            assertThat(mfctl("webhook", "test", "pager").out()).contains("204");
            installation.send("assistant", mail("work", "paged", ""));
            await().atMost(TestProcess.TIMEOUT)
                    .until(() -> mfctl("webhook", "log", "pager")
                            .out()
                            .matches("(?s).*review.waiting.*delivered.*webhook.test.*"));
            mfctl(
                    "webhook",
                    "replay",
                    "pager",
                    "--message",
                    receiver.calls.getLast().id());
            await().atMost(TestProcess.TIMEOUT)
                    .until(() -> receiver.types().equals(List.of("webhook.test", "review.waiting", "review.waiting")));
            assertThat(mfctl("webhook", "list").out()).contains("127.0.0.1").doesNotContain("/hook");
            installation.edit(hook, "");
        }
    }

    @Test
    void aConsentNeedsTheFormsTokenAndItsClientsNameStaysText() throws IOException {
        String name = "</title><img src=x>{{member}}";
        String client = browser.send(
                        "POST",
                        "/oauth/register",
                        Json.of(Map.of(
                                "client_name",
                                name,
                                "redirect_uris",
                                List.of("https://client.example/back"),
                                "token_endpoint_auth_method",
                                "none")))
                .json()
                .path("client_id")
                .asText();
        var verifier = new CodeVerifier();
        String query = "response_type=code&code_challenge_method=S256&client_id=" + client + "&code_challenge="
                + CodeChallenge.compute(CodeChallengeMethod.S256, verifier);
        String form =
                "decision=approve&permission=mailfathom.mail.read&permission=mailfathom.mail.send&account=work&expires=1&request="
                        + URLEncoder.encode(query, UTF_8);
        SignedInMember ann = SignedInMember.signedIn(installation, "ann");

        assertThat(List.of(
                        browser.send("POST", "/oauth/authorize", form, FORM, ann.cookie()),
                        browser.send(
                                "POST",
                                "/oauth/authorize",
                                form + "&csrf=" + ann.csrf(),
                                FORM,
                                ann.cookie(),
                                "Sec-Fetch-Site: cross-site")))
                .allMatch(response ->
                        response.status() == 403 && !response.headers().containsKey("Location"));
        assertThat(ann.get("/oauth/authorize?" + query + "&redirect_uri=https://evil.example/"))
                .matches(
                        response -> response.status() == 400 && !response.body().contains("evil.example"));

        String code =
                ann.post("/oauth/authorize", form).headers().get("Location").replaceFirst(".*code=([^&]+).*", "$1");
        String grant = "grant_type=authorization_code&client_id=" + client + "&code=" + code + "&code_verifier="
                + verifier.getValue();
        var agent = new RawHttpClient(
                installation.port(),
                browser.send("POST", "/oauth/token", grant, FORM)
                        .json()
                        .path("access_token")
                        .asText());
        String action = agent.result("send_email", mail("work", "by consent", ""))
                .path("outgoingEmailId")
                .asText();
        String connection = mfctl("connection", "list", "--member", "ann", "--json")
                .json()
                .at("/connections/0/connection")
                .asText();
        for (String path : List.of(
                "/oauth/authorize?" + query, "/", "/review/" + action, "/connections", "/connections/" + connection)) {
            var page = Jsoup.parse(ann.get(path).body());
            assertThat(page.select("img")).isEmpty();
            assertThat(page.text()).as(path).contains(name);
        }
        assertThat(agent.get("/api/admin/session").status()).isEqualTo(401);

        assertThat(mfctl("connection", "revoke", "--id", connection).out()).contains("Revoked");
        assertThat(agent.call("list_accounts", "{}").status()).isEqualTo(401);
        assertThat(browser.send("POST", "/oauth/token", grant, FORM)
                        .json()
                        .path("error")
                        .asText())
                .isEqualTo("invalid_grant");
    }

    @Test
    void aMalformedFormOrRegistrationIsTheCallersFault() throws IOException {
        for (String body : List.of("{", "[]", "{\"redirect_uris\": [null]}")) {
            assertThat(browser.send("POST", "/oauth/register", body)
                            .json()
                            .path("error")
                            .asText())
                    .as(body)
                    .startsWith("invalid_");
        }
        assertThat(browser.send("POST", "/oauth/token", "grant_type=%zz", FORM).status())
                .isEqualTo(400);
        assertThat(browser.send("POST", "/upload/x", "{", "Content-Type: multipart/form-data", signIn("ann"))
                        .status())
                .isEqualTo(400);
    }

    @Test
    void aJobIsCancelledFromThePageThatShowsIt() throws IOException {
        var bo = SignedInMember.signedIn(installation, "bo");
        RawHttpClient operator = installation.as("operator");
        for (String page : List.of("/", "/accounts")) {
            // While this is held, the mail server answers nothing, and so the job cannot end.
            synchronized (BOS) {
                operator.send("POST", "/api/admin/mailbox/rewind", "{\"account\": \"bos\"}");
                var form = Jsoup.parse(bo.get(page).body()).expectFirst("form[action^=/jobs/]");
                String fields =
                        "decision=cancel&next=" + form.select("[name=next]").val();

                assertThat(bo.post(form.attr("action"), fields).headers()).containsEntry("Location", page);
            }
            assertThat(operator.get("/api/admin/jobs?account=bos")
                            .json()
                            .at("/jobs/0/state")
                            .asText())
                    .isEqualTo("Cancelled");
        }
    }

    @Test
    void aSignInLeadsOnlyToTheConsolesOwnPages() throws IOException {
        for (String next : List.of(
                "https://evil.example",
                "/%5Cevil.example",
                "/accounts/..//evil.example",
                "/oauth/authorize?a%0D%0AX:y",
                "/connections@evil.example")) {
            assertThat(browser.send("POST", "/signin", "name=bo&password=" + secretOf("bo") + "&next=" + next, FORM)
                            .headers())
                    .containsEntry("Location", "/");
        }
        assertThat(browser.get("/signin/oidc/callback?code=c&state=planted"))
                .matches(response ->
                        response.status() == 400 && !response.headers().containsKey("Set-Cookie"));
    }

    @Test
    @Tag("programs")
    void throughNginxTheTypeScriptClientIsConsentedToAfterASignInAtAProvider(@TempDir Path directory)
            throws IOException {
        try (TestProcess nginx = Nginx.start(directory, PROXY_PORT, installation.port());
                TestProcess provider = TestProcess.node(
                                Map.of(),
                                "authorization-server.js",
                                PROVIDER_PORT,
                                PUBLIC_URL + "/signin/oidc/callback")
                        .awaitOutput("listening");
                TestProcess client = TestProcess.node(
                        Map.of("NODE_EXTRA_CA_CERTS", directory + "/fullchain.pem"),
                        "connect.js",
                        PUBLIC_URL + "/mcp",
                        "ann",
                        "provider",
                        Path.of("target/screenshots/proxy").toAbsolutePath())) {
            TestProcess.Result result = client.finish("");

            assertThat(result.exitCode())
                    .as(result.err() + nginx.err() + provider.err())
                    .isZero();
            assertThat(result.out().lines()).contains("called", "refreshed", "shut out");
        }
    }

    /** These run last, because they use up rate limits. */
    @Nested
    class SlowClients extends SlowClientChecks {
        SlowClients() {
            super(installation, IMAP);
        }
    }
}
