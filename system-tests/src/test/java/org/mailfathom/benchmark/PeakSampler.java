package org.mailfathom.benchmark;

import com.google.common.base.Preconditions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.LongSupplier;

/** Measures a size again and again, and keeps the largest. */
final class PeakSampler implements AutoCloseable {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final LongAccumulator peak = new LongAccumulator(Math::max, 0);
    private final Future<?> watching;

    private PeakSampler(LongSupplier bytes, Duration interval) {
        watching = timer.scheduleWithFixedDelay(
                () -> peak.accumulate(bytes.getAsLong()), 0, interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    static PeakSampler ofMemory(BenchmarkServer server) {
        return new PeakSampler(() -> Sizes.residentBytes(server), Duration.ofSeconds(1));
    }

    static PeakSampler ofDirectory(Path directory) {
        return new PeakSampler(() -> Sizes.bytesIn(directory.toFile()), Duration.ofMillis(200));
    }

    long peakBytes() {
        Preconditions.checkState(!watching.isDone(), "The size could not be read");
        return peak.get();
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
