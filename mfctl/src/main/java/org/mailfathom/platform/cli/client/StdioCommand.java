package org.mailfathom.platform.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.server.HomeInitializer;
import org.mailfathom.platform.cli.server.HomeLock;
import org.mailfathom.platform.cli.server.ServerProcess;
import org.mailfathom.platform.core.ApiSurface;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Serves MCP on standard input and output, for clients that can only start a local process. */
@Command(
        name = "stdio",
        description = "Bridges standard input and output to the server. Starts the local one if none runs.")
public final class StdioCommand implements Callable<Integer> {
    private static final Duration OTHER_BOOT_TIMEOUT = Duration.ofMinutes(3);

    @Mixin
    EndpointOptions options;

    @Mixin
    AppOption app = new AppOption();

    private @Nullable ServerProcess own;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (options.isLocal()) {
            new HomeInitializer(options.local.home()).setUpIfNew();
        }
        ServerClient server = options.resolve(ApiSurface.MCP, app);
        ensureRunning(server);
        new StdioBridge(server, () -> ensureRunning(server), System.out)
                .run(new BufferedReader(new InputStreamReader(System.in, UTF_8)));
        return 0;
    }

    /** A server that this starts ends with it. Another bridge that was using it then starts its own. */
    private synchronized void ensureRunning(ServerClient server) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(OTHER_BOOT_TIMEOUT);
        while (options.isLocal() && !options.local.demo && !ServerProcess.isReady(server.url())) {
            if (own != null) {
                own.close();
            }
            if (HomeLock.isFree(options.local.home())) {
                own = ServerProcess.start(ServerProcess.command(options.local.home()));
                if (own.awaitReady()) {
                    return;
                }
            }
            if (Instant.now().isAfter(deadline)) {
                throw new CommandException(
                        "Another server holds this home, and does not answer at " + server.url() + ".");
            }
            Thread.sleep(250);
        }
    }
}
