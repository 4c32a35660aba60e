package org.mailfathom.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.platform.core.Json;
import org.mailfathom.testing.Mail;
import org.mailfathom.testing.Ports;
import org.mailfathom.testing.ScriptedImap;
import org.mailfathom.testing.StandInProvider;

/** An operator switches to a provider's model, and an agent asks a question. The provider is a stand-in. */
class ModelsIT {
    private static final int PORT = Ports.free();

    @TempDir
    Path home;

    @Test
    void theJobBuildsOnlyOnceActivatedAndGoesOnAfterACrash() throws IOException {
        try (var imap = new ScriptedImap();
                var provider = new StandInProvider()) {
            imap.deliver(Mail.about("Rex").saying("The dog is called Rex."));
            IntStream.range(0, 70).forEach(number -> imap.deliver(Mail.about("Car " + number)));
            configure(imap, provider);
            var agent = new RawHttpClient(PORT, "assistant-key");
            try (TestProcess server = begin("serve").awaitOutput("ready at")) {
                agent.awaitComplete(71);
                assertThat(mfctl("embedding", "status").out()).contains("embedding activate");
                assertThat(mfctl("doctor").out()).contains("not activated");
                assertThat(mfctl("embedding", "activate"))
                        .matches(refused ->
                                refused.exitCode() == 1 && refused.err().contains("71 documents"));
                assertThat(provider.requests).isEmpty();
                assertThat(server.err()).doesNotContain("Exception");

                provider.fault = request -> {
                    provider.hold();
                    return null;
                };
                assertThat(mfctl("embedding", "activate", "--yes").exitCode()).isZero();
                await().atMost(TestProcess.TIMEOUT).until(() -> provider.requests.size() == 2);
                assertThat(mfctl("embedding", "status").out()).containsPattern("Building: .* 32 of 71");
                server.kill();
            }
            provider.fault = request -> null;
            provider.release();
            try (TestProcess server = begin("serve").awaitOutput("ready at")) {
                await().atMost(TestProcess.TIMEOUT)
                        .untilAsserted(() -> assertThat(agent.result("search_emails", "{\"queryText\": \"hound\"}")
                                        .findValuesAsText("subject"))
                                .containsExactly("Rex"));
                assertThat(provider.embedded())
                        .filteredOn(text -> text.startsWith("Car 69"))
                        .hasSize(1);

                provider.model = message -> Json.of(Map.of(
                        "answer",
                        "Rex.",
                        "citations",
                        List.of(Map.of(
                                "storedEmailId", message.at("/emails/0/storedEmailId"), "quote", "called Rex"))));
                JsonNode citation = agent.result("ask_mail", "{\"question\": \"What is the hound's name?\"}")
                        .at("/citations/0");
                assertThat(citation.path("subject").asText()).isEqualTo("Rex");
                assertThat(mfctl("audit", "answering", "--account", "work").out())
                        .contains("Answered", citation.path("storedEmailId").asText());
                assertThat(server.err()).doesNotContain("SEVERE", StandInProvider.KEY, "Rex");
            }
        }
    }

    private void configure(ScriptedImap imap, StandInProvider provider) throws IOException {
        for (var secret : Map.of(
                        "password",
                        ScriptedImap.PASSWORD,
                        "third-key",
                        StandInProvider.KEY,
                        "assistant",
                        "assistant-key",
                        "operator",
                        "operator-key")
                .entrySet()) {
            Files.writeString(home.resolve(secret.getKey()), secret.getValue());
        }
        Files.writeString(home.resolve("mailfathom.yaml"), """
                server: {port: %d}
                accounts: [{id: work, address: ann@example.org, imap: {host: 127.0.0.1, port: %d, security: none, password: "file:password"}}]
                search: {semantic: provider, provider: {%s}}
                chat: {%s}
                mcp: {authentication: [{name: assistant, apiKey: "file:assistant"}]}
                admin: {authentication: [{name: operator, apiKey: "file:operator"}]}
                """.formatted(
                        PORT, imap.port(), provider.setting("embedder"), provider.setting("talker")));
    }

    private TestProcess begin(Object... arguments) throws IOException {
        return TestProcess.mfctl(Map.of("MAILFATHOM_HOME", home.toString()), arguments);
    }

    private TestProcess.Result mfctl(Object... arguments) throws IOException {
        try (TestProcess process = begin(arguments)) {
            return process.finish("");
        }
    }
}
