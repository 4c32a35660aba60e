package org.mailfathom.platform.mcp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.access.CallAuditRecorder;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.attachments.AttachmentImages;
import org.mailfathom.platform.audit.AuditEvent;
import org.mailfathom.platform.config.EndpointSettings;
import org.mailfathom.platform.config.Permissions;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.documents.RenderedPage;

/** Lists and calls tools for the calling credential. Both generations of the protocol list and call through here. */
final class ToolDispatcher {
    /** The same answer is given for a withheld tool and for one that does not exist. */
    static final String UNKNOWN_TOOL = "Unknown tool";

    private static final Logger LOG = Logger.getLogger(ToolDispatcher.class.getName());

    /**
     * A result as text and as structure; or a failure, which is only text. A result with an image has no structure, since
     * several clients then show the model the structure alone.
     */
    record Outcome(
            String text,
            @Nullable JsonNode structured,
            @Nullable RenderedPage image) {
        boolean isError() {
            return structured == null && image == null;
        }
    }

    private final Map<String, DeclaredTool> tools;
    private final Function<Class<?>, Object> owners;
    private final Supplier<EndpointSettings> endpoint;
    private final CallAuditRecorder recorder;

    ToolDispatcher(Function<Class<?>, Object> owners, Supplier<EndpointSettings> endpoint, CallAuditRecorder recorder) {
        this.tools = Maps.uniqueIndex(DeclaredTool.all(), DeclaredTool::name);
        Map<Class<?>, Object> beans = Maps.toMap(ToolCatalog.PROVIDERS, owners::apply);
        this.owners = owner -> requireNonNull(beans.get(owner));
        this.endpoint = endpoint;
        this.recorder = recorder;
    }

    Collection<DeclaredTool> all() {
        return tools.values();
    }

    /** A tool that is only missing from a list was not refused, and is not recorded. */
    boolean isListed(String name) {
        return tools.get(name) instanceof DeclaredTool tool && offer(tool) == ToolCatalog.Offer.OFFERED;
    }

    /** Checks the permission before any argument is read, and records a refusal in the audit. */
    boolean admitsCallTo(String name) {
        DeclaredTool tool = tools.get(name);
        if (tool == null) {
            recorder.failed(Caller.credential(), "unknown", Refusal.notFound(UNKNOWN_TOOL));
            return false;
        }
        ToolCatalog.Offer offer = offer(tool);
        if (offer != ToolCatalog.Offer.OFFERED) {
            recorder.refused(
                    Caller.credential(),
                    tool.name(),
                    offer == ToolCatalog.Offer.PERMISSION_MISSING
                            ? Permissions.expand(tool.declaration().permission())
                                    .getFirst()
                            : null);
        }
        return offer == ToolCatalog.Offer.OFFERED;
    }

    /** Empty when the use case finds a permission missing, since the caller must not be able to tell that from a tool that is withheld. */
    Optional<Outcome> call(DeclaredTool tool, @Nullable Map<String, Object> given) {
        var taken = Stopwatch.createStarted();
        try {
            Object returned = callerOf(tool).call(() -> tool.invoke(owners, given == null ? Map.of() : given));
            JsonNode result = Json.MAPPER.valueToTree(returned);
            recorder.done(
                    Caller.credential(),
                    tool.name(),
                    Json.MAPPER
                            .createArrayNode()
                            .add(Json.MAPPER.<JsonNode>valueToTree(given))
                            .add(result));
            recorder.timed(tool.name(), AuditEvent.OK, taken.elapsed());
            return Optional.of(
                    returned instanceof AttachmentImages.Shown shown
                            ? new Outcome(Json.of(result), null, shown.image())
                            : new Outcome(Json.of(result), result, null));
        } catch (ReflectiveOperationException | RuntimeException failure) {
            Refusal refusal = Refusal.causeOf(failure).orElseGet(() -> {
                LOG.log(Level.SEVERE, "The tool " + tool.name() + " failed", failure);
                return Refusal.internalError();
            });
            recorder.failed(Caller.credential(), tool.name(), refusal);
            recorder.timed(tool.name(), refusal.code().word(), taken.elapsed());
            return refusal.concernsGrant()
                    ? Optional.empty()
                    : Optional.of(new Outcome(String.valueOf(refusal.getMessage()), null, null));
        }
    }

    /** A tool that serves every app does not reach an app for which the operator withholds it. */
    private Caller.Credential callerOf(DeclaredTool tool) {
        Set<String> withheld = ToolCatalog.appsWithheld(tool.declaration(), endpoint.get());
        return Caller.credential().limitedTo(permission -> !withheld.contains(Permissions.app(permission)));
    }

    private ToolCatalog.Offer offer(DeclaredTool tool) {
        return ToolCatalog.offer(
                tool.declaration(), endpoint.get(), Caller.credential().grant().permissions());
    }
}
