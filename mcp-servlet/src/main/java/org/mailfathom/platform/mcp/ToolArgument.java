package org.mailfathom.platform.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Primitives;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.Size;
import java.lang.annotation.Annotation;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Description;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;

/** One argument of a tool: its schema, and how a value for it is taken in. It is required unless it is nullable. */
record ToolArgument(RecordComponent component, boolean isRequired) {

    private static final int MAX_ITEM_LENGTH = 1_000;

    private enum Kind {
        STRING,
        BOOLEAN,
        INTEGER,
        CHOICE,
        ARRAY,
        OBJECT
    }

    ToolArgument(RecordComponent component) {
        this(component, !component.getAnnotatedType().isAnnotationPresent(Nullable.class));
    }

    String name() {
        return component.getName();
    }

    Map<String, Object> schema() {
        Map<String, Object> schema = new LinkedHashMap<>();
        schema.put("type", Texts.caseless((kind() == Kind.CHOICE ? Kind.STRING : kind()).name()));
        switch (kind()) {
            case STRING -> annotation(Size.class).ifPresent(size -> schema.put("maxLength", size.max()));
            case INTEGER -> {
                schema.put("minimum", minimum());
                schema.put("maximum", maximum());
            }
            case CHOICE -> schema.put("enum", choices());
            case ARRAY -> {
                schema.put("items", Map.of("type", "string"));
                schema.put("maxItems", size());
            }
            case OBJECT -> schema.put("additionalProperties", Map.of("type", "string"));
            case BOOLEAN -> {}
        }
        Optional.ofNullable(component.getAnnotation(Description.class))
                .ifPresent(text -> schema.put("description", text.value()));
        return schema;
    }

    /** Takes what the schema asks for, and what models send in its place where that leaves no doubt. */
    @Nullable
    Object read(@Nullable Object given) {
        // Models fill the optional arguments that they do not need with empty text.
        boolean keepsEmpty = isRequired() || component.isAnnotationPresent(KeepsEmptyString.class);
        if (given == null || (!keepsEmpty && given instanceof String text && text.isEmpty())) {
            if (isRequired()) {
                throw refused("is required");
            }
            return null;
        }
        return switch (kind()) {
            case STRING -> text(given, size());
            case BOOLEAN -> flag(given);
            case INTEGER -> number(given);
            case CHOICE -> choice(given);
            case ARRAY -> list(given);
            case OBJECT -> texts(given);
        };
    }

    private String text(@Nullable Object given, int longest) {
        if (!(given instanceof String || given instanceof Integer || given instanceof Long)) {
            throw refused(kind() == Kind.ARRAY ? "must hold only strings" : "must be a string");
        }
        String text = given.toString();
        if (text.length() > longest) {
            throw refused("takes no text longer than " + longest + " characters");
        }
        // Half of a surrogate pair becomes a question mark, and so never comes back in a result.
        return new String(text.getBytes(UTF_8), UTF_8);
    }

    private boolean flag(Object given) {
        if (!given.toString().matches("(?i)true|false")) {
            throw refused("must be true or false");
        }
        return Boolean.parseBoolean(given.toString());
    }

    private int number(Object given) {
        String digits = given.toString().strip().replaceFirst("\\.0+$", "");
        if (!digits.matches("-?\\d{1,10}")
                || Long.parseLong(digits) < minimum()
                || Long.parseLong(digits) > maximum()) {
            throw refused("must be a whole number from " + minimum() + " to " + maximum());
        }
        return Integer.parseInt(digits);
    }

    private Object choice(Object given) {
        int index = Iterables.indexOf(choices(), given.toString()::equalsIgnoreCase);
        if (index < 0) {
            throw refused("must be one of " + String.join(", ", choices()));
        }
        return component.getType().getEnumConstants()[index];
    }

    private List<String> list(Object given) {
        List<?> items = given instanceof List<?> list ? list : given instanceof String text ? unpacked(text) : null;
        if (items == null) {
            throw refused("must be an array of strings");
        }
        if (items.size() > size()) {
            throw refused("takes at most " + size() + " items");
        }
        return items.stream().map(item -> text(item, MAX_ITEM_LENGTH)).toList();
    }

    /** Names and their texts, sorted. A whole number or a flag is taken too; 19.90 would arrive as 19.9. */
    private Map<String, String> texts(Object given) {
        JsonNode object;
        try {
            object = given instanceof String text ? Json.MAPPER.readTree(text) : Json.EXACT.valueToTree(given);
        } catch (JsonProcessingException notJson) {
            object = MissingNode.getInstance();
        }
        if (!object.isObject()
                || object.size() > size()
                || object.valueStream()
                        .anyMatch(value -> !value.isTextual() && !value.isIntegralNumber() && !value.isBoolean())) {
            throw refused("must be an object of up to " + size() + " strings");
        }
        Map<String, String> texts = new TreeMap<>();
        object.forEachEntry((name, value) ->
                texts.put(text(name, MAX_ITEM_LENGTH), text(value.asText(), McpServlet.MAX_REQUEST_BYTES)));
        return texts;
    }

    /** An array in a string, or else one item: {@code [Gmail]/Sent Mail} also starts with a bracket. */
    private static List<?> unpacked(String text) {
        try {
            return text.strip().matches("(?s)\\[.*]") ? Json.MAPPER.readValue(text, List.class) : List.of(text);
        } catch (JsonProcessingException notJson) {
            return List.of(text);
        }
    }

    private Kind kind() {
        Class<?> type = Primitives.wrap(component.getType());
        Map<Class<?>, Kind> kinds = Map.of(
                String.class,
                Kind.STRING,
                Boolean.class,
                Kind.BOOLEAN,
                Integer.class,
                Kind.INTEGER,
                List.class,
                Kind.ARRAY,
                Map.class,
                Kind.OBJECT);
        return type.isEnum()
                ? Kind.CHOICE
                : requireNonNull(kinds.get(type), () -> name() + " has a type that no flat schema holds");
    }

    private List<String> choices() {
        return Stream.of(component.getType().getEnumConstants())
                .map(constant -> Texts.word((Enum<?>) constant))
                .toList();
    }

    /** Without a limit of its own, a value has that of the request. */
    private int size() {
        return annotation(Size.class).map(Size::max).orElse(McpServlet.MAX_REQUEST_BYTES);
    }

    private long minimum() {
        return annotation(Min.class).map(Min::value).orElse(0L);
    }

    private long maximum() {
        return annotation(Max.class).map(Max::value).orElse((long) Integer.MAX_VALUE);
    }

    private <A extends Annotation> Optional<A> annotation(Class<A> type) {
        return Optional.ofNullable(component.getAccessor().getAnnotation(type));
    }

    /** Names the argument and its limit, and never the value. */
    private Refusal refused(String rule) {
        return Refusal.invalidArgument(name() + " " + rule + ".");
    }
}
