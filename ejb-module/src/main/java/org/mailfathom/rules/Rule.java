package org.mailfathom.rules;

import org.jspecify.annotations.Nullable;
import org.mailfathom.access.Requester;
import org.mailfathom.config.RuleSettings;

/**
 * A rule, and whose it is.
 *
 * @param owner the credential that saved it; absent for one of the configuration
 * @param approved a person has seen it
 * @param stopped its credential has lost what it needs. A grant that comes back does not revive it
 */
public record Rule(RuleSettings settings, @Nullable Requester owner, boolean approved, boolean stopped) {
    public String name() {
        return settings.name();
    }

    /** With its name, this tells it from every other. */
    public String ownerKey() {
        return owner == null ? "" : owner.key();
    }
}
