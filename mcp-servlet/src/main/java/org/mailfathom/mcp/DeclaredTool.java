package org.mailfathom.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.Caller;
import org.mailfathom.kernel.Json;
import org.mailfathom.kernel.Refusal;

/** One tool, as both generations of the protocol list and call it. */
final class DeclaredTool {
    private static final Logger LOG = Logger.getLogger(DeclaredTool.class.getName());

    /** A result as text and as structure; or a failure, which is only text. */
    record Outcome(String text, @Nullable Object structured) {
        boolean isError() {
            return structured == null;
        }
    }

    private final Tools owner;
    private final Method method;
    private final Tool declaration;
    private final Arguments arguments;

    private DeclaredTool(Tools owner, Method method) {
        this.owner = owner;
        this.method = method;
        this.declaration = method.getAnnotation(Tool.class);
        this.arguments = new Arguments(method.getParameterTypes()[0]);
    }

    /** By name, so that the list is the same on every node and every start. */
    static List<DeclaredTool> allOf(Iterable<? extends Tools> owners) {
        return Streams.stream(owners)
                .flatMap(owner -> Stream.of(owner.getClass().getMethods())
                        .filter(method -> method.isAnnotationPresent(Tool.class))
                        .map(method -> new DeclaredTool(owner, method)))
                .sorted(Comparator.comparing(DeclaredTool::name))
                .toList();
    }

    String name() {
        return declaration.name();
    }

    Tool declaration() {
        return declaration;
    }

    Arguments arguments() {
        return arguments;
    }

    boolean isOfferedTo(Caller.Credential credential) {
        return credential.grant().holds(declaration.permission());
    }

    /** The tool's entry in {@code tools/list}, which is the same JSON in both generations. */
    Map<String, Object> listing() {
        Tool.Effect effect = declaration.effect();
        return ImmutableMap.of(
                "name", name(),
                "description", declaration.description(),
                "inputSchema", arguments.schema(),
                "annotations",
                        ImmutableMap.of(
                                "readOnlyHint", effect.readOnly,
                                "destructiveHint", effect.destructive,
                                "idempotentHint", effect.idempotent,
                                "openWorldHint", effect.openWorld));
    }

    Outcome call(@Nullable Map<String, Object> given) {
        try {
            Object result = method.invoke(owner, arguments.read(given == null ? Map.of() : given));
            JsonNode structured = Json.MAPPER.valueToTree(result);
            return new Outcome(Json.of(structured), structured);
        } catch (ReflectiveOperationException | RuntimeException failure) {
            return new Outcome(String.valueOf(refusalFor(failure).getMessage()), null);
        }
    }

    private Refusal refusalFor(Exception failure) {
        return Refusal.behind(failure).orElseGet(() -> {
            LOG.log(Level.SEVERE, "The tool " + name() + " failed", failure);
            return Refusal.internalError();
        });
    }
}
