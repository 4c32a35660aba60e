package org.mailfathom.kernel;

import java.util.Locale;

/** The groups in which an operator can withhold tools from everybody. Each joins with its first tool. */
public enum ToolCategory {
    MAILBOX,
    FLAGS,
    ORGANIZING,
    RULES,
    DRAFTS,
    SENDING,
    ANSWERING,
    CONTACTS,
    AUDIENCE,
    TEMPLATES,
    CAMPAIGNS;

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
