package org.mailfathom.platform.documents;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.logging.LogManager;
import java.util.stream.Stream;
import org.mailfathom.platform.core.Json;

/** The child's side of a {@link DocumentProcess}. It takes a request on each line of its input, answers with a line of JSON, and ends with its input. */
final class DocumentProcessLoop {
    static final String READY = "ready";
    static final String FILE_NAME = "document";

    /** JSON allows a tab after a value, and has none within. A line without it was cut off by the end of the process. */
    static final String END_OF_ANSWER = "\t";

    private static final long MAX_RESIDENT_KILOBYTES = 512 << 10;
    private static final Duration MEMORY_CHECK_INTERVAL = Duration.ofMillis(50);
    private static final Path LINUX_STATUS = Path.of("/proc/self/status");

    private DocumentProcessLoop() {}

    /** The handler takes the file and the request, and returns a record. Whatever it throws ends the process. */
    static <R> void serve(Class<R> requestType, BiFunction<Path, R, Object> handler) {
        // A library that prints must not be taken for an answer.
        var answers = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        System.setOut(System.err);
        LogManager.getLogManager().reset();
        Path file = Path.of(System.getProperty("java.io.tmpdir"), FILE_NAME);
        ThreadFactory threads = Thread.ofPlatform()
                .daemon()
                .uncaughtExceptionHandler(
                        (thread, failure) -> Runtime.getRuntime().halt(1))
                .factory();
        if (Files.isReadable(LINUX_STATUS)) {
            threads.newThread(DocumentProcessLoop::watchMemory).start();
        }
        answers.println(READY);
        // On a thread of its own, so that a parser which hangs does not outlive the server.
        ExecutorService worker = Executors.newSingleThreadExecutor(threads);
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .forEach(line -> worker.execute(() -> {
                    Object answer = handler.apply(file, Json.load(line.getBytes(UTF_8), requestType));
                    answers.println(new String(Json.store(answer), UTF_8) + END_OF_ANSWER);
                }));
    }

    /** The limit of the heap does not bind native libraries, such as the JPEG decoder and Tesseract. */
    private static void watchMemory() {
        while (residentKilobytes() <= MAX_RESIDENT_KILOBYTES) {
            LockSupport.parkNanos(MEMORY_CHECK_INTERVAL.toNanos());
        }
        Runtime.getRuntime().halt(1);
    }

    private static long residentKilobytes() {
        try (Stream<String> lines = Files.lines(LINUX_STATUS)) {
            return lines.filter(line -> line.startsWith("VmRSS:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
