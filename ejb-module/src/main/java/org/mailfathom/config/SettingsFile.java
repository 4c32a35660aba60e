package org.mailfathom.config;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.mailfathom.config.Settings.Door;
import org.mailfathom.config.Settings.Member;
import org.mailfathom.config.Settings.SyncSettings;
import org.mailfathom.kernel.Surface;
import org.mailfathom.kernel.Texts;

/** Reads {@code mailfathom.yaml}, and refuses it at its first fault. */
public final class SettingsFile {
    /** Of accounts, members and credentials. An account's id is also the name of a directory. */
    public static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

    private final Home home;
    private final Section root;
    private final Set<String> keysInUse = new HashSet<>();

    private SettingsFile(Home home, Section root) {
        this.home = home;
        this.root = root;
    }

    /** Reads the file with the overrides that a server started from this environment would see. */
    public static Settings read(Home home) {
        return read(
                home,
                name -> Optional.ofNullable(System.getenv(Origin.variable(name)))
                        .filter(text -> !text.isEmpty()));
    }

    public static Settings read(Home home, Function<String, Optional<String>> overrides) {
        return parse(home, YamlDocument.read(home.configuration()), overrides);
    }

    public static Settings parse(Home home, String text, Function<String, Optional<String>> overrides) {
        var origin = new Origin(home.configuration(), overrides);
        var document = new Value(origin, "", origin.file().toString(), YamlDocument.parse(origin.file(), text));
        return new SettingsFile(home, document.section()).settings();
    }

    private Settings settings() {
        root.allow("server", "members", "accounts", "sync", "search", "mcp", "admin");
        ServerSettings server = ServerSettings.read(root.section("server"));
        List<Member> members = members();
        List<String> names = members.stream().map(Member::name).toList();
        List<AccountSettings> accounts =
                named(root.list("accounts"), "id", account -> AccountSettings.read(account, names, home));
        root.section("search").allow("semantic").optional("semantic").ifPresent(semantic -> {
            if (!semantic.text().equalsIgnoreCase("off")) {
                throw semantic.refused(
                        "is not available: this release searches by words alone. Write off, or remove the key");
            }
        });
        return new Settings(
                home,
                server,
                members,
                accounts,
                sync(),
                door(Surface.MCP, server, names, accounts),
                door(Surface.ADMIN, server, names, accounts));
    }

    private List<Member> members() {
        List<Member> members = named(
                root.list("members"),
                "name",
                member -> new Member(
                        member.allow("name", "password").required("name").name(),
                        member.optional("password")
                                .map(password -> password.secret(home))
                                .orElse(null)));
        return members.isEmpty() ? List.of(new Member("owner", null)) : members;
    }

    private SyncSettings sync() {
        Section sync = root.section("sync").allow("pollSeconds", "timeoutSeconds");
        return new SyncSettings(
                Duration.ofSeconds(sync.optional("pollSeconds")
                        .map(seconds -> seconds.number(1, 86_400))
                        .orElse(30)),
                Duration.ofSeconds(sync.optional("timeoutSeconds")
                        .map(seconds -> seconds.number(1, 600))
                        .orElse(45)));
    }

    private Door door(Surface surface, ServerSettings server, List<String> members, List<AccountSettings> accounts) {
        Section door = root.section(surface.key()).allow("authentication", "allowAnonymous", "rateLimit");
        List<CredentialSettings> entries = named(door.list("authentication"), "name", entry -> {
            var credential = CredentialSettings.read(entry, surface, members, accounts, home);
            if (!keysInUse.add(credential.apiKey().reveal())) {
                throw entry.required("apiKey").refused("holds the same key as another entry. Give each entry its own");
            }
            return credential;
        });
        boolean anonymous = door.optional("allowAnonymous").map(Value::flag).orElse(false);
        if (anonymous && (!entries.isEmpty() || !server.bind().isLoopbackAddress())) {
            throw door.required("allowAnonymous")
                    .refused("needs a loopback server.bind, and no entry under authentication");
        }
        int perMinute = door.section("rateLimit")
                .allow("perMinute")
                .optional("perMinute")
                .map(calls -> calls.number(1, 1_000_000_000))
                .orElse(600);
        return new Door(surface, entries, anonymous, perMinute);
    }

    private static <T> List<T> named(List<Value> items, String key, Function<Section, T> reader) {
        Set<String> names = new HashSet<>();
        List<T> read = new ArrayList<>();
        for (Value item : items) {
            Section section = item.section();
            read.add(reader.apply(section));
            Value name = section.required(key);
            if (!names.add(Texts.caseless(name.text()))) {
                throw name.refused("is used twice. Give each its own");
            }
        }
        return List.copyOf(read);
    }
}
