package org.mailfathom.platform.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.InstallationPaths;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.core.Json;

/** {@code mfctl serve} as a child of another command. It ends when this process does. Its log goes to standard error. */
public final class ServerProcess implements AutoCloseable {
    /** The server ends itself much sooner, unless it has to write out what it has recorded for the class cache. */
    private static final Duration STOP_TIMEOUT = Duration.ofMinutes(3);

    private final Process process;
    private final List<Closeable> afterwards = new CopyOnWriteArrayList<>();
    private volatile boolean stopping;

    private ServerProcess(Process process) {
        this.process = process;
    }

    /** The command that serves a home. It can be adjusted before {@link #start}. */
    public static ProcessBuilder command(Home home) {
        var command = new ProcessBuilder(
                        InstallationPaths.executable().toString(),
                        "serve",
                        ServeCommand.ATTACHED,
                        "--home",
                        home.directory().toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        command.environment().put("MFCTL_BUILT", "true");
        return command;
    }

    /** Like {@link #command}, for a home to which the user's overrides of settings do not apply. */
    public static ProcessBuilder commandWithoutOverrides(Home home) {
        ProcessBuilder command = command(home);
        command.environment()
                .keySet()
                .removeIf(name -> name.startsWith("MAILFATHOM_") && !name.equals(ClassCache.JAVA_OPTIONS));
        return command;
    }

    public static ServerProcess start(ProcessBuilder command) throws IOException {
        var server = new ServerProcess(command.start());
        Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        return server;
    }

    /** Payara reports health even when it holds no application, so this looks for the application's own check. */
    public static boolean isReady(URI url) {
        try {
            var connection =
                    (HttpURLConnection) url.resolve("/health/ready").toURL().openConnection();
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout(10_000);
            connection.setReadTimeout(120_000);
            try (InputStream health = connection.getInputStream()) {
                return Json.MAPPER.readTree(health).findValuesAsText("name").contains("mailfathom");
            }
        } catch (IOException notReady) {
            return false;
        }
    }

    /** Returns true once the server is ready, or false if another process holds its home. */
    public boolean awaitReady() throws IOException {
        BufferedReader answer = process.inputReader(UTF_8);
        String first = answer.readLine();
        if (first != null && first.startsWith(ServeCommand.READY_PREFIX)) {
            return true;
        }
        String cause = Stream.concat(Stream.ofNullable(first), answer.lines()).collect(joining("\n"));
        boolean asked = stopping;
        close();
        if (cause.startsWith(ServeCommand.HOME_IN_USE_PREFIX)) {
            return false;
        }
        if (asked) {
            throw new CommandException("Stopped before the server was ready.");
        }
        throw new CommandException(
                cause.isEmpty() ? "The server did not start. Its log, above, has the cause." : cause);
    }

    /** Gives the exit code for the command that has started the server. */
    public int awaitExit() throws InterruptedException {
        int code = process.waitFor();
        // Ctrl-C and a service manager signal both processes at once.
        if (stopping || code == 130 || code == 143) {
            return 0;
        }
        throw new CommandException("The server ended by itself, with code " + code + ".");
    }

    /** Closes the resource once the server has stopped. */
    public void thenClose(Closeable resource) {
        afterwards.add(resource);
    }

    @Override
    public synchronized void close() {
        if (stopping) {
            return;
        }
        stopping = true;
        try {
            // Through the handle: Process.destroy would also close standard input, and so halt the server.
            process.toHandle().destroy();
            if (!process.waitFor(STOP_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
                process.destroyForcibly().waitFor();
            }
            for (Closeable resource : afterwards) {
                resource.close();
            }
        } catch (IOException e) {
            System.err.println("mfctl: could not clean up: " + e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
