package org.mailfathom.platform.blobs;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/** Knows this process's batches that have not closed yet, whether or not they have stored anything. */
final class OpenBatches {
    private record Batch(Thread opener, CountDownLatch closed) {}

    private final Set<Batch> open = ConcurrentHashMap.newKeySet();

    /** Returns what ends the batch. */
    Runnable add() {
        var batch = new Batch(Thread.currentThread(), new CountDownLatch(1));
        open.add(batch);
        return () -> {
            open.remove(batch);
            batch.closed().countDown();
        };
    }

    /** Waits until those that other threads have open now are closed. Returns false if that takes longer than the timeout. */
    boolean awaitClosed(Duration timeout) {
        var waited = Stopwatch.createStarted();
        return List.copyOf(open).stream()
                .filter(batch -> !batch.opener().equals(Thread.currentThread()))
                .allMatch(batch ->
                        Uninterruptibles.awaitUninterruptibly(batch.closed(), timeout.minus(waited.elapsed())));
    }
}
