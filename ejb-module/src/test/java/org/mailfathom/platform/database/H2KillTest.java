package org.mailfathom.platform.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mailfathom.platform.config.Home;

/**
 * Ends H2's work at random points of writing, shrinking and compacting, again and again on one file. For a long run, raise the
 * properties {@code kills} and {@code crashes}.
 */
class H2KillTest {
    private static final int KILLED = 128 + 9;

    @TempDir
    Path directory;

    private final long[] acknowledged = new long[Ledger.WRITERS];
    private final Random random = new Random(1);

    @Test
    void aKilledProcessLosesNoCommitAndLeavesNoPartOfOne() throws Exception {
        for (int kill = 0; kill < Integer.getInteger("kills", 2); kill++) {
            Process writer = new ProcessBuilder(
                            ProcessHandle.current().info().command().orElseThrow(),
                            "-ea",
                            "-XX:TieredStopAtLevel=1",
                            "-XX:+UseSerialGC",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Ledger.class.getName(),
                            directory.toString(),
                            String.valueOf(kill))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            try (BufferedReader commits = writer.inputReader(UTF_8)) {
                int left = 1 + random.nextInt(100);
                for (String line = commits.readLine(); line != null; line = commits.readLine()) {
                    List<String> fields = Splitter.on(' ').splitToList(line);
                    acknowledged[Integer.parseInt(fields.getFirst())] = Long.parseLong(fields.getLast());
                    if (--left == 0) {
                        LockSupport.parkNanos(random.nextInt(10_000_000));
                        // Through the handle, since the process itself would close the lines that are yet to be read.
                        writer.toHandle().destroyForcibly();
                    }
                }
            } finally {
                writer.destroyForcibly();
            }
            assertThat(writer.waitFor()).isEqualTo(KILLED);
            new Ledger(new Home(directory)).check(acknowledged);
        }
    }

    /** To the files, a journal that takes no more writes is a killed process, and it costs no start of a JVM. */
    @Test
    void soDoesOneWhoseWritesEndAtAnyMomentAndTheFileStillShrinks() throws Exception {
        var home = new Home(directory);
        var ledger = new Ledger(home);
        H2DatabaseFile file = H2DatabaseFile.of(home);
        for (int crash = 0; crash < Integer.getInteger("crashes", 15); crash++) {
            try (var session = file.connect()) {
                ledger.check(acknowledged);
                var goesOn = new AtomicBoolean(true);
                var left = new AtomicInteger(1 + random.nextInt(60));
                var enough = new CompletableFuture<Boolean>();
                List<CompletableFuture<Void>> threads = ledger.start(crash, goesOn::get, (writer, commit) -> {
                    acknowledged[writer] = commit;
                    if (left.decrementAndGet() == 0) {
                        enough.complete(true);
                    }
                });
                try {
                    // No thread ends by itself, except by a failure.
                    CompletableFuture.anyOf(CompletableFuture.anyOf(threads.toArray(CompletableFuture[]::new)), enough)
                            .get(1, TimeUnit.MINUTES);
                    LockSupport.parkNanos(random.nextInt(3_000_000));
                } finally {
                    goesOn.set(false);
                }
                session.store().journal.abandon();
                threads.forEach(thread -> thread.exceptionally(expected -> null).join());
                session.store().maps.closeImmediately();
            }
        }
        try (Connection connection = ledger.connect()) {
            ledger.check(acknowledged);
            new Transaction(connection).update("delete from entry");
            connection.commit();

            assertThat(file.compact()).isTrue();
            assertThat(file.sizeBytes()).isLessThan(1_200_000);
        }
    }
}
