package org.mailfathom.mcp;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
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
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Product;

/** MCP 2026-07-28, which has no handshake. The SDK asks for the tools at each request, on the request's thread. */
final class ModernProtocol implements McpSyncToolRepository {
    private final Map<DeclaredTool, McpSyncTool> tools;
    private final Supplier<List<DeclaredTool>> offered;

    private ModernProtocol(List<DeclaredTool> all, Supplier<List<DeclaredTool>> offered) {
        this.tools = Maps.toMap(all, ModernProtocol::adapted);
        this.offered = offered;
    }

    static HttpServlet servlet(List<DeclaredTool> all, Supplier<List<DeclaredTool>> offered) {
        // The list depends on the credential, so nobody may share or keep it.
        var feature = ToolsFeature.ofSync(
                new ModernProtocol(all, offered),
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
        return ToolsPage.of(offered.get().stream()
                .map(tool -> requireNonNull(tools.get(tool)).definition())
                .toList());
    }

    @Override
    public @Nullable McpSyncTool find(McpRequestContext context, String name) {
        return offered.get().stream()
                .filter(tool -> tool.name().equals(name))
                .findAny()
                .map(tools::get)
                .orElse(null);
    }

    private static McpSyncTool adapted(DeclaredTool tool) {
        return McpSyncTool.of(SdkParts.JSON.convertValue(tool.listing(), McpSchema.Tool.class), (context, call) -> {
            DeclaredTool.Outcome outcome = tool.call(call.arguments());
            var result = McpSchema.CallToolResult.builder()
                    .addContent(McpSchema.TextContent.builder(outcome.text()).build())
                    .isError(outcome.isError());
            return McpSyncResponse.result(
                    (outcome.structured() instanceof Object structured ? result.structuredContent(structured) : result)
                            .build());
        });
    }
}
