package org.mailfathom.platform.config;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.ApiSurface;

/** Reads {@code mailfathom.yaml}, and refuses it at its first fault. */
public final class SettingsFile {
    /** The form of every name and id in the file. An id may also be the name of a directory. */
    public static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

    private final Home home;
    private final SettingsSource settingsSource;
    private final YamlSection root;

    private SettingsFile(Home home, String text, SettingsSource settingsSource) {
        this.home = home;
        this.settingsSource = settingsSource;
        this.root = new YamlValue(
                        settingsSource,
                        "",
                        settingsSource.file().toString(),
                        YamlDocument.parse(settingsSource.file(), text))
                .section();
    }

    /** Reads the file with the overrides that a server started from this environment would see. */
    public static Settings read(Home home) {
        return read(home, SettingsFile::inTheEnvironment);
    }

    /**
     * With the same overrides, for a client of the server. No secret is read, so another entry's revoked key stops no
     * command.
     */
    public static Settings readForClient(Home home) {
        return parseForClient(home, YamlDocument.read(home.configuration()));
    }

    public static Settings parseForClient(Home home, String text) {
        return parse(home, text, new SettingsSource(home.configuration(), SettingsFile::inTheEnvironment, false));
    }

    /** That section alone, with the same overrides. No other secret is read. */
    public static @Nullable DatabaseSettings databaseOf(Home home) {
        var file = new SettingsFile(
                home,
                YamlDocument.read(home.configuration()),
                new SettingsSource(home.configuration(), SettingsFile::inTheEnvironment, true));
        return DatabaseSettings.read(file.root.section("database"), home);
    }

    /** That section alone, with the same overrides. No secret is read, but a certificate. */
    public static Settings.StorageSettings storageOf(Home home) {
        return new SettingsFile(
                        home,
                        YamlDocument.read(home.configuration()),
                        new SettingsSource(home.configuration(), SettingsFile::inTheEnvironment, false))
                .storage();
    }

    private static Optional<String> inTheEnvironment(String name) {
        return Optional.ofNullable(System.getenv(SettingsSource.variable(name))).filter(text -> !text.isEmpty());
    }

    public static Settings read(Home home, Function<String, Optional<String>> overrides) {
        return parse(home, YamlDocument.read(home.configuration()), overrides);
    }

    public static Settings parse(Home home, String text, Function<String, Optional<String>> overrides) {
        return parse(home, text, new SettingsSource(home.configuration(), overrides, true));
    }

    /** Reads the file with no overrides, and opens no secret. */
    public static Settings readWithoutSecrets(Home home) {
        return parseWithoutSecrets(home, YamlDocument.read(home.configuration()));
    }

    public static Settings parseWithoutSecrets(Home home, String text) {
        return parse(home, text, new SettingsSource(home.configuration(), name -> Optional.empty(), false));
    }

    /** Checks the credentials against the address that the server is bound to, which a restart alone changes. */
    static Settings reread(Home home, String text, SettingsSource settingsSource, Settings.StartupSettings running) {
        return new SettingsFile(home, text, settingsSource).settings(running);
    }

    private static Settings parse(Home home, String text, SettingsSource settingsSource) {
        return new SettingsFile(home, text, settingsSource).settings(null);
    }

    private Settings settings(Settings.@Nullable StartupSettings running) {
        root.allow(Stream.concat(
                        Stream.of(
                                "server",
                                "database",
                                "companies",
                                "members",
                                "search",
                                "ocr",
                                "chat",
                                "webhooks",
                                "review",
                                "audit",
                                "storage",
                                "signIn",
                                "authorizationServer",
                                "mcp",
                                "admin"),
                        AppSettingsReader.INSTALLED.stream().flatMap(reader -> reader.keys().stream()))
                .toArray(String[]::new));
        var startup = new Settings.StartupSettings(
                ServerSettings.read(root.section("server")),
                DatabaseSettings.read(root.section("database"), home),
                SearchSettings.read(root.section("search"), home),
                OcrSettings.read(root.section("ocr"), home),
                root.has("chat") ? ChatSettings.read(root.section("chat"), home) : null,
                audit(),
                Duration.ofHours(
                        root.section("review").allow("expiresAfterHours").number("expiresAfterHours", 1, 720, 72)),
                storage());
        return new Settings(
                home, settingsSource, startup, liveSettings(requireNonNullElse(running, startup), running != null));
    }

    private LiveSettings liveSettings(Settings.StartupSettings startup, boolean running) {
        SignInSettings signIn = SignInSettings.read(root.section("signIn"), home);
        List<CompanySettings> companies = CompanySettings.readAll(root);
        List<MemberSettings> members = MemberSettings.readAll(root, companies, signIn, home);
        List<String> names = members.stream().map(MemberSettings::name).toList();
        List<AppSettings> apps = AppSettingsReader.INSTALLED.stream()
                .map(reader -> reader.read(root, members, startup, home))
                .toList();
        List<ScopedResource> resources =
                apps.stream().flatMap(app -> app.resources().stream()).toList();
        var doors = new EndpointSettingsReader(startup.server(), members, resources, home, running);
        return new LiveSettings(
                companies,
                members,
                apps,
                LiveSettings.inUse(resources, companies, members),
                doors.read(root.section("mcp"), ApiSurface.MCP)
                        .without(apps.stream()
                                .flatMap(app -> app.withheldToolCategories().keySet().stream())
                                .collect(toSet())),
                doors.read(root.section("admin"), ApiSurface.ADMIN),
                signIn,
                AuthorizationServerSettings.read(root.section("authorizationServer"), startup.server()),
                WebhookSettings.read(root.section("webhooks"), names, ResourceScope.of(resources), home),
                Stream.concat(
                                Stream.of("companies", "members"),
                                ResourceKind.all().stream().map(ResourceKind::key))
                        .flatMap(key -> root.list(key).stream())
                        .flatMap(entry -> entry.section().optional("inherit").stream())
                        .map(YamlValue::text)
                        .toList());
    }

    private Settings.StorageSettings storage() {
        YamlSection storage = root.section("storage").allow("keepFree", "tokenKey", "encryptionKey", "s3");
        return new Settings.StorageSettings(
                storage.optional("keepFree").map(YamlValue::bytes).orElse(100_000_000L),
                storage.secret("tokenKey", home),
                storage.secret("encryptionKey", home),
                S3Settings.read(storage.section("s3"), home));
    }

    private Settings.AuditSettings audit() {
        YamlSection audit = root.section("audit").allow("retentionDays", "logFile");
        return new Settings.AuditSettings(
                Duration.ofDays(audit.number("retentionDays", 1, 36_500, 90)),
                audit.optional("logFile").map(file -> file.writableFile(home)).orElse(null));
    }
}
