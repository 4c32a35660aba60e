package org.mailfathom.platform.mcp;

import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.SpellingHints;
import org.mailfathom.platform.core.Texts;

/** The arguments of one tool, read from its record. Reflection is slow, so the record is looked at only once. */
final class ToolArgumentBinder {
    private interface ComponentReader {
        @Nullable
        Object read(Map<String, Object> given) throws ReflectiveOperationException;
    }

    private final List<ToolArgument> all = new ArrayList<>();
    private final List<ComponentReader> components = new ArrayList<>();
    private final List<String> names;
    private final Constructor<?> constructor;

    ToolArgumentBinder(Class<?> type) {
        List<Class<?>> types = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            types.add(component.getType());
            if (component.isAnnotationPresent(FlattenedToolArguments.class)) {
                var shared = new ToolArgumentBinder(component.getType());
                all.addAll(shared.all);
                components.add(shared::build);
            } else {
                var argument = new ToolArgument(component);
                all.add(argument);
                components.add(given -> argument.read(given.get(argument.name())));
            }
        }
        names = all.stream().map(ToolArgument::name).toList();
        constructor = Failable.get(() -> type.getDeclaredConstructor(types.toArray(Class<?>[]::new)));
    }

    List<ToolArgument> all() {
        return List.copyOf(all);
    }

    Map<String, Object> schema() {
        Map<String, Object> properties = new LinkedHashMap<>();
        all().forEach(argument -> properties.put(argument.name(), argument.schema()));
        Map<String, Object> schema = new LinkedHashMap<>();
        schema.put("type", "object");
        schema.put("properties", properties);
        List<String> required = all().stream()
                .filter(ToolArgument::isRequired)
                .map(ToolArgument::name)
                .toList();
        if (!required.isEmpty()) {
            schema.put("required", required);
        }
        return schema;
    }

    /** An unknown argument is refused: a filter that was silently dropped would give a wrong answer. */
    Object read(Map<String, Object> given) throws ReflectiveOperationException {
        for (String name : given.keySet()) {
            if (!names.contains(name)) {
                String shown = Texts.abbreviated(name.replaceAll("[^\\w.-]", "?"), 40);
                throw Refusal.invalidArgument(
                        shown + " is not an argument of this tool. " + SpellingHints.hint(name, names));
            }
        }
        return build(given);
    }

    private Object build(Map<String, Object> given) throws ReflectiveOperationException {
        @Nullable Object[] values = new @Nullable Object[components.size()];
        for (int at = 0; at < values.length; at++) {
            values[at] = components.get(at).read(given);
        }
        return constructor.newInstance(values);
    }
}
