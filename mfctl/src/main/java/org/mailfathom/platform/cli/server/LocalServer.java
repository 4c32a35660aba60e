package org.mailfathom.platform.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.DirectoryDeleter;

/** The server in this JVM. It holds its home until the JVM ends, and all that is printed meanwhile goes to standard error. */
final class LocalServer {
    private static final Duration BOOT_TIMEOUT = Duration.ofMinutes(5);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(20);

    /** The JVM runs its shutdown from a thread that is named after the signal. */
    private static final Map<String, Integer> EXIT_CODES_BY_THREAD =
            Map.of("SIGHUP handler", 129, "SIGINT handler", 130, "SIGTERM handler", 143);

    private final Settings settings;
    private final HomeLock lock;
    private final Path scratch;
    private final PrintStream terminal = System.err;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile boolean stopping;

    LocalServer(Settings settings, HomeLock lock) {
        this.settings = settings;
        this.lock = lock;
        this.scratch = settings.home().run().resolve("server");
    }

    /** Returns once the application itself says that it is ready. */
    void start() throws IOException, InterruptedException {
        new HomeInitializer(settings.home()).restrictToOwner();
        deleteWhatAKillHasLeft();
        StartChecks.requireAll(settings);
        lock.announce(settings.server().localUrl());
        terminal.println("Starting the server…");

        var log = new ServerLog(terminal, stopped::countDown);
        var printer = new PrintStream(log, true, UTF_8);
        System.setOut(printer);
        System.setErr(printer);
        HeapTrimmer.start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::beginStop));

        if (!hasBooted(PayaraMicro.boot(settings, scratch))
                || !ServerProcess.isReady(settings.server().localUrl())) {
            System.setErr(terminal);
            throw new CommandException(
                    stopping
                            ? "Stopped before the server was ready."
                            : log.refusal().orElse("The server did not start. Its log, above, has the cause."));
        }
    }

    private static boolean hasBooted(Future<?> boot) throws InterruptedException {
        try {
            boot.get(BOOT_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            return true;
        } catch (ExecutionException | TimeoutException e) {
            Logger.getLogger(LocalServer.class.getName()).log(Level.SEVERE, "Payara could not boot", e);
            return false;
        }
    }

    /** {@code bin/mfctl} has named that directory to the JVM for temporary files, so what is newer than the JVM may be in use. */
    private void deleteWhatAKillHasLeft() throws IOException {
        DirectoryDeleter.delete(scratch);
        FileTime started =
                FileTime.fromMillis(ManagementFactory.getRuntimeMXBean().getStartTime());
        try (DirectoryStream<Path> temporary = Files.newDirectoryStream(
                Files.createDirectories(settings.home().run().resolve("tmp")))) {
            for (Path entry : temporary) {
                if (Files.getLastModifiedTime(entry, LinkOption.NOFOLLOW_LINKS).compareTo(started) < 0) {
                    DirectoryDeleter.delete(entry);
                }
            }
        }
    }

    /** Payara's own hook stops the application meanwhile. */
    private void beginStop() {
        stopping = true;
        terminal.println("Stopping the server…");
        int exitCode = Thread.getAllStackTraces().keySet().stream()
                .flatMap(thread -> Stream.ofNullable(EXIT_CODES_BY_THREAD.get(thread.getName())))
                .findAny()
                .orElse(1);
        Thread.ofPlatform().daemon().start(() -> endOnceStopped(exitCode));
    }

    /** After the application's last line, all that is left is Payara's wait for its own idle threads, which takes seconds. */
    private void endOnceStopped(int exitCode) {
        try {
            if (Uninterruptibles.awaitUninterruptibly(stopped, STOP_TIMEOUT)) {
                DirectoryDeleter.delete(scratch);
                lock.close();
            } else {
                terminal.println("mfctl: the server did not stop in time. The next start makes up for it.");
            }
        } catch (IOException e) {
            terminal.println("mfctl: could not clean up: " + e);
        }
        Runtime.getRuntime().halt(exitCode);
    }
}
