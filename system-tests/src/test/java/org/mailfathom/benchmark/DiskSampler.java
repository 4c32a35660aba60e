package org.mailfathom.benchmark;

import com.google.common.base.Preconditions;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;

/** Watches the size of a directory, five times a second. */
final class DiskSampler implements AutoCloseable {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final LongAccumulator peak = new LongAccumulator(Math::max, 0);
    private final Future<?> watching;

    DiskSampler(Path directory) {
        watching = timer.scheduleWithFixedDelay(
                () -> peak.accumulate(MemorySampler.bytesIn(directory.toFile())), 0, 200, TimeUnit.MILLISECONDS);
    }

    long peakBytes() {
        Preconditions.checkState(!watching.isDone(), "The directory could not be read");
        return peak.get();
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
