package org.mailfathom.benchmark;

import com.google.common.base.Preconditions;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.Stream;

/** Watches the resident memory of a server's processes, as Linux reports it. */
final class MemorySampler implements AutoCloseable {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final LongAccumulator peak = new LongAccumulator(Math::max, 0);
    private final Future<?> watching;

    MemorySampler(BenchmarkServer benchmarkServer) {
        watching = timer.scheduleWithFixedDelay(
                () -> peak.accumulate(residentBytes(benchmarkServer)), 0, 1, TimeUnit.SECONDS);
    }

    long peakBytes() {
        Preconditions.checkState(!watching.isDone(), "The memory could not be read");
        return peak.get();
    }

    /** Of the files in a directory, which may change meanwhile. No link is followed: the program itself is counted for neither side. */
    static long bytesIn(File directory) {
        return !Files.isSymbolicLink(directory.toPath()) && directory.listFiles() instanceof File[] files
                ? Stream.of(files).mapToLong(MemorySampler::bytesIn).sum()
                : directory.length();
    }

    static String megabytes(long bytes) {
        return String.format(Locale.ROOT, "%,d MB", Math.round(bytes / 1e6));
    }

    static long residentBytes(BenchmarkServer benchmarkServer) {
        return benchmarkServer.processes().stream()
                .mapToLong(MemorySampler::residentBytes)
                .sum();
    }

    private static long residentBytes(ProcessHandle process) {
        try (Stream<String> status = Files.lines(Path.of("/proc/" + process.pid() + "/status"))) {
            return status.filter(line -> line.startsWith("VmRSS:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1_024)
                    .sum();
        } catch (IOException | UncheckedIOException ended) {
            return 0;
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
