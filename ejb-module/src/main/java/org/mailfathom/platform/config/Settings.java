package org.mailfathom.platform.config;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.ApiSurface;

/**
 * The whole configuration, validated. Its {@link LiveSettings} follow the file while the server runs, and the rest
 * stays as it was at the start.
 */
public final class Settings {
    /** The one member of a configuration that names none. */
    public static final String DEFAULT_OWNER = "owner";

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
     * @param keepFreeBytes with less free space than this, the disk counts as full
     * @param tokenKey what refresh tokens are encrypted under; absent, a key that the server makes
     * @param encryptionKey what the key of an encrypted home's data is wrapped with
     * @param s3 the bucket for large blobs; absent, they are kept with the others
     */
    public record StorageSettings(
            long keepFreeBytes,
            @Nullable SecretReference tokenKey,
            @Nullable SecretReference encryptionKey,
            @Nullable S3Settings s3) {}

    /** The settings whose change takes a restart. Each component is named as its key in the file. */
    public record StartupSettings(
            ServerSettings server,
            @Nullable DatabaseSettings database,
            SearchSettings search,
            OcrSettings ocr,
            @Nullable ChatSettings chat,
            AuditSettings audit,
            Duration review,
            StorageSettings storage) {
        public boolean isShared() {
            return database != null && search.opensearch() != null;
        }
    }

    /** The file as it is now, and the keys at its top whose change is waiting for a restart. */
    public record Reloaded(LiveSettings live, List<String> restartNeededFor) {}

    private final Home home;
    private final SettingsSource settingsSource;
    private final StartupSettings startup;
    private final Map<String, @Nullable Object> fixedParts = new LinkedHashMap<>();
    private final Map<Class<?>, AppSettings> appsAtStart = new HashMap<>();
    private volatile LiveSettings live;

    Settings(Home home, SettingsSource settingsSource, StartupSettings startup, LiveSettings live) {
        this.home = home;
        this.settingsSource = settingsSource;
        this.startup = startup;
        this.live = live;
        fixedParts.put("server", startup.server());
        fixedParts.put("database", startup.database());
        for (AppSettings app : live.apps()) {
            appsAtStart.put(app.getClass(), app);
            fixedParts.putAll(app.fixedParts());
        }
        fixedParts.put("search", startup.search());
        fixedParts.put("ocr", startup.ocr());
        fixedParts.put("chat", startup.chat());
        fixedParts.put("audit", startup.audit());
        fixedParts.put("review", startup.review());
        fixedParts.put("storage", startup.storage());
    }

    /** The same, as if the server had started with these settings of an app. */
    public Settings startedWith(AppSettings app) {
        var changed = new Settings(home, settingsSource, startup, live);
        changed.appsAtStart.put(app.getClass(), app);
        return changed;
    }

    /** An app's settings as they were when the server started. */
    public <T extends AppSettings> T atStart(Class<T> app) {
        return app.cast(requireNonNull(appsAtStart.get(app)));
    }

    /** Reads the file again, and changes nothing. */
    public Reloaded reread() {
        Settings now = SettingsFile.reread(home, YamlDocument.read(home.configuration()), settingsSource, startup);
        return new Reloaded(
                now.live,
                fixedParts.keySet().stream()
                        .filter(key -> !Objects.equals(fixedParts.get(key), now.fixedParts.get(key)))
                        .toList());
    }

    /** What this server, with its overrides, would make of the file if it held that text. */
    public LiveSettings liveFrom(String text) {
        return SettingsFile.reread(home, text, settingsSource, startup).live;
    }

    public void adopt(LiveSettings newer) {
        live = newer;
    }

    public LiveSettings live() {
        return live;
    }

    public Home home() {
        return home;
    }

    public ServerSettings server() {
        return startup.server();
    }

    /** Absent for H2 in the home. */
    public @Nullable DatabaseSettings database() {
        return startup.database();
    }

    /** Whether the database and the index are both outside the home, so that several nodes can share them. */
    public boolean isShared() {
        return startup.isShared();
    }

    public SearchSettings search() {
        return startup.search();
    }

    public OcrSettings ocr() {
        return startup.ocr();
    }

    public @Nullable ChatSettings chat() {
        return startup.chat();
    }

    public AuditSettings audit() {
        return startup.audit();
    }

    /** How long a change waits for a person. */
    public Duration reviewTimeout() {
        return startup.review();
    }

    public StorageSettings storage() {
        return startup.storage();
    }

    public List<MemberSettings> members() {
        return live.members();
    }

    public EndpointSettings mcp() {
        return live.mcp();
    }

    public EndpointSettings admin() {
        return live.admin();
    }

    public EndpointSettings endpoint(ApiSurface surface) {
        return live.endpoint(surface);
    }

    public Optional<MemberSettings> member(String name) {
        return live.member(name);
    }
}
