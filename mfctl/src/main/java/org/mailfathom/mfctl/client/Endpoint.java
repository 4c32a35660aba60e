package org.mailfathom.mfctl.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Json;
import org.mailfathom.mfctl.CommandFailure;
import org.mailfathom.mfctl.server.Installation;
import org.mailfathom.mime.PlainText;

/**
 * A server, and the key to present there. Redirects are never followed: they would take the key elsewhere.
 *
 * @param url with no path
 * @param key none for a surface that allows anonymous callers
 */
public record Endpoint(URI url, @Nullable String key) {
    static final String CLASSIC_VERSION = "2025-11-25";

    private static final Duration ANSWER_WITHIN = Duration.ofMinutes(2);

    record Reply(int status, String body) {
        JsonNode json() {
            try {
                return Json.MAPPER.readTree(body);
            } catch (JsonProcessingException notJson) {
                return MissingNode.getInstance();
            }
        }
    }

    /** Payara answers for health by itself when it holds no application, so the application's own check is looked for. */
    public static boolean isReady(URI url) {
        try {
            Reply reply = new Endpoint(url, null).send("/health/ready", Map.of(), null);
            return reply.status() == 200
                    && reply.json().findValuesAsText("name").contains("mailfathom");
        } catch (IOException notListening) {
            return false;
        }
    }

    /** Gives the structured result. A tool's failure is a failure of the command. */
    public JsonNode callTool(String name, Object arguments) {
        JsonNode result = request("tools/call", Map.of("name", name, "arguments", arguments));
        if (result.path("isError").asBoolean()) {
            throw new CommandFailure(result.at("/content/0/text").asText());
        }
        return result.path("structuredContent");
    }

    JsonNode request(String method, Map<String, Object> params) {
        String message =
                new String(Json.store(Map.of("jsonrpc", "2.0", "id", 1, "method", method, "params", params)), UTF_8);
        JsonNode answer = successful("/mcp", Map.of("MCP-Protocol-Version", CLASSIC_VERSION), message);
        if (answer.has("error")) {
            throw new CommandFailure(answer.at("/error/message").asText());
        }
        return answer.path("result");
    }

    public JsonNode admin(String route) {
        return successful("/api/admin" + route, Map.of(), null);
    }

    private JsonNode successful(String path, Map<String, String> headers, @Nullable String body) {
        try {
            Reply reply = send(path, headers, body);
            if (reply.status() != 200 || !reply.json().isObject()) {
                throw new CommandFailure(complaint(reply));
            }
            return reply.json();
        } catch (IOException e) {
            throw new CommandFailure(unreachable(e));
        }
    }

    String complaint(Reply reply) {
        if (reply.status() == 401) {
            return url + " does not accept the key. If the configuration has changed, restart the server.";
        }
        String detail = reply.json()
                .path("detail")
                .asText(reply.json().at("/error/message").asText("It may be starting, or not be MailFathom."));
        return url + " answered " + reply.status() + ". " + PlainText.line(detail);
    }

    String unreachable(IOException cause) {
        return "No server answers at " + url + " (" + cause.getMessage() + "). Start one with: "
                + Installation.command() + " serve";
    }

    /** A POST if there is a body, and else a GET. */
    Reply send(String path, Map<String, String> headers, @Nullable String body) throws IOException {
        // Not java.net.http, whose start alone takes longer than a whole command should.
        var connection = (HttpURLConnection) url.resolve(path).toURL().openConnection();
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout(10_000);
        connection.setReadTimeout((int) ANSWER_WITHIN.toMillis());
        connection.setRequestProperty(
                "Accept", body == null ? "application/json" : "application/json, text/event-stream");
        if (key != null) {
            connection.setRequestProperty("Authorization", "Bearer " + key);
        }
        headers.forEach(connection::setRequestProperty);
        if (body != null) {
            connection.setRequestProperty("Content-Type", "application/json");
            connection.setDoOutput(true);
            connection.getOutputStream().write(body.getBytes(UTF_8));
        }
        int status = connection.getResponseCode();
        try (InputStream answer = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            return new Reply(status, answer == null ? "" : new String(answer.readAllBytes(), UTF_8));
        }
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
