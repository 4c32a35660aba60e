package org.mailfathom.system;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.mailfathom.testing.Ports;
import org.mailfathom.testing.ScriptedImap;
import org.mailfathom.testing.ScriptedSmtp;

/** A home with two members, whose accounts each send through an SMTP server of their own. "trusted" needs no review. */
record TestInstallation(Path directory, int port) {
    static final String READY = "MailFathom ready at ";

    static TestInstallation create(
            Path directory, ScriptedImap imap, Map<String, ScriptedSmtp> accounts, String publicUrl)
            throws IOException {
        var installation = new TestInstallation(directory, Ports.free());
        Files.writeString(directory.resolve("password"), ScriptedImap.PASSWORD);
        for (String name : List.of("assistant", "trusted", "operator", "ann", "bo")) {
            Files.writeString(directory.resolve(name), secretOf(name));
        }
        Files.writeString(directory.resolve("mailfathom.yaml"), """
                server: {port: %d, publicUrl: "%s"}
                members: [{name: ann, password: "file:ann"}, {name: bo, password: "file:bo"}]
                search: {semantic: off}
                sending: {perHour: 100000, timeoutSeconds: 600}
                accounts: [%s]
                mcp:
                  rateLimit: {perMinute: 100000}
                  authentication: [{name: assistant, apiKey: "file:assistant"}, {name: trusted, apiKey: "file:trusted", review: none}]
                admin: {rateLimit: {perMinute: 100000}, authentication: [{name: operator, apiKey: "file:operator"}]}
                """.formatted(
                        installation.port,
                        publicUrl,
                        accounts.entrySet().stream()
                                .map(account ->
                                        "{id: %s, address: ann@example.org, %s, imap: {host: 127.0.0.1, port: %d, security: none, password: 'file:password'}}"
                                                .formatted(
                                                        account.getKey(),
                                                        account.getValue().setting(),
                                                        imap.port()))
                                .collect(joining(", "))));
        return installation;
    }

    void edit(String old, String replacement) throws IOException {
        Path file = directory.resolve("mailfathom.yaml");
        assertThat(file).content().contains(old);
        Files.writeString(file, Files.readString(file).replace(old, replacement));
    }

    static String secretOf(String name) {
        return "the-long-secret-of-" + name;
    }

    /** The arguments of a {@code send_email} whose subject is its key. */
    static String mail(String account, String subject, String more) {
        return """
                {"account": "%s", "to": ["bo@example.org"], "subject": "%s", "plainTextBody": "Hello", "idempotencyKey": "%2$s"%s}""".formatted(account, subject, more);
    }

    TestProcess mfctl(Object... arguments) throws IOException {
        return TestProcess.mfctl(Map.of("MAILFATHOM_HOME", directory.toString()), arguments);
    }

    TestProcess.Result run(Object... arguments) throws IOException {
        try (TestProcess process = mfctl(arguments)) {
            return process.finish("");
        }
    }

    /** Returns the command's output. */
    String succeed(Object... arguments) throws IOException {
        TestProcess.Result result = run(arguments);
        assertThat(result.exitCode()).as(result.err()).isZero();
        return result.out();
    }

    TestProcess serve() throws IOException {
        return mfctl("serve").awaitOutput(READY);
    }

    RawHttpClient as(String credential) {
        return new RawHttpClient(port, secretOf(credential));
    }

    String send(String credential, String arguments) throws IOException {
        return as(credential)
                .result("send_email", arguments)
                .path("outgoingEmailId")
                .asText();
    }

    String stateOf(String credential, String id) throws IOException {
        return as(credential)
                .result("get_outgoing_email", "{\"outgoingEmailId\": \"" + id + "\"}")
                .path("state")
                .asText();
    }

    void awaitState(String credential, String id, String state) {
        await().atMost(TestProcess.TIMEOUT)
                .untilAsserted(() -> assertThat(stateOf(credential, id)).isEqualTo(state));
    }
}
