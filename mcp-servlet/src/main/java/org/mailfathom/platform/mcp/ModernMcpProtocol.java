package org.mailfathom.platform.mcp;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpSyncResponse;
import io.modelcontextprotocol.modern.server.feature.McpSyncTool;
import io.modelcontextprotocol.modern.server.feature.McpSyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import io.modelcontextprotocol.server.transport.ServerHttpHeaderValidator;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.ApiSurface;
import org.mailfathom.platform.core.ProductInfo;
import org.mailfathom.platform.documents.RenderedPage;

/**
 * Serves MCP 2026-07-28, which has no handshake. The SDK asks for the tools at each request, on the request's thread.
 */
final class ModernMcpProtocol implements McpSyncToolRepository {
    private final ToolDispatcher dispatcher;
    private final Map<String, McpSyncTool> tools;

    private ModernMcpProtocol(ToolDispatcher dispatcher) {
        this.dispatcher = dispatcher;
        this.tools = Maps.uniqueIndex(
                dispatcher.all().stream().map(tool -> adapted(tool, dispatcher)).toList(),
                tool -> tool.definition().name());
    }

    static HttpServlet servlet(ToolDispatcher dispatcher, String instructions) {
        // The list depends on the credential, so nobody may share or keep it.
        var feature = ToolsFeature.ofSync(
                new ModernMcpProtocol(dispatcher),
                McpSdkSetup.JSON,
                McpSdkSetup.CHECKED_BY_THE_TOOL,
                0,
                McpSchema.CacheScope.PRIVATE);
        McpServer server = McpServer.builder()
                .serverInfo(McpSchema.Implementation.builder(ProductInfo.NAME, ProductInfo.VERSION)
                        .build())
                .instructions(Strings.emptyToNull(instructions))
                .jsonMapper(McpSdkSetup.JSON)
                .feature(feature)
                .build();
        // Origin and Host are checked before the servlet, for both generations and every other path.
        return HttpServletMcpTransport.builder(server)
                .httpHeaderValidator(ServerHttpHeaderValidator.NOOP)
                .jsonMapper(McpSdkSetup.JSON)
                .maxRequestSize(McpServlet.MAX_REQUEST_BYTES)
                .build();
    }

    /** The SDK's servlet answers at one path alone. Which app is served has been settled by the caller's grant. */
    static HttpServletRequest atSdkPath(HttpServletRequest request) {
        return new HttpServletRequestWrapper(request) {
            @Override
            public String getRequestURI() {
                return ApiSurface.MCP.path();
            }
        };
    }

    @Override
    public ToolsPage list(McpRequestContext context, @Nullable String cursor) {
        return ToolsPage.of(tools.values().stream()
                .map(McpSyncTool::definition)
                .filter(tool -> dispatcher.isListed(tool.name()))
                .toList());
    }

    @Override
    public McpSyncTool find(McpRequestContext context, String name) {
        if (!dispatcher.admitsCallTo(name)) {
            throw McpException.invalidParams(ToolDispatcher.UNKNOWN_TOOL);
        }
        return requireNonNull(tools.get(name));
    }

    private static McpSyncTool adapted(DeclaredTool tool, ToolDispatcher dispatcher) {
        return McpSyncTool.of(McpSdkSetup.JSON.convertValue(tool.listing(), McpSchema.Tool.class), (context, call) -> {
            ToolDispatcher.Outcome outcome = dispatcher
                    .call(tool, call.arguments())
                    .orElseThrow(() -> McpException.invalidParams(ToolDispatcher.UNKNOWN_TOOL));
            var result = McpSchema.CallToolResult.builder()
                    .addContent(McpSchema.TextContent.builder(outcome.text()).build())
                    .isError(outcome.isError());
            if (outcome.image() instanceof RenderedPage image) {
                result.addContent(McpSchema.ImageContent.builder(image.base64(), image.mediaType())
                        .build());
            }
            return McpSyncResponse.result(
                    (outcome.structured() instanceof Object structured ? result.structuredContent(structured) : result)
                            .build());
        });
    }
}
