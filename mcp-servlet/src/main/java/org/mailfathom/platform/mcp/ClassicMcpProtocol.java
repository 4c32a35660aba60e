package org.mailfathom.platform.mcp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.ProductInfo;
import org.mailfathom.platform.documents.RenderedPage;
import reactor.core.publisher.Mono;

/**
 * Serves MCP up to 2025-11-25, with {@code initialize} and no session. The SDK's own servlet answers bad JSON with a stack
 * trace, so messages are read here and handed to its server.
 */
final class ClassicMcpProtocol {
    static final List<String> VERSIONS = List.of("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25");

    private final ToolDispatcher dispatcher;
    private final McpStatelessServerHandler handler;

    ClassicMcpProtocol(ToolDispatcher dispatcher, String instructions) {
        this.dispatcher = dispatcher;
        this.handler = handler(dispatcher, instructions);
    }

    void serve(HttpServletRequest request, HttpServletResponse response) throws IOException {
        byte[] body = request.getInputStream().readNBytes(McpServlet.MAX_REQUEST_BYTES + 1);
        if (body.length > McpServlet.MAX_REQUEST_BYTES) {
            JsonRpcErrors.tooLarge(response);
            return;
        }
        JsonNode message;
        try {
            message = McpSdkSetup.JACKSON.readValue(body, JsonNode.class);
        } catch (IOException malformed) {
            JsonRpcErrors.send(response, 400, null, ErrorCodes.PARSE_ERROR, "Parse error");
            return;
        }
        JsonNode id = message.get("id");
        JsonNode params = message.path("params");
        boolean isCall = message.path("method").asText().equals("tools/call");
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
        } else if (isCall && !dispatcher.admitsCallTo(params.path("name").asText())) {
            // The SDK's filter only hides a tool from the list.
            JsonRpcErrors.send(response, 200, id, ErrorCodes.INVALID_PARAMS, ToolDispatcher.UNKNOWN_TOOL);
        } else if (isCall
                && params.hasNonNull("arguments")
                && !params.path("arguments").isObject()) {
            JsonRpcErrors.send(response, 200, id, ErrorCodes.INVALID_PARAMS, "Invalid params");
        } else {
            answer(message, response);
        }
    }

    private void answer(JsonNode message, HttpServletResponse response) throws IOException {
        McpSchema.JSONRPCResponse answer;
        try {
            var call = McpSdkSetup.JACKSON.convertValue(message, McpSchema.JSONRPCRequest.class);
            answer = handler.handleRequest(McpTransportContext.EMPTY, call).block();
        } catch (IllegalArgumentException unfit) {
            JsonRpcErrors.send(response, 200, message.get("id"), ErrorCodes.INVALID_PARAMS, "Invalid params");
            return;
        }
        byte[] body = McpSdkSetup.JSON.writeValueAsBytes(answer);
        response.setContentType("application/json");
        // With a length, the body leaves in one write, and not in chunks.
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }

    private static McpStatelessServerHandler handler(ToolDispatcher dispatcher, String instructions) {
        var transport = new HandlerCapture();
        McpServer.sync(transport)
                .serverInfo(ProductInfo.NAME, ProductInfo.VERSION)
                .instructions(Strings.emptyToNull(instructions))
                .capabilities(
                        McpSchema.ServerCapabilities.builder().tools(false).build())
                .jsonMapper(McpSdkSetup.JSON)
                .jsonSchemaValidator(McpSdkSetup.CHECKED_BY_THE_TOOL)
                .validateToolInputs(false)
                // On the request's own thread, which has the caller and the container's context.
                .immediateExecution(true)
                .tools(dispatcher.all().stream()
                        .map(tool -> specification(tool, dispatcher))
                        .toList())
                .addToolFilter((context, tool) -> dispatcher.isListed(tool.name()))
                .build();
        return requireNonNull(transport.handler);
    }

    private static SyncToolSpecification specification(DeclaredTool tool, ToolDispatcher dispatcher) {
        return new SyncToolSpecification(
                McpSdkSetup.JSON.convertValue(tool.listing(), McpSchema.Tool.class), (context, call) -> {
                    ToolDispatcher.Outcome outcome = dispatcher
                            .call(tool, call.arguments())
                            .orElseThrow(() -> McpError.builder(ErrorCodes.INVALID_PARAMS)
                                    .message(ToolDispatcher.UNKNOWN_TOOL)
                                    .build());
                    var result = McpSchema.CallToolResult.builder()
                            .addTextContent(outcome.text())
                            .isError(outcome.isError());
                    if (outcome.image() instanceof RenderedPage image) {
                        result.addContent(McpSchema.ImageContent.builder(image.base64(), image.mediaType())
                                .build());
                    }
                    return (outcome.structured() == null ? result : result.structuredContent(outcome.structured()))
                            .build();
                });
    }

    /** The SDK gives its handler to nothing but a transport. */
    private static final class HandlerCapture implements McpStatelessServerTransport {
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
