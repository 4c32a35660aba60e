package org.mailfathom.platform.cli.demo;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.InstallationPaths;
import org.mailfathom.platform.cli.client.ServerClient;
import org.mailfathom.platform.cli.server.DemoHomes;
import org.mailfathom.platform.cli.server.ServerProcess;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.MemberSettings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.core.ProductInfo;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs a server in a temporary home, with each app's sample data. */
@Command(name = "demo", description = "Runs everything on sample data, in a home that is thrown away.")
public final class DemoCommand implements Callable<Integer> {

    @Option(names = "--port", paramLabel = "N", description = "Default: 8080, or a free one if that is taken.")
    private @Nullable Integer port;

    @Override
    public Integer call() throws IOException, InterruptedException {
        int chosen = choosePort();
        boolean alone = DemoHomes.allRunning().isEmpty();
        Home home = DemoHomes.create();
        List<DemoDataProvider> apps = ImmutableList.copyOf(ServiceLoader.load(DemoDataProvider.class));
        try {
            System.err.println("Starting MailFathom on sample data…");
            Settings settings = SampleHome.configure(home, chosen, apps);
            try (ServerProcess server = ServerProcess.start(ServerProcess.commandWithoutOverrides(home))) {
                server.thenClose(() -> DirectoryDeleter.delete(home.directory()));
                SampleHome.seed(home, server, apps);
                printWelcome(settings, apps, alone ? "--demo" : DemoHomes.option(home));
                return server.awaitExit();
            }
        } finally {
            apps.forEach(DemoDataProvider::close);
        }
    }

    private int choosePort() throws IOException {
        if (port != null && (port < 1 || port > 65_535)) {
            throw new CommandException("--port takes a number from 1 to 65535, not " + port + ".");
        }
        try (var probe = new ServerSocket(
                requireNonNullElse(port, SampleHome.DEFAULT_PORT), 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        } catch (BindException taken) {
            if (port != null) {
                throw new CommandException(
                        "Port " + port + " cannot be used: " + taken.getMessage() + ". Choose another --port.");
            }
            return SampleHome.freePort();
        }
    }

    private static void printWelcome(Settings settings, List<DemoDataProvider> apps, String homeOption)
            throws InterruptedException {
        Optional<String> key = settings.mcp().authentication().getFirst().revealKey();
        var server = new ServerClient(settings.server().localUrl(), key);
        MemberSettings owner = settings.members().getFirst();
        String password = requireNonNull(owner.password()).reveal();
        var text = new StringBuilder(
                """
                %s ready at %s

                  MCP URL: %2$s/mcp
                  Key:     %s
                  Console: %2$s/  (name: %s, password: %s)

                """.formatted(ProductInfo.NAME, server.url(), key.orElseThrow(), owner.name(), password));
        for (DemoDataProvider app : apps) {
            text.append(app.introduce(server) + "\n");
        }
        text.append("Try it in another terminal, or connect an AI client:\n\n");
        apps.forEach(app -> text.append(
                "  " + InstallationPaths.command() + " call " + homeOption + " " + app.exampleCall() + "\n"));
        text.append("  " + InstallationPaths.command() + " connect " + homeOption + " claude-code\n\n");
        System.out.println(text + "Ctrl-C stops the demo and removes its data.");
    }
}
