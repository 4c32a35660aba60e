package org.mailfathom.mfctl.client;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.mailfathom.kernel.Spelling;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mfctl.CommandFailure;
import org.mailfathom.mfctl.Output;

/** How each AI client is told about the server. */
enum ClientSetup {
    CLAUDE_CODE,
    CLAUDE_DESKTOP,
    CURSOR,
    VSCODE,
    CHATGPT;

    private static final String NAME = "mailfathom";

    /** What to do, and the text to do it with. */
    record Steps(String where, String text) {}

    /** "Claude Code", "claude-code" and "claudecode" are one. */
    static ClientSetup named(String name) {
        String letters = name.replaceAll("[\\s_-]", "");
        return Stream.of(values())
                .filter(client -> client.name().replace("_", "").equalsIgnoreCase(letters))
                .findAny()
                .orElseThrow(() -> new CommandFailure("There is no set-up for " + name + ". "
                        + Spelling.hint(
                                name,
                                Stream.of(values())
                                        .map(client ->
                                                Texts.caseless(client.name()).replace('_', '-'))
                                        .toList())));
    }

    /** The bridge is the command line of {@code mfctl stdio} for this server and credential. */
    Steps steps(Endpoint endpoint, List<String> bridge) {
        String url = endpoint.url() + "/mcp";
        Optional<String> bearer = endpoint.bearer().get().map(key -> "Bearer " + key);
        Map<String, String> headers =
                bearer.map(value -> Map.of("Authorization", value)).orElse(Map.of());
        return switch (this) {
            case CLAUDE_CODE ->
                new Steps(
                        "Run this:",
                        "claude mcp add --scope user --transport http " + NAME + " " + Output.shellWord(url)
                                + bearer.map(value -> " --header " + Output.shellWord("Authorization: " + value))
                                        .orElse(""));
            case CLAUDE_DESKTOP ->
                new Steps(
                        "Add this to claude_desktop_config.json (Settings, Developer, Edit Config), and restart Claude Desktop:",
                        file(
                                "mcpServers",
                                ImmutableMap.of(
                                        "command", bridge.getFirst(), "args", bridge.subList(1, bridge.size()))));
            case CURSOR ->
                new Steps(
                        "Add this to ~/.cursor/mcp.json:",
                        file("mcpServers", ImmutableMap.of("url", url, "headers", headers)));
            case VSCODE ->
                new Steps(
                        "Run the command \"MCP: Open User Configuration\", and add this:",
                        file("servers", ImmutableMap.of("type", "http", "url", url, "headers", headers)));
            case CHATGPT ->
                new Steps(
                        "ChatGPT calls from OpenAI's servers and signs in by OAuth, never with a fixed key. It needs:",
                        "1. A public HTTPS address in front of this server, as server.publicUrl.\n"
                                + "2. An oauth entry for your identity provider, as in docs/permissions.md.\n"
                                + "3. A connector in ChatGPT's settings with the URL " + url + ", at that address.");
        };
    }

    private static String file(String section, Map<String, Object> server) {
        return Output.pretty(Map.of(section, Map.of(NAME, server)));
    }
}
