package org.mailfathom.platform.mcp;

import static java.util.stream.Collectors.joining;

import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.mailfathom.platform.access.CallAuditRecorder;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.config.AppDefinition;
import org.mailfathom.platform.config.AppPermissions;
import org.mailfathom.platform.config.Permissions;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.ApiSurface;

/**
 * Serves MCP over Streamable HTTP, with no session. The version header chooses the generation of the protocol. At an app's
 * endpoint, authentication has already narrowed the caller's grant to that app.
 */
@WebServlet(urlPatterns = "/mcp/*", loadOnStartup = 1)
public class McpServlet extends HttpServlet {
    static final int MAX_REQUEST_BYTES = 1 << 20;

    private static final long serialVersionUID = 1;
    private static final Pattern JSON_TYPE = Pattern.compile("(?i)application/json\\s*(;.*)?");

    private record Protocols(ClassicMcpProtocol classic, HttpServlet modern) {}

    private final transient ToolDispatcher dispatcher;

    /** The SDK fixes a server's instructions when it is built, so each combination of apps that callers hold has its own. */
    private final transient Map<List<AppDefinition>, Protocols> byApps = new ConcurrentHashMap<>();

    @Inject
    public McpServlet(Instance<Object> beans, Settings settings, CallAuditRecorder recorder, ToolWarmUp warmUp) {
        dispatcher = new ToolDispatcher(owner -> beans.select(owner).get(), settings::mcp, recorder);
        // The first call should not wait for the SDK's classes.
        protocolsFor(Permissions.byDefault(ApiSurface.MCP));
        warmUp.endpointIsUp();
    }

    private Protocols protocolsFor(List<String> held) {
        return byApps.computeIfAbsent(
                AppPermissions.group(held).stream().map(AppPermissions::app).toList(), apps -> {
                    String instructions = apps.stream()
                            .map(AppDefinition::instructions)
                            .filter(text -> !text.isEmpty())
                            .collect(joining("\n\n"));
                    return new Protocols(
                            new ClassicMcpProtocol(dispatcher, instructions),
                            ModernMcpProtocol.servlet(dispatcher, instructions));
                });
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
            throws ServletException, IOException {
        if (!request.getMethod().equals("POST")) {
            response.setHeader("Allow", "POST");
            JsonRpcErrors.send(
                    response,
                    405,
                    null,
                    ErrorCodes.INVALID_REQUEST,
                    "Only POST is served: there is no session and no stream");
        } else if (request.getContentLengthLong() > MAX_REQUEST_BYTES) {
            JsonRpcErrors.tooLarge(response);
        } else if (!JSON_TYPE.matcher(String.valueOf(request.getContentType())).matches()) {
            JsonRpcErrors.send(
                    response, 415, null, ErrorCodes.INVALID_REQUEST, "Content-Type must be application/json");
        } else {
            Protocols protocols = protocolsFor(Caller.credential().grant().permissions());
            if (isClassic(request)) {
                protocols.classic().serve(request, response);
            } else {
                protocols.modern().service(ModernMcpProtocol.atSdkPath(request), response);
            }
        }
    }

    /**
     * A classic client sends no version before {@code initialize}. An unknown version goes to the modern protocol, which refuses it.
     */
    private static boolean isClassic(HttpServletRequest request) {
        String version = request.getHeader("MCP-Protocol-Version");
        String method = request.getHeader("Mcp-Method");
        return version == null
                ? method == null || method.equals("initialize")
                : ClassicMcpProtocol.VERSIONS.contains(version);
    }
}
