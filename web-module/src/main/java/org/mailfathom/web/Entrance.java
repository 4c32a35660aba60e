package org.mailfathom.web;

import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.http.HttpServletRequest;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Surface;

/** The parts of the server's URL space, by who may enter them. */
enum Entrance {
    MCP("/mcp", Surface.MCP),
    ADMIN("/api/admin", Surface.ADMIN),
    MONITORING("/metrics|/openapi", Surface.ADMIN),
    HEALTH("/health", null),
    /** Has no caller, and so reaches no use case but one that admits a ticket. */
    OTHER("", null);

    final @Nullable Surface surface;
    private final Pattern paths;

    Entrance(String roots, @Nullable Surface surface) {
        this.paths = Pattern.compile("(?s)(" + roots + ")(/.*)?");
        this.surface = surface;
    }

    /** By the path that the container chose the servlet by, not by the request's own spelling of it. */
    static Entrance of(HttpServletRequest request) {
        String path = request.getServletPath() + requireNonNullElse(request.getPathInfo(), "");
        return Stream.of(values())
                .filter(entrance -> entrance.paths.matcher(path).matches())
                .findFirst()
                .orElse(OTHER);
    }
}
