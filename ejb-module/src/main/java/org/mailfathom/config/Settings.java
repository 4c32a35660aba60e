package org.mailfathom.config;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Surface;

/**
 * The whole configuration, checked.
 *
 * @param members the first is the owner
 */
public record Settings(
        Home home,
        ServerSettings server,
        List<Member> members,
        List<AccountSettings> accounts,
        SyncSettings sync,
        Door mcp,
        Door admin) {

    public record Member(String name, @Nullable Secret password) {}

    /**
     * The pace of the mirror.
     *
     * @param poll the rest between two passes over all folders
     * @param timeout how long a mail server may stay silent
     */
    public record SyncSettings(Duration poll, Duration timeout) {}

    /**
     * Who gets in at one surface.
     *
     * @param callsPerMinute for each credential
     */
    public record Door(
            Surface surface, List<CredentialSettings> authentication, boolean allowAnonymous, int callsPerMinute) {}

    public Door door(Surface surface) {
        return switch (surface) {
            case MCP -> mcp;
            case ADMIN -> admin;
        };
    }

    public AccountSettings account(String id) {
        return accounts.stream()
                .filter(account -> account.id().equals(id))
                .findAny()
                .orElseThrow();
    }
}
