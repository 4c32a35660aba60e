package org.mailfathom.platform.cli.demo;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.TerminalFormatter;
import org.mailfathom.platform.cli.client.ServerClient;
import org.mailfathom.platform.cli.server.ClassCache;
import org.mailfathom.platform.cli.server.ServerProcess;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.DirectoryDeleter;
import picocli.CommandLine.Command;

/** Runs a server on the sample data, and makes the {@link ClassCache} from what it has loaded and run. */
@Command(
        name = "optimize",
        description =
                "Makes the server start and warm up faster. Run it once after installing, and after a change of Java.")
public final class OptimizeCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException, InterruptedException {
        ClassCache cache = ClassCache.ofThisRuntime();
        Path installation = requireNonNull(cache.file().getParent());
        if (cache.exists()) {
            System.out.println("This installation is already optimized for this Java runtime.");
            return 0;
        }
        if (!Files.isWritable(installation)) {
            throw new CommandException("This user may not write to " + installation + ". Run this as its owner.");
        }
        System.err.println("Running the server on sample data, to record what it needs. That takes about a minute…");
        var home = new Home(Files.createTempDirectory("mailfathom-optimize-"));
        try {
            rehearse(home);
            cache.createFrom(home);
        } finally {
            DirectoryDeleter.delete(home.directory());
        }
        System.out.println("Wrote " + cache.file() + ", " + TerminalFormatter.size(Files.size(cache.file())) + ".");
        return 0;
    }

    private static void rehearse(Home home) throws IOException, InterruptedException {
        List<DemoDataProvider> apps = ImmutableList.copyOf(ServiceLoader.load(DemoDataProvider.class));
        Path log = home.directory().resolve("log");
        try {
            Settings settings = SampleHome.configure(home, SampleHome.freePort(), apps);
            apps.forEach(DemoDataProvider::enlarge);
            ProcessBuilder command = ClassCache.recordingServer(home).redirectError(log.toFile());
            command.environment().put("MAILFATHOM_MCP_RATELIMIT_PERMINUTE", "100000");
            try (ServerProcess server = ServerProcess.start(command)) {
                SampleHome.seed(home, server, apps);
                var agent = new ServerClient(
                        settings.server().localUrl(),
                        settings.mcp().authentication().getFirst().revealKey());
                for (DemoDataProvider app : apps) {
                    app.rehearse(agent);
                }
            } catch (CommandException e) {
                System.err.print(Files.readString(log));
                throw e;
            }
        } finally {
            apps.forEach(DemoDataProvider::close);
        }
    }
}
