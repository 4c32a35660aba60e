package org.mailfathom.system;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.mailfathom.platform.core.Json;

/** Builds the calls of a tool from its schema, with the caller's own things in every argument that is required. */
record GeneratedToolCalls(RawHttpClient client, MemberBelongings caller) {
    private static final Pattern NAMES_SOMETHING = Pattern.compile("(?!request).*Ids?|accounts?|attachments");

    private static final Map<String, Object> PLAIN = Map.of(
            "to",
            List.of("cy@example.org"),
            "addresses",
            List.of("dee@example.org"),
            "preferredAddress",
            "dee@example.org",
            "audience",
            "senderOnly",
            "response",
            "accept",
            "mediaType",
            "text/plain",
            "folder",
            "INBOX",
            "visibility",
            "members",
            "queryText",
            "anything");

    /** Without these, a call would be refused before its id is looked at. */
    private static final Map<String, Map<String, Object>> BESIDES = Map.of(
            "set_mail_flags", Map.of("seen", true),
            "save_rule", Map.of("seen", true),
            "save_contact_list", Map.of("name", "Other"),
            "set_signature", Map.of("text", "Regards"),
            "update_contact", Map.of("note", "Changed"),
            "save_note", Map.of("appendText", "More"),
            "share_note", Map.of("visibility", "members"),
            "publish_post", Map.of("text", "Hello"),
            "comment_on_post", Map.of("text", "Hello"),
            "edit_post", Map.of("text", "Hello"));

    /** The tools that the credential is offered. */
    List<JsonNode> tools() throws IOException {
        return client.post("{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"tools/list\"}")
                .json()
                .at("/result/tools")
                .valueStream()
                .toList();
    }

    static List<String> argumentsOf(JsonNode tool) {
        return ImmutableList.copyOf(tool.at("/inputSchema/properties").fieldNames());
    }

    static List<String> idArgumentsOf(JsonNode tool) {
        return argumentsOf(tool).stream()
                .filter(NAMES_SOMETHING.asMatchPredicate())
                .toList();
    }

    static boolean isReadOnly(JsonNode tool) {
        return tool.at("/annotations/readOnlyHint").asBoolean();
    }

    /** Gives the whole answer, without its times, cursors, links and action ids. With an empty {@code argument}, only the required ones are sent. */
    String call(JsonNode tool, String argument, String value) throws IOException {
        String name = tool.path("name").asText();
        Map<String, Object> arguments = new HashMap<>(BESIDES.getOrDefault(name, Map.of()));
        for (JsonNode required : tool.at("/inputSchema/required")) {
            String key = required.asText();
            arguments.put(
                    key,
                    caller.ids().containsKey(key)
                            ? caller.ids().get(key)
                            : PLAIN.getOrDefault(key, UUID.randomUUID().toString()));
        }
        arguments.replace("sendAt", Instant.now().plus(Duration.ofDays(1)).toString());
        if (name.endsWith("e_draft") && !name.startsWith("delete")) {
            arguments.putAll(
                    argument.equals("answeredEmailId")
                            ? Map.of("answering", "senderOnly")
                            : Map.of("account", caller.account(), "subject", "Note"));
        }
        if (name.matches("send_email|send_campaign") && !argument.equals("templateId")) {
            arguments.putAll(Map.of("subject", "Note", "plainTextBody", "Hello"));
        }
        if (!argument.isEmpty()) {
            arguments.put(argument, argument.endsWith("s") ? List.of(value) : value);
        }
        return client.call(name, Json.of(arguments))
                .body()
                .replaceAll(
                        "\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z|\\bx[a-z2-7]{16}\\b|(?<=/exports/)[\\w-]+|(?<=Cursor)[\\\\\":]+[\\w-]+",
                        "");
    }
}
