package org.mailfathom.search;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.mailfathom.kernel.Component;

/** Tells the background work when to hold back: while a search runs, and while mail is pouring in or through a job. */
@Component
public final class Demand {
    private static final int MANY = 25;
    private static final Duration AFTER_MANY = Duration.ofSeconds(2);

    /** Searches that never let up must not stop the work for good. */
    private static final Duration LONGEST_FOR_SEARCHES = Duration.ofSeconds(1);

    /** One search is seldom the last. */
    private static final Duration AFTER_A_SEARCH = Duration.ofMillis(30);

    private final AtomicInteger running = new AtomicInteger();
    private final AtomicLong requests = new AtomicLong();
    private volatile long busyUntil = System.nanoTime();
    private volatile long quietFrom = System.nanoTime();

    <T> T during(Supplier<T> search) {
        running.incrementAndGet();
        try {
            return search.get();
        } finally {
            quietFrom = System.nanoTime() + AFTER_A_SEARCH.toNanos();
            running.decrementAndGet();
        }
    }

    void indexed(int changes) {
        if (changes >= MANY) {
            jobAtWork();
        }
    }

    /** One that was let in with a credential or a member's session. */
    public void requested() {
        requests.incrementAndGet();
    }

    public long requestsSoFar() {
        return requests.get();
    }

    public void jobAtWork() {
        busyUntil = System.nanoTime() + AFTER_MANY.toNanos();
    }

    public boolean isMailPouringIn() {
        return System.nanoTime() - busyUntil < 0;
    }

    public void giveWayToSearches() {
        for (var waited = Stopwatch.createStarted();
                (running.get() > 0 || System.nanoTime() - quietFrom < 0)
                        && waited.elapsed().compareTo(LONGEST_FOR_SEARCHES) < 0; ) {
            LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
        }
    }
}
