package org.mailfathom.platform.cli.setup;

import static org.mailfathom.platform.cli.setup.DoctorFinding.fail;
import static org.mailfathom.platform.cli.setup.DoctorFinding.ok;
import static org.mailfathom.platform.cli.setup.DoctorFinding.warn;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.mailfathom.platform.access.authentication.IssuerMetadata;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.HomeOption;
import org.mailfathom.platform.cli.InstallationPaths;
import org.mailfathom.platform.cli.client.ServerClient;
import org.mailfathom.platform.cli.server.HomeLock;
import org.mailfathom.platform.cli.server.ServerProcess;
import org.mailfathom.platform.cli.server.StartChecks;
import org.mailfathom.platform.config.ConfigurationException;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.config.SignInSettings;
import org.mailfathom.platform.core.AdminPermissions;
import org.mailfathom.platform.core.ApiSurface;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.UntrustedTextCleaner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Looks for what would keep the server from working, and says how to fix it. It changes nothing. */
@Command(
        name = "doctor",
        description = "Checks the configuration, secrets, disk, index and model, and each app's servers and logins.")
public final class DoctorCommand implements Callable<Integer> {
    @Mixin
    HomeOption homeOption;

    @Option(names = "--json", description = "Print the findings as JSON.")
    boolean json;

    private final List<DoctorCheck> appChecks = ImmutableList.copyOf(ServiceLoader.load(DoctorCheck.class));

    @Spec
    void addOptionsOfApps(CommandSpec command) {
        appChecks.forEach(check -> command.addMixin(check.getClass().getName(), CommandSpec.forAnnotatedObject(check)));
    }

    @Override
    public Integer call() throws IOException {
        var report = new DoctorReport(!json);
        Home home = homeOption.home();
        try {
            Settings settings = SettingsFile.read(HomeOption.existing(home));
            if (HomeLock.runningServer(home).isEmpty()) {
                NameReuseCheck.check(settings);
            }
            report.add(ok("configuration", home.configuration().toString()));
            new HomeChecks(settings, appChecks).run().forEach(report::add);
            checkServer(settings, report);
            checkServerState(report);
            report.add(SemanticSearchCheck.of(settings.search(), report.askServer("/embeddings")));
            Stream.concat(
                            Stream.of(ApiSurface.values())
                                    .flatMap(surface -> settings.endpoint(surface).issuers().stream()),
                            Stream.ofNullable(settings.live().signIn().oidc()).map(SignInSettings.Oidc::issuer))
                    .distinct()
                    .forEach(issuer -> report.add(checkIssuer(issuer)));
            appChecks.forEach(check -> check.run(settings, report));
        } catch (ConfigurationException | CommandException fault) {
            report.add(fail(
                    "configuration",
                    String.valueOf(fault.getMessage()),
                    "Fix that, and run this again. docs/reference/configuration.md has every key."));
        }
        boolean healthy = report.findings().stream().noneMatch(DoctorFinding::failed);
        if (json) {
            System.out.println(Json.pretty(ImmutableMap.of("healthy", healthy, "findings", report.findings())));
        }
        return healthy ? 0 : 1;
    }

    /** Also connects the report to the server, if one runs and a key may read its state. */
    private static void checkServer(Settings settings, DoctorReport report) throws IOException {
        URI url = HomeLock.runningServer(settings.home()).orElse(null);
        if (url == null) {
            report.add(StartChecks.portFault(settings.server())
                    .map(fault -> warn(
                            "server",
                            "mfctl has started none. " + fault,
                            "Stop what uses it, or set another server.port."))
                    .orElse(ok("server", "not running; its port is free")));
        } else if (ServerProcess.isReady(url)) {
            report.add(ok("server", "ready at " + url));
            settings.admin().authentication().stream()
                    .filter(entry -> entry.permissions().contains(AdminPermissions.ADMIN_READ))
                    .filter(entry -> entry.apiKey() != null || entry.isAnonymous())
                    .findFirst()
                    .ifPresent(entry -> report.connectTo(new ServerClient(url, entry.revealKey())));
        } else {
            report.add(
                    warn("server", "started at " + url + ", and not ready", "Give it a minute, then look at its log."));
        }
    }

    private static void checkServerState(DoctorReport report) {
        JsonNode state = report.askServer("/server");
        if (state.path("diskFull").asBoolean()) {
            report.add(fail(
                    "server",
                    "its disk has less free space than storage.keepFree, so it refuses changes",
                    "Free some space. The server then resumes by itself."));
        }
        if (state.hasNonNull("configurationFault")) {
            String fault =
                    UntrustedTextCleaner.line(state.path("configurationFault").asText());
            report.add(fail(
                    "server",
                    "it has refused the edited configuration: " + fault,
                    "Fix that. Until then, the previous configuration stays in effect."));
        }
        for (JsonNode key : state.path("restartNeededFor")) {
            report.add(warn("server", key.asText() + " has changed since its start", "Restart the server."));
        }
        for (JsonNode member : state.path("removedMembers")) {
            String erase = InstallationPaths.command() + " member erase --member " + member.asText();
            report.add(ok(
                    "member " + member.asText(), "removed, and their data is still stored. This erases it: " + erase));
        }
    }

    private static DoctorFinding checkIssuer(String issuer) {
        try {
            return ok(
                    "oauth",
                    issuer + " publishes its keys at "
                            + IssuerMetadata.discover(issuer).endpoint("jwks_uri"));
        } catch (IOException e) {
            return fail(
                    "oauth",
                    issuer + " cannot be used: " + UntrustedTextCleaner.line(e.toString()),
                    "Check that it runs, and that issuer is spelled exactly as its tokens spell it.");
        }
    }
}
