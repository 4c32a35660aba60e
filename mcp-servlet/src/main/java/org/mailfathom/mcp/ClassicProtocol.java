package org.mailfathom.mcp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Product;
import reactor.core.publisher.Mono;

/**
 * MCP up to 2025-11-25, with {@code initialize} and no session. The SDK's own servlet answers bad JSON with a stack
 * trace, so messages are read here and handed to its server.
 */
final class ClassicProtocol {
    static final List<String> VERSIONS = List.of("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25");

    /** One server for each set of tools that some grant is offered. A withheld tool is then truly unknown to it. */
    private final Map<List<DeclaredTool>, McpStatelessServerHandler> handlers = new ConcurrentHashMap<>();

    void serve(List<DeclaredTool> offered, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        byte[] body = request.getInputStream().readNBytes(McpServlet.MAX_REQUEST_BYTES + 1);
        if (body.length > McpServlet.MAX_REQUEST_BYTES) {
            JsonRpcErrors.tooLarge(response);
            return;
        }
        JsonNode message;
        try {
            message = SdkParts.JACKSON.readValue(body, JsonNode.class);
        } catch (IOException malformed) {
            JsonRpcErrors.send(response, 400, null, ErrorCodes.PARSE_ERROR, "Parse error");
            return;
        }
        JsonNode id = message.get("id");
        JsonNode params = message.path("params");
        boolean validId = id == null || id.isTextual() || (id.isIntegralNumber() && id.canConvertToLong());
        if (!validId
                || !message.path("method").isTextual()
                || !message.path("jsonrpc").asText().equals("2.0")) {
            JsonRpcErrors.send(
                    response,
                    400,
                    validId ? id : null,
                    ErrorCodes.INVALID_REQUEST,
                    "Send one JSON-RPC 2.0 request or notification");
        } else if (id == null) {
            response.setStatus(HttpServletResponse.SC_ACCEPTED);
        } else if (!fits(message.path("method").asText(), params)) {
            JsonRpcErrors.send(response, 200, id, ErrorCodes.INVALID_PARAMS, "Invalid params");
        } else {
            answer(handlers.computeIfAbsent(offered, ClassicProtocol::handler), message, response);
        }
    }

    private static boolean fits(String method, JsonNode params) {
        JsonNode arguments = params.path("arguments");
        return !method.equals("tools/call")
                || (params.path("name").isTextual()
                        && (arguments.isObject() || arguments.isMissingNode() || arguments.isNull()));
    }

    private static void answer(McpStatelessServerHandler handler, JsonNode message, HttpServletResponse response)
            throws IOException {
        McpSchema.JSONRPCResponse answer;
        try {
            var call = SdkParts.JACKSON.convertValue(message, McpSchema.JSONRPCRequest.class);
            answer = handler.handleRequest(McpTransportContext.EMPTY, call).block();
        } catch (IllegalArgumentException unfit) {
            JsonRpcErrors.send(response, 200, message.get("id"), ErrorCodes.INVALID_PARAMS, "Invalid params");
            return;
        }
        response.setContentType("application/json");
        response.getOutputStream().write(SdkParts.JSON.writeValueAsBytes(answer));
    }

    private static McpStatelessServerHandler handler(List<DeclaredTool> tools) {
        var transport = new Handover();
        McpServer.sync(transport)
                .serverInfo(Product.NAME, Product.VERSION)
                .instructions(SdkParts.INSTRUCTIONS)
                .capabilities(
                        McpSchema.ServerCapabilities.builder().tools(false).build())
                .jsonMapper(SdkParts.JSON)
                .jsonSchemaValidator(SdkParts.CHECKED_BY_THE_TOOL)
                .validateToolInputs(false)
                // On the request's own thread, which has the caller and the container's context.
                .immediateExecution(true)
                .tools(tools.stream().map(ClassicProtocol::specification).toList())
                .build();
        return requireNonNull(transport.handler);
    }

    private static SyncToolSpecification specification(DeclaredTool tool) {
        return new SyncToolSpecification(
                SdkParts.JSON.convertValue(tool.listing(), McpSchema.Tool.class), (context, call) -> {
                    DeclaredTool.Outcome outcome = tool.call(call.arguments());
                    var result = McpSchema.CallToolResult.builder()
                            .addTextContent(outcome.text())
                            .isError(outcome.isError());
                    return (outcome.isError() ? result : result.structuredContent(outcome.structured())).build();
                });
    }

    /** The SDK gives its handler to nothing but a transport. */
    private static final class Handover implements McpStatelessServerTransport {
        private @Nullable McpStatelessServerHandler handler;

        @Override
        public void setMcpHandler(McpStatelessServerHandler given) {
            handler = given;
        }

        @Override
        public List<String> protocolVersions() {
            return VERSIONS;
        }

        @Override
        public Mono<Void> closeGracefully() {
            return Mono.empty();
        }
    }
}
