package org.mailfathom.kernel;

import java.util.Locale;

/** A door into the server. Each has its own credentials, and its own half of the permissions. */
public enum Surface {
    MCP,
    ADMIN;

    /** As the configuration spells it. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
