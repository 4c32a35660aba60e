package org.mailfathom.platform.core;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Applies a CPU-bound function to a list, on a few of the container's threads and on the caller's. */
@Component
public final class ParallelMapper implements AutoCloseable {

    private static final int HELPERS = Math.clamp(Runtime.getRuntime().availableProcessors() - 1L, 1, 3);
    private static final int MIN_ITEMS_FOR_HELPERS = 16;
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(5);

    public interface Task<T, R> {
        R apply(T item) throws IOException;
    }

    /** Work that has been started. */
    public static final class Mapping<R> {
        private final List<FutureTask<R>> results;
        private final AtomicInteger next = new AtomicInteger();

        private Mapping(List<FutureTask<R>> results) {
            this.results = results;
        }

        private void work() {
            for (int at = next.getAndIncrement(); at < results.size(); at = next.getAndIncrement()) {
                results.get(at).run();
            }
        }

        /** Does what is left of the work, and returns the results in the order of the items. No task outlasts it. */
        public List<R> finish() throws IOException {
            work();
            List<R> done = new ArrayList<>(results.size());
            Throwable failure = null;
            for (FutureTask<R> result : results) {
                try {
                    done.add(Uninterruptibles.getUninterruptibly(result));
                } catch (ExecutionException failed) {
                    failure = failure == null ? failed.getCause() : failure;
                }
            }
            if (failure != null) {
                // The caller gets the very exception that the task threw.
                Throwables.throwIfUnchecked(failure);
                Throwables.throwIfInstanceOf(failure, IOException.class);
                throw new IOException(failure);
            }
            return done;
        }
    }

    private final ThreadPoolExecutor helpers;

    @Inject
    public ParallelMapper(ThreadFactory threads) {
        // Whatever no helper takes, the caller does.
        helpers = new ThreadPoolExecutor(
                HELPERS,
                HELPERS,
                IDLE_TIMEOUT.toSeconds(),
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                threads,
                new ThreadPoolExecutor.DiscardPolicy());
        helpers.allowCoreThreadTimeOut(true);
    }

    /** In the order of the items. */
    public <T, R> List<R> map(List<T> items, Task<T, R> task) throws IOException {
        return start(items, task).finish();
    }

    /** Begins the work on other threads, so that the caller can do something else before it finishes it. */
    public <T, R> Mapping<R> start(List<T> items, Task<T, R> task) {
        var mapping = new Mapping<R>(items.stream()
                .map(item -> new FutureTask<R>(() -> task.apply(item)))
                .toList());
        for (int helper = 0; helper < HELPERS && items.size() >= MIN_ITEMS_FOR_HELPERS; helper++) {
            helpers.execute(mapping::work);
        }
        return mapping;
    }

    @PreDestroy
    @Override
    public void close() {
        helpers.shutdown();
    }
}
