package org.mailfathom.platform.cli.setup;

import static org.mailfathom.platform.cli.setup.DoctorFinding.fail;
import static org.mailfathom.platform.cli.setup.DoctorFinding.ok;
import static org.mailfathom.platform.cli.setup.DoctorFinding.warn;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.mailfathom.platform.cli.TerminalFormatter;
import org.mailfathom.platform.cli.server.StartChecks;
import org.mailfathom.platform.config.ConfigurationException;
import org.mailfathom.platform.config.CredentialSettings;
import org.mailfathom.platform.config.DatabaseSettings;
import org.mailfathom.platform.config.EndpointSettings;
import org.mailfathom.platform.config.LiveSettings;
import org.mailfathom.platform.config.OpenSearchSettings;
import org.mailfathom.platform.config.Permissions;
import org.mailfathom.platform.config.S3Settings;
import org.mailfathom.platform.config.SecretReference;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.ApiSurface;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.UntrustedTextCleaner;
import org.mailfathom.platform.database.HomeDataSource;
import org.mailfathom.platform.database.HomeEncryption;
import org.mailfathom.platform.mcp.ToolCatalog;
import org.mailfathom.platform.s3.S3Bucket;
import org.mailfathom.platform.search.lucene.LuceneIndexFiles;
import org.mailfathom.platform.search.opensearch.OpenSearchClient;

/** Checks the home's file permissions, its secrets, members, database, free disk space and index. */
record HomeChecks(Settings settings, List<DoctorCheck> appChecks) {
    private static final long MEGABYTE = 1_000_000;

    List<DoctorFinding> run() throws IOException {
        List<DoctorFinding> findings = new ArrayList<>();
        Optional.ofNullable(settings.database()).map(this::database).ifPresent(findings::add);
        Optional.ofNullable(settings.storage().s3()).map(HomeChecks::bucket).ifPresent(findings::add);
        Path home = settings.home().directory();
        findings.add(
                isOpenToOthers(home)
                        ? warn("home", "other users can enter " + home, "chmod 700 " + Texts.shellWord(home))
                        : ok("home", "only its owner can enter " + home));
        findings.addAll(secrets());
        findings.addAll(members());
        findings.addAll(appsThatAreOff());
        findings.add(disk());
        findings.add(Optional.ofNullable(settings.search().opensearch())
                .map(HomeChecks::openSearch)
                .orElseGet(this::index));
        return findings;
    }

    private List<DoctorFinding> secrets() throws IOException {
        List<DoctorFinding> findings = new ArrayList<>();
        Set<SecretReference> secrets = new LinkedHashSet<>();
        for (ApiSurface surface : ApiSurface.values()) {
            EndpointSettings endpointSettings = settings.endpoint(surface);
            if (endpointSettings.authentication().isEmpty()) {
                findings.add(warn(
                        surface.key(),
                        "it has no entry, so nobody gets in"
                                + (surface == ApiSurface.MCP ? " but the members' connections" : ""),
                        "Add one under " + surface.key() + ".authentication."));
            }
            for (CredentialSettings entry : endpointSettings.authentication()) {
                Optional.ofNullable(entry.apiKey()).ifPresent(secrets::add);
                if (entry.hasGuessableKey()) {
                    findings.add(warn(
                            "secrets",
                            "the key of " + entry.name() + " is short enough to be guessed",
                            "Make a new one with: openssl rand -hex 24"));
                }
            }
        }
        if (settings.storage().s3() instanceof S3Settings s3) {
            secrets.add(s3.secretKey());
        }
        appChecks.forEach(check -> check.secrets(settings).forEach(secrets::add));
        settings.members()
                .forEach(member -> Optional.ofNullable(member.password()).ifPresent(secrets::add));
        for (Path file :
                secrets.stream().flatMap(secret -> secret.file().stream()).toList()) {
            if (isOpenToOthers(file)
                    && (!file.normalize().startsWith(settings.home().directory())
                            || isOpenToOthers(settings.home().directory()))) {
                findings.add(warn(
                        "secrets", "other users may be able to read " + file, "chmod 600 " + Texts.shellWord(file)));
            }
        }
        return findings.isEmpty() ? List.of(ok("secrets", secrets.size() + " can be read, and are private")) : findings;
    }

