package org.mailfathom.kernel;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The published permissions. The set is closed, and none implies another. */
public enum Permission {
    MAIL_READ(Surface.MCP, "mailfathom.mail.read", "list, search and read mail"),
    ADMIN_READ(Surface.ADMIN, "mailfathom.admin.read", "see the server's own state and metrics, and no mail");

    private final Surface surface;
    private final String publishedName;
    private final String meaning;

    Permission(Surface surface, String publishedName, String meaning) {
        this.surface = surface;
        this.publishedName = publishedName;
        this.meaning = meaning;
    }

    public static Optional<Permission> named(String name) {
        return Stream.of(values())
                .filter(permission -> permission.publishedName.equals(name))
                .findAny();
    }

    public static List<Permission> of(Surface surface) {
        return Stream.of(values())
                .filter(permission -> permission.surface == surface)
                .toList();
    }

    public Surface surface() {
        return surface;
    }

    @JsonValue
    public String publishedName() {
        return publishedName;
    }

    /** Completes "This credential may …". */
    public String meaning() {
        return meaning;
    }
}
