package org.mailfathom.config;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.kernel.Surface;

/** The whole configuration, checked. Its roster follows the file while the server runs; the rest is as at the start. */
public final class Settings {
    /** The one member of a configuration that names none. */
    public static final String DEFAULT_OWNER = "owner";

    /**
     * The pace of the mirror.
     *
     * @param poll the rest between two passes over all folders
     * @param timeout how long a mail server may stay silent
     */
    public record SyncSettings(Duration poll, Duration timeout) {}

    /**
     * How the audit is kept.
     *
     * @param logFile where each event also goes, as a line of JSON
     */
    public record AuditSettings(
            Duration retention, @Nullable Path logFile) {}

    /**
     * How the home is written to.
     *
     * @param keepFreeBytes with less room than this, the disk counts as full
     * @param tokenKey what refresh tokens are encrypted under; absent, a key that the server makes
     */
    public record StorageSettings(
            long keepFreeBytes, @Nullable Secret tokenKey) {}

    /** What takes a restart. Each component is named as its key in the file. */
    record Fixed(
            ServerSettings server,
            @Nullable DatabaseSettings database,
            SyncSettings sync,
            SearchSettings search,
            @Nullable ChatSettings chat,
            AuditSettings audit,
            Duration review,
            StorageSettings storage) {
        boolean isShared() {
            return database != null && search.opensearch() != null;
        }
    }

    /** The file as it is now, and the keys at its top whose change is waiting for a restart. */
    public record Edition(Roster roster, List<String> restartNeededFor) {}

    private final Home home;
    private final Origin origin;
    private final Fixed fixed;
    private final SyncSettings sync;
    private volatile Roster roster;

    Settings(Home home, Origin origin, Fixed fixed, SyncSettings sync, Roster roster) {
        this.home = home;
        this.origin = origin;
        this.fixed = fixed;
        this.sync = sync;
        this.roster = roster;
    }

    /** The same at a pace that the file has no words for. */
    public Settings paced(SyncSettings pace) {
        return new Settings(home, origin, fixed, pace, roster);
    }

    /** Reads the file again, and changes nothing. */
    public Edition reread() {
        Settings now = SettingsFile.reread(home, origin, fixed);
        Map<String, Function<Fixed, @Nullable Object>> parts = ImmutableMap.of(
                "server",
                Fixed::server,
                "database",
                Fixed::database,
                "sync",
                Fixed::sync,
                "search",
                Fixed::search,
                "chat",
                Fixed::chat,
                "audit",
                Fixed::audit,
                "review",
                Fixed::review,
                "storage",
                Fixed::storage);
        return new Edition(
                now.roster,
                List.copyOf(Maps.filterValues(parts, part -> !Objects.equals(part.apply(fixed), part.apply(now.fixed)))
                        .keySet()));
    }

    public void adopt(Roster newer) {
        roster = newer;
    }

    public Roster roster() {
        return roster;
    }

    public Home home() {
        return home;
    }

    public ServerSettings server() {
        return fixed.server();
    }

    /** Absent for H2 in the home. */
    public @Nullable DatabaseSettings database() {
        return fixed.database();
    }

    /** Nothing is stored in the home, so that other nodes may serve the same mail. */
    public boolean isShared() {
        return fixed.isShared();
    }

    public SyncSettings sync() {
        return sync;
    }

    public SearchSettings search() {
        return fixed.search();
    }

    public @Nullable ChatSettings chat() {
        return fixed.chat();
    }

    public AuditSettings audit() {
        return fixed.audit();
    }

    /** How long a change waits for a person. */
    public Duration reviewWithin() {
        return fixed.review();
    }

    public StorageSettings storage() {
        return fixed.storage();
    }

    public List<MemberSettings> members() {
        return roster.members();
    }

    public List<AccountSettings> accounts() {
        return roster.accounts();
    }

    public Door mcp() {
        return roster.mcp();
    }

    public Door admin() {
        return roster.admin();
    }

    public Door door(Surface surface) {
        return roster.door(surface);
    }

    public List<String> accountIds() {
        return accounts().stream().map(AccountSettings::id).toList();
    }

    /** A call may outlive the account that it is about, which then looks like none at all. */
    public AccountSettings account(String id) {
        return findAccount(id)
                .orElseThrow(() -> Refusal.notFound("No such account. Use an accountId from list_accounts."));
    }

    public Optional<AccountSettings> findAccount(String id) {
        return accounts().stream().filter(account -> account.id().equals(id)).findAny();
    }

    public Optional<MemberSettings> member(String name) {
        return roster.member(name);
    }
}
