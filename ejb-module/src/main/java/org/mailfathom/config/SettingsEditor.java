package org.mailfathom.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.mailfathom.kernel.Json;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Adds to the configuration's text, and leaves every line that its owner wrote as it is. */
public final class SettingsEditor {
    private SettingsEditor() {}

    /**
     * The file's text with one more account, checked as a start would check it, but for the secrets.
     *
     * @param account its keys, in order; a value is a string, a number or a map of those
     */
    public static String withAccount(Home home, Map<String, Object> account) {
        String text = YamlDocument.read(home.configuration());
        String lineEnd = text.contains("\r\n") ? "\r\n" : "\n";
        String edited = insert(home.configuration(), text.replace("\r\n", "\n").stripTrailing() + "\n", account)
                .replace("\n", lineEnd);
        SettingsFile.parseWithoutSecrets(home, edited);
        return edited;
    }

    /** The file's text with these keys under {@code database}, in place of any that it has. With none, it has no such section. */
    public static String withDatabase(Home home, Map<String, String> database) {
        String text = YamlDocument.read(home.configuration());
        for (NodeTuple tuple : YamlDocument.parse(home.configuration(), text) instanceof MappingNode root
                ? root.getValue()
                : List.<NodeTuple>of()) {
            if (tuple.getKeyNode() instanceof ScalarNode key && key.getValue().equalsIgnoreCase("database")) {
                text = text.substring(0, offset(text, key.getStartMark()))
                        + text.substring(end(text, tuple.getValueNode()));
                break;
            }
        }
        String edited = database.isEmpty()
                ? text
                : text.stripTrailing() + (text.contains("\r\n") ? "\r\n" : "\n") + "database: " + Json.of(database)
                        + "\n";
        SettingsFile.parseWithoutSecrets(home, edited);
        return edited;
    }

    private static String insert(Path file, String text, Map<String, Object> account) {
        List<NodeTuple> keys = YamlDocument.parse(file, text) instanceof MappingNode root ? root.getValue() : List.of();
        for (NodeTuple tuple : keys) {
            if (tuple.getKeyNode() instanceof ScalarNode key && key.getValue().equalsIgnoreCase("accounts")) {
                return insert(text, key, tuple.getValueNode(), account);
            }
        }
        return text + "\naccounts:\n" + item(account, 2);
    }

    private static String insert(String text, Node key, Node list, Map<String, Object> account) {
        if (list instanceof SequenceNode items && !items.getValue().isEmpty()) {
            int end = end(text, items.getValue().getLast());
            if (items.getFlowStyle() == FlowStyle.FLOW) {
                return text.substring(0, end) + ", " + Json.of(account) + text.substring(end);
            }
            int nextLine = text.indexOf('\n', end - 1) + 1;
            return text.substring(0, nextLine)
                    + item(account, list.getStartMark().orElseThrow().getColumn())
                    + text.substring(nextLine);
        }
        // The key has no value, or an empty list, which goes. A comment after it stays.
        int colon = text.indexOf(':', offset(text, key.getEndMark())) + 1;
        int end = Math.max(colon, offset(text, list.getEndMark()));
        int nextLine = text.indexOf('\n', end) + 1;
        return text.substring(0, colon)
                + text.substring(end, nextLine)
                + item(account, key.getStartMark().orElseThrow().getColumn() + 2)
                + text.substring(nextLine);
    }

    /** A block's own end lies past the comments that follow it, which belong to the next key. */
    private static int end(String text, Node node) {
        return switch (node) {
            case MappingNode block
            when block.getFlowStyle() == FlowStyle.BLOCK ->
                end(text, block.getValue().getLast().getValueNode());
            case SequenceNode block
            when block.getFlowStyle() == FlowStyle.BLOCK ->
                end(text, block.getValue().getLast());
            default -> offset(text, node.getEndMark());
        };
    }

    private static int offset(String text, Optional<Mark> mark) {
        return text.offsetByCodePoints(0, mark.orElseThrow().getIndex());
    }

    private static String item(Map<String, Object> account, int indent) {
        var options = DumpSettings.builder()
                .setSchema(new CoreSchema())
                .setDefaultFlowStyle(FlowStyle.BLOCK)
                .setSplitLines(false)
                .build();
        return new Dump(options).dumpToString(List.of(account)).indent(indent);
    }
}
