package org.mailfathom.benchmark;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;

/** The sizes of directories, and the resident memory of processes as Linux reports it. */
final class Sizes {
    private Sizes() {}

    /** Of the files in a directory, which may change meanwhile. No link is followed: the program itself is counted for neither side. */
    static long bytesIn(File directory) {
        return !Files.isSymbolicLink(directory.toPath()) && directory.listFiles() instanceof File[] files
                ? Stream.of(files).mapToLong(Sizes::bytesIn).sum()
                : directory.length();
    }

    static String megabytes(long bytes) {
        return String.format(Locale.ROOT, "%,d MB", Math.round(bytes / 1e6));
    }

    static long residentBytes(BenchmarkServer benchmarkServer) {
        return benchmarkServer.processes().stream()
                .mapToLong(Sizes::residentBytes)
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
}
