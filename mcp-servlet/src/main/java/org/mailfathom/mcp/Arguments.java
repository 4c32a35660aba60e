package org.mailfathom.mcp;

import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.kernel.Spelling;
import org.mailfathom.kernel.Texts;

/** The arguments of one tool, read from its record. */
record Arguments(Class<?> type) {

    List<Argument> all() {
        return Stream.of(type.getRecordComponents())
                .flatMap(component -> component.isAnnotationPresent(Inline.class)
                        ? new Arguments(component.getType()).all().stream()
                        : Stream.of(new Argument(component)))
                .toList();
    }

    Map<String, Object> schema() {
        Map<String, Object> properties = new LinkedHashMap<>();
        all().forEach(argument -> properties.put(argument.name(), argument.schema()));
        Map<String, Object> schema = new LinkedHashMap<>();
        schema.put("type", "object");
        schema.put("properties", properties);
        List<String> required =
                all().stream().filter(Argument::isRequired).map(Argument::name).toList();
        if (!required.isEmpty()) {
            schema.put("required", required);
        }
        return schema;
    }

    /** An unknown argument is refused: a filter that was silently dropped would give a wrong answer. */
    Object read(Map<String, Object> given) throws ReflectiveOperationException {
        List<String> names = all().stream().map(Argument::name).toList();
        for (String name : given.keySet()) {
            if (!names.contains(name)) {
                String shown = Texts.abbreviated(name.replaceAll("[^\\w.-]", "?"), 40);
                throw Refusal.invalidArgument(
                        shown + " is not an argument of this tool. " + Spelling.hint(name, names));
            }
        }
        return build(given);
    }

    private Object build(Map<String, Object> given) throws ReflectiveOperationException {
        RecordComponent[] components = type.getRecordComponents();
        @Nullable Object[] values = new @Nullable Object[components.length];
        for (int i = 0; i < components.length; i++) {
            values[i] = components[i].isAnnotationPresent(Inline.class)
                    ? new Arguments(components[i].getType()).build(given)
                    : new Argument(components[i]).read(given.get(components[i].getName()));
        }
        return type.getDeclaredConstructor(
                        Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new))
                .newInstance(values);
    }
}
