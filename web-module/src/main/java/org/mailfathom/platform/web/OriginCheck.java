package org.mailfathom.platform.web;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mailfathom.platform.config.ServerSettings;

/** Keeps other sites' pages away from the server, also when their name is made to resolve to this machine. */
record OriginCheck(ServerSettings server) {
    private static final Pattern PORT = Pattern.compile(":\\d*$");
    private static final Pattern ORIGIN = Pattern.compile("(?i)https?://([^/]+)");

    Optional<String> objection(HttpServletRequest request) {
        String origin = request.getHeader("Origin");
        if (origin != null && !isOwnOrigin(origin)) {
            return Optional.of("Pages of other sites may not call this server.");
        }
        String host = hostOf(String.valueOf(request.getHeader("Host")));
        if (server.bind().isLoopbackAddress()
                && !ServerSettings.isLoopback(host)
                && !host.equalsIgnoreCase(hostOf(server.publicUrl().getAuthority()))) {
            return Optional.of("This server does not go by that host name. Behind a proxy, set server.publicUrl.");
        }
        return Optional.empty();
    }

    private boolean isOwnOrigin(String origin) {
        Matcher parts = ORIGIN.matcher(origin);
        return origin.equalsIgnoreCase(server.publicUrl().toString())
                || (server.bind().isLoopbackAddress()
                        && parts.matches()
                        && ServerSettings.isLoopback(hostOf(parts.group(1))));
    }

    private static String hostOf(String authority) {
        return PORT.matcher(authority).replaceFirst("");
    }
}
