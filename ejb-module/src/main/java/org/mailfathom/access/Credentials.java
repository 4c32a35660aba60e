package org.mailfathom.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import jakarta.inject.Inject;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.Caller.Credential;
import org.mailfathom.config.CredentialSettings;
import org.mailfathom.config.Settings;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Permission;
import org.mailfathom.kernel.Surface;

/** The configured credentials, and who a presented key belongs to. Only the keys' digests are kept. */
@Component
public final class Credentials {
    private record Entry(Credential credential, HashCode keyDigest) {}

    private final List<Entry> entries = new ArrayList<>();
    private final Map<Surface, Credential> anonymous = new EnumMap<>(Surface.class);

    @Inject
    public Credentials(Settings settings) {
        for (Surface surface : Surface.values()) {
            Settings.Door door = settings.door(surface);
            for (CredentialSettings entry : door.authentication()) {
                var credential =
                        new Credential(surface, entry.name(), new Grant(entry.permissions(), entry.accounts()));
                entries.add(new Entry(credential, digest(entry.apiKey().reveal())));
            }
            if (door.allowAnonymous()) {
                List<String> accounts = CredentialSettings.reachable(
                        surface, settings.members().getFirst().name(), settings.accounts());
                anonymous.put(
                        surface, new Credential(surface, "anonymous", new Grant(Permission.of(surface), accounts)));
            }
        }
    }

    /** Takes the same time whichever entry matches, and however much of a key is right. */
    public Optional<Credential> authenticate(Surface surface, @Nullable String key) {
        Credential found = anonymous.get(surface);
        if (key != null) {
            byte[] presented = digest(key).asBytes();
            for (Entry entry : entries) {
                if (MessageDigest.isEqual(presented, entry.keyDigest().asBytes())
                        && entry.credential().surface() == surface) {
                    found = entry.credential();
                }
            }
        }
        return Optional.ofNullable(found);
    }

    public Optional<Credential> named(Surface surface, String name) {
        return Stream.concat(entries.stream().map(Entry::credential), anonymous.values().stream())
                .filter(credential ->
                        credential.surface() == surface && credential.name().equals(name))
                .findAny();
    }

    private static HashCode digest(String key) {
        return Hashing.sha256().hashString(key, UTF_8);
    }
}
