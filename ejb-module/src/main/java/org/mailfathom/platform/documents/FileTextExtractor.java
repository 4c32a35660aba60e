package org.mailfathom.platform.documents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import jakarta.annotation.Priority;
import jakarta.inject.Inject;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.background.Service;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.WritableBytes;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.HomeEncryption;
import org.mailfathom.platform.encryption.DataKey;

/**
 * Reads one file at a time in a child JVM with a small heap. A file that hangs or exhausts its parser costs that process,
 * and the next file gets a new one.
 */
@Component
@Priority(Service.STORAGE)
public final class FileTextExtractor implements Service {
    private static final Duration FILE_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration GROUP_TIMEOUT = Duration.ofSeconds(60);
    private static final Duration START_TIMEOUT = Duration.ofSeconds(60);
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(20);
    private static final Pattern DOCUMENT =
            Pattern.compile("(?is).*\\.(pdf|rtf|(doc|dot|xls|ppt|pps)[xm]?|xlsb|od[tsp])");

    /** SIGHUP, SIGINT and SIGTERM. Ctrl-C reaches the child before the server has begun to stop. */
    private static final Set<Integer> STOPPED_FROM_OUTSIDE = Set.of(129, 130, 143);

    private final Cache<Long, Duration> spentByGroup =
            CacheBuilder.newBuilder().maximumSize(1_000).build();
    private final ParserDirectory directory;
    private final ScheduledExecutorService timer;
    private final ReentrantLock lock = new ReentrantLock(true);
    private volatile @Nullable Process child;
    private @Nullable Path scratch;
    private volatile boolean closed;
    private @Nullable Future<?> idleEnd;

    @Inject
    public FileTextExtractor(Settings settings, ScheduledExecutorService timer) {
        this.directory = new ParserDirectory(settings.home(), HomeEncryption.of(settings) instanceof DataKey);
        this.timer = timer;
    }

    public static boolean isNamedAsADocument(String fileName) {
        return DOCUMENT.matcher(fileName).matches();
    }

    /** Files with the same {@code groupKey}, such as those of one message, share a limit of time. An exception is a fault of this machine, or comes from {@code content}. */
    public ExtractedText read(WritableBytes content, String fileName, long groupKey) throws IOException {
        lock.lock();
        try {
            if (spentByGroup.getIfPresent(groupKey) instanceof Duration spent && spent.compareTo(GROUP_TIMEOUT) >= 0) {
                return ExtractedText.none(ExtractionStatus.TOO_COMPLEX);
            }
            if (idleEnd != null) {
                idleEnd.cancel(false);
            }
            Process process = child instanceof Process running && running.isAlive() ? running : startChild();
            Path file = requireNonNull(scratch).resolve("document");
            try {
                try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
                    content.writeTo(out);
                }
                return parse(process, file, fileName, groupKey);
            } finally {
                Files.deleteIfExists(file);
                idleEnd = closed ? null : timer.schedule(this::endIfIdle, IDLE_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            }
        } finally {
            lock.unlock();
        }
    }

    private ExtractedText parse(Process process, Path file, String fileName, long groupKey) throws IOException {
        process.getOutputStream().write(Json.store(new TikaParserProcess.Request(file.toString(), fileName)));
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
        var clock = Stopwatch.createStarted();
        Optional<String> answer =
                nextLine(process, FILE_TIMEOUT).filter(line -> line.startsWith("{") && line.endsWith("\"}"));
        spentByGroup.asMap().merge(groupKey, clock.elapsed(), Duration::plus);
        if (answer.isPresent()) {
            return Json.load(answer.get().getBytes(UTF_8), ExtractedText.class);
        }
        end();
        if (closed || STOPPED_FROM_OUTSIDE.contains(process.exitValue())) {
            throw new IOException("The server is stopping");
        }
        return ExtractedText.none(ExtractionStatus.TOO_COMPLEX);
    }

    /** Removes what a killed process left. */
    @Override
    public void start() throws IOException {
        directory.delete();
    }

    @Override
    public void close(Database closing) throws IOException {
        directory.delete();
    }

    /** The file under way is not waited for: the next start reads it again. */
    @Override
    public void stop() {
        closed = true;
        end();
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
                        "-Djava.awt.headless=true",
                        "-Djava.io.tmpdir=" + scratch,
                        "-Dpdfbox.fontcache=" + directory.home().run(),
                        "-cp",
                        classPath(),
                        TikaParserProcess.class.getName())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        // The server's environment may hold secrets. The child needs only the locale, for file names.
        builder.environment().keySet().retainAll(Set.of("LANG", "LC_ALL", "LC_CTYPE"));
        Process process = builder.start();
        child = process;
        if (!nextLine(process, START_TIMEOUT).equals(Optional.of(TikaParserProcess.READY))) {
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

    private void endIfIdle() {
        if (lock.tryLock()) {
            try {
                end();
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
        if (ClassLoader.getSystemClassLoader().equals(FileTextExtractor.class.getClassLoader())) {
            return System.getProperty("java.class.path");
        }
        return originOf(FileTextExtractor.class)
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