    /** Warns of a key that names an app which is off. A token may be that of any company's member. */
    private List<DoctorFinding> appsThatAreOff() {
        LiveSettings live = settings.live();
        List<DoctorFinding> findings = new ArrayList<>();
        for (CredentialSettings entry : live.mcp().authentication()) {
            String company = live.member(entry.member()).orElseThrow().company();
            entry.permissions().stream()
                    .map(Permissions::app)
                    .distinct()
                    .filter(app -> entry.oauth() == null ? !live.isOnFor(entry.member(), app) : !live.isOn(app))
                    .forEach(app -> findings.add(warn(
                            "apps",
                            "the entry " + entry.name() + " has permissions of the app " + app
                                    + ", which is off in the company " + company,
                            "They do nothing until you run: " + AppCommand.toEnable(app, company, live))));
        }
        return findings;
    }

    /** Warns of a member who has actions to review, and no way to sign in. */
    private List<DoctorFinding> members() {
        return settings.members().stream()
                .filter(member -> (member.password() == null
                                || !settings.live().signIn().passwords())
                        && (member.subject() == null || settings.live().signIn().oidc() == null)
                        && settings.live().endpointInEffect(ApiSurface.MCP).authentication().stream()
                                .anyMatch(entry -> entry.member().equals(member.name())
                                        && ToolCatalog.declarations().stream()
                                                .anyMatch(tool -> ToolCatalog.needsReview(tool, entry.review())
                                                        && ToolCatalog.offer(tool, settings.mcp(), entry.permissions())
                                                                == ToolCatalog.Offer.OFFERED)))
                .map(member -> warn(
                        "members",
                        member.name() + " has no password, and so cannot approve actions that wait for review",
                        "Write members: [{name: " + member.name() + ", password: file:secrets/" + member.name()
                                + "}], and put a password in that file."))
                .toList();
    }

    private DoctorFinding database(DatabaseSettings postgres) {
        try (Connection connection = new HomeDataSource(settings.home(), postgres).getConnection()) {
            return ok(
                    "database",
                    "logged in to PostgreSQL "
                            + UntrustedTextCleaner.line(connection.getMetaData().getDatabaseProductVersion()));
        } catch (SQLException e) {
            return fail(
                    "database",
                    UntrustedTextCleaner.line(String.valueOf(e.getMessage())),
                    "Check that it runs, and database.url, username and password.");
        }
    }

    private DoctorFinding disk() throws IOException {
        long free = Files.getFileStore(settings.home().directory()).getUsableSpace() / MEGABYTE;
        String detail = free + " MB are free";
        String remedy =
                "Free some space, or move the home. A start needs " + TerminalFormatter.size(StartChecks.BOOT_BYTES)
                        + ", and the database about as much as the data that it holds.";
        return free < StartChecks.BOOT_BYTES / MEGABYTE
                ? fail("disk", detail, remedy)
                : free < 2_000 ? warn("disk", detail, remedy) : ok("disk", detail);
    }

    private static DoctorFinding bucket(S3Settings s3) {
        return S3Bucket.checkConnection(s3)
                .map(fault -> fail(
                        "bucket",
                        UntrustedTextCleaner.line(fault),
                        "docs/reference/deployment.md has the keys under storage.s3."))
                .orElse(ok("bucket", s3.addressOf("") + " can be listed"));
    }

    private static DoctorFinding openSearch(OpenSearchSettings cluster) {
        return OpenSearchClient.checkConnection(cluster)
                .map(fault -> fail(
                        "index",
                        UntrustedTextCleaner.line(fault),
                        "Check that OpenSearch runs, and the keys under search.opensearch."))
                .orElse(ok("index", "OpenSearch answers"));
    }

    private DoctorFinding index() {
        String remedy = "The next start rebuilds it from the database. Nothing is lost or downloaded again.";
        try {
            return LuceneIndexFiles.inspect(settings.home().index(), HomeEncryption.forClient(settings.home()))
                    .map(found -> found.isRebuilding()
                            ? warn(
                                    "index",
                                    "its rebuild has not finished",
                                    "Leave the server running: it continues by itself.")
                            : ok("index", "intact"))
                    .orElse(
                            Files.exists(settings.home().database())
                                    ? warn("index", "there is none", remedy)
                                    : ok("index", "the first start makes it"));
        } catch (ConfigurationException locked) {
            return warn("index", "it cannot be checked without its key", "See what is said of the encryption.");
        } catch (IOException | RuntimeException damaged) {
            return fail("index", "it is damaged: " + damaged.getClass().getSimpleName(), remedy);
        }
    }

    private static boolean isOpenToOthers(Path path) throws IOException {
        return Files.getPosixFilePermissions(path).stream()
                .anyMatch(permission -> !permission.name().startsWith("OWNER"));
    }
}
