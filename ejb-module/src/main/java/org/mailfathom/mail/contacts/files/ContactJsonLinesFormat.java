package org.mailfathom.mail.contacts.files;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.Iterator;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Reads contacts from one JSON object on each line. Its keys are read as a CSV file's headings, and so are those within {@code fields}. */
final class ContactJsonLinesFormat {
    private ContactJsonLinesFormat() {}

    static void read(String text, ContactFile.RowConsumer rowConsumer) {
        if (text.stripLeading().startsWith("[")) {
            throw Refusal.invalidArgument(
                    "The file is one JSON array. Write each contact as an object on a line of its own.");
        }
        Iterator<String> lines = text.lines().iterator();
        for (int number = 1; lines.hasNext(); number++) {
            String line = lines.next();
            if (!line.isBlank()) {
                rowConsumer.take(number, () -> rowOf(line));
            }
        }
    }

    private static ContactRowParser rowOf(String line) {
        if (line.length() > ContactFile.MAX_ROW_LENGTH) {
            throw Refusal.invalidArgument("It is longer than " + ContactFile.MAX_ROW_LENGTH + " characters.");
        }
        JsonNode object;
        try {
            object = Json.MAPPER
                    .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(line);
        } catch (JsonProcessingException malformed) {
            object = MissingNode.getInstance();
        }
        if (!object.isObject()) {
            throw Refusal.invalidArgument("It is not one JSON object.");
        }
        var row = new ContactRowParser();
        object.forEachEntry((key, value) -> {
            if (key.equalsIgnoreCase("fields") && value.isObject()) {
                value.forEachEntry((name, field) -> row.add(name, textOf(name, field)));
            } else {
                row.addTranslated(key, textOf(key, value));
            }
        });
        return row;
    }

    private static String textOf(String key, JsonNode value) {
        if (value.isObject() || value.valueStream().anyMatch(JsonNode::isContainerNode)) {
            throw Refusal.invalidArgument(Texts.abbreviated(UntrustedTextCleaner.line(key), 40)
                    + " holds an object, where text or a list of texts is taken.");
        }
        return value.isArray()
                ? value.valueStream().map(JsonNode::asText).collect(joining(", "))
                : value.isNull() ? "" : value.asText();
    }
}
