package org.mailfathom.platform.documents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.WritableBytes;
import org.mailfathom.platform.database.HomeEncryption;
import org.mailfathom.platform.encryption.DataKey;

/**
 * Hands one file at a time to a child JVM with little memory, which runs a {@link DocumentProcessLoop}. A file that hangs or
 * exhausts the child costs that process, and the next file gets a new one. An idle child is ended.
 */
final class DocumentProcess {
    private static final Duration START_TIMEOUT = Duration.ofSeconds(60);

    /** SIGHUP, SIGINT and SIGTERM. Ctrl-C reaches the child before the server has begun to stop. */
    private static final Set<Integer> STOPPED_FROM_OUTSIDE = Set.of(129, 130, 143);

    /** The answer is absent if the file took too much time or memory. The time is without the start of the child. */
    record Outcome<T>(Optional<T> answer, Duration taken) {}

    private final Class<?> main;
    private final List<String> javaOptions;
    private final Duration idleTimeout;
    private final ParserDirectory directory;
    private final ScheduledExecutorService timer;
    private final ReentrantLock lock = new ReentrantLock(true);
    private volatile @Nullable Process child;
    private @Nullable Path scratch;
    private volatile boolean closed;
    private @Nullable Future<?> idleEnd;

    /** The name is that of its directory, and so differs from every other child's. */
    DocumentProcess(
            String name,
            Class<?> main,
            Duration idleTimeout,
            Settings settings,
            ScheduledExecutorService timer,
            String... javaOptions) {
        this.main = main;
        this.javaOptions = List.of(javaOptions);
        this.idleTimeout = idleTimeout;
        this.directory = new ParserDirectory(settings.home(), name, HomeEncryption.of(settings) instanceof DataKey);
        this.timer = timer;
    }

    /** The request and the answer are records. An exception is a fault of this machine, or comes from {@code content}. */
    <T> Outcome<T> ask(WritableBytes content, Object request, Class<T> answerType, Duration timeout)
            throws IOException {
        lock.lock();
        try {
            if (idleEnd != null) {
                idleEnd.cancel(false);
            }
            Process process = child instanceof Process running && running.isAlive() ? running : startChild();
            Path file = requireNonNull(scratch).resolve(DocumentProcessLoop.FILE_NAME);
            try {
                try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
                    content.writeTo(out);
                }
                var clock = Stopwatch.createStarted();
                Optional<T> answer =
                        exchange(process, request, timeout).map(line -> Json.load(line.getBytes(UTF_8), answerType));
                return new Outcome<>(answer, clock.elapsed());
            } finally {
                Files.deleteIfExists(file);
                idleEnd =
                        closed ? null : timer.schedule(this::endIfIdle, idleTimeout.toMillis(), TimeUnit.MILLISECONDS);
            }
        } finally {
            lock.unlock();
        }
    }

    /** Also removes what a killed process left. */
    void deleteFiles() throws IOException {
        directory.delete();
    }

    /** The file under way is not waited for: its call fails. */
    void stop() {
        closed = true;
        end();
    }

    private Optional<String> exchange(Process process, Object request, Duration timeout) throws IOException {
        process.getOutputStream().write(Json.store(request));
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
        Optional<String> answer = nextLine(process, timeout)
                .filter(line -> line.startsWith("{") && line.endsWith(DocumentProcessLoop.END_OF_ANSWER));
        if (answer.isEmpty()) {
            end();
            if (closed || STOPPED_FROM_OUTSIDE.contains(process.exitValue())) {
                throw new IOException("The server is stopping");
            }
        }
        return answer;
    }

    private Process startChild() throws IOException {
        if (closed) {
            throw new IOException("The server is stopping");
        }
        scratch = directory.create();
        var builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xms16m",
                        "-Xmx256m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        // The report of a crash in a native library would hold parts of the file.
                        "-XX:+SuppressFatalErrorMessage",
                        "-XX:-CreateCoredumpOnCrash",
                        "--enable-native-access=ALL-UNNAMED",
                        "-Djava.awt.headless=true",
                        "-Djava.io.tmpdir=" + scratch,
                        // Java would keep its list of fonts in the user's own directory.
                        "-Duser.home=" + directory.home().run(),
                        "-Dpdfbox.fontcache=" + directory.home().run(),
                        "-cp",
                        classPath(),
                        main.getName(),
                        directory.inHome().toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.command().addAll(1, javaOptions);
        // The server's environment may hold secrets. The child needs only the locale, for file names.
        builder.environment().keySet().retainAll(Set.of("LANG", "LC_ALL", "LC_CTYPE"));
        // Else glibc keeps what has been freed.
        builder.environment().put("MALLOC_ARENA_MAX", "1");
        builder.environment().put("MALLOC_MMAP_THRESHOLD_", "65536");
        Process process = builder.start();
        child = process;
        if (!nextLine(process, START_TIMEOUT).equals(Optional.of(DocumentProcessLoop.READY))) {
            end();
            throw new IOException("The process that reads documents did not start");
        }
        return process;
    }

    /** Nothing if the process ends, or has to be ended, first. */
    private Optional<String> nextLine(Process process, Duration within) {
        Future<?> deadline = timer.schedule(process::destroyForcibly, within.toMillis(), TimeUnit.MILLISECONDS);
        try {
            return Optional.ofNullable(process.inputReader(UTF_8).readLine());
        } catch (IOException killed) {
            return Optional.empty();
        } finally {
            deadline.cancel(false);
        }
    }

    /** Ends the child now, unless it is at work. */
    void endIfIdle() {
        if (lock.tryLock()) {
            try {
                end();
                directory.delete();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                lock.unlock();
            }
        }
    }

    private void end() {
        if (child instanceof Process process) {
            process.destroyForcibly().onExit().join();
        }
    }

    /** In a container, the libraries lie in one directory, and this module in it or beside it. */
    private static String classPath() {
        if (ClassLoader.getSystemClassLoader().equals(DocumentProcess.class.getClassLoader())) {
            return System.getProperty("java.class.path");
        }
        return originOf(DocumentProcess.class)
                + File.pathSeparator
                + originOf(Splitter.class).resolveSibling("*");
    }

    private static Path originOf(Class<?> type) {
        // Containers do not agree on whether such a URL is escaped.
        String written = type.getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .getPath()
                .replaceFirst("^file:", "")
                .replaceFirst("!/.*", "");
        return Files.exists(Path.of(written))
                ? Path.of(written)
                : Path.of(URLDecoder.decode(written.replace("+", "%2B"), UTF_8));
    }
}
