package org.mailfathom.mcp;

import static java.util.Objects.requireNonNull;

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
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Product;

/** MCP 2026-07-28, which has no handshake. The SDK asks for the tools at each request, on the request's thread. */
final class ModernProtocol implements McpSyncToolRepository {
    private final Toolbox toolbox;
    private final Map<String, McpSyncTool> tools;

    private ModernProtocol(Toolbox toolbox) {
        this.toolbox = toolbox;
        this.tools = Maps.uniqueIndex(
                toolbox.all().stream().map(tool -> adapted(tool, toolbox)).toList(),
                tool -> tool.definition().name());
    }

    static HttpServlet servlet(Toolbox toolbox) {
        // The list depends on the credential, so nobody may share or keep it.
        var feature = ToolsFeature.ofSync(
                new ModernProtocol(toolbox),
                SdkParts.JSON,
                SdkParts.CHECKED_BY_THE_TOOL,
                0,
                McpSchema.CacheScope.PRIVATE);
        McpServer server = McpServer.builder()
                .serverInfo(McpSchema.Implementation.builder(Product.NAME, Product.VERSION)
                        .build())
                .instructions(SdkParts.INSTRUCTIONS)
                .jsonMapper(SdkParts.JSON)
                .feature(feature)
                .build();
        // Origin and Host are checked at the door, for both generations and every other path.
        return HttpServletMcpTransport.builder(server)
                .httpHeaderValidator(ServerHttpHeaderValidator.NOOP)
                .jsonMapper(SdkParts.JSON)
                .maxRequestSize(McpServlet.MAX_REQUEST_BYTES)
                .build();
    }

    @Override
    public ToolsPage list(McpRequestContext context, @Nullable String cursor) {
        return ToolsPage.of(tools.values().stream()
                .map(McpSyncTool::definition)
                .filter(tool -> toolbox.isListed(tool.name()))
                .toList());
    }

    @Override
    public McpSyncTool find(McpRequestContext context, String name) {
        if (!toolbox.admitsCallTo(name)) {
            throw McpException.invalidParams(Toolbox.UNKNOWN_TOOL);
        }
        return requireNonNull(tools.get(name));
    }

    private static McpSyncTool adapted(DeclaredTool tool, Toolbox toolbox) {
        return McpSyncTool.of(SdkParts.JSON.convertValue(tool.listing(), McpSchema.Tool.class), (context, call) -> {
            Toolbox.Outcome outcome = toolbox.call(tool, call.arguments())
                    .orElseThrow(() -> McpException.invalidParams(Toolbox.UNKNOWN_TOOL));
            var result = McpSchema.CallToolResult.builder()
                    .addContent(McpSchema.TextContent.builder(outcome.text()).build())
                    .isError(outcome.structured() == null);
            return McpSyncResponse.result(
                    (outcome.structured() instanceof Object structured ? result.structuredContent(structured) : result)
                            .build());
        });
    }
}
