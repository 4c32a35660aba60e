package org.mailfathom.platform.search;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.mailfathom.platform.core.Component;

/** Tells the background work when to hold back: while a search runs, and while many documents are being indexed or changed. */
@Component
public final class SearchLoadMonitor {
    private static final int MIN_BULK_CHANGES = 25;
    private static final Duration DELAY_AFTER_BULK = Duration.ofSeconds(2);

    /** Background work waits no longer than this, so that constant searches cannot starve it. */
    private static final Duration YIELD_TIMEOUT = Duration.ofSeconds(1);

    /** Another search usually follows within this time. */
    private static final Duration DELAY_AFTER_SEARCH = Duration.ofMillis(30);

    private final AtomicInteger running = new AtomicInteger();
    private final AtomicLong requests = new AtomicLong();
    private volatile long busyUntil = System.nanoTime();
    private volatile long quietFrom = System.nanoTime();
    private volatile Runnable giveWay = () -> {};

    /** Sets what makes work that is under way give up the cores. It runs at the start of each request and search, and so must be quick. */
    void onCall(Runnable giveWay) {
        this.giveWay = giveWay;
    }

    public <T> T duringSearch(Supplier<T> search) {
        running.incrementAndGet();
        try {
            giveWay.run();
            return search.get();
        } finally {
            quietFrom = System.nanoTime() + DELAY_AFTER_SEARCH.toNanos();
            running.decrementAndGet();
        }
    }

    public void recordIndexed(int changes) {
        if (changes >= MIN_BULK_CHANGES) {
            recordBulkWork();
        }
    }

    /** Counts a request that came with a valid credential or a member's session. Background work leaves it the cores for a moment. */
    public void recordRequest() {
        requests.incrementAndGet();
        quietFrom = System.nanoTime() + DELAY_AFTER_SEARCH.toNanos();
        giveWay.run();
    }

    public long requestCount() {
        return requests.get();
    }

    public void recordBulkWork() {
        busyUntil = System.nanoTime() + DELAY_AFTER_BULK.toNanos();
    }

    public boolean isUnderBulkLoad() {
        return System.nanoTime() - busyUntil < 0;
    }

    boolean isQuiet() {
        return running.get() == 0 && System.nanoTime() - quietFrom >= 0;
    }

    public void yieldToSearches() {
        for (var waited = Stopwatch.createStarted();
                !isQuiet() && waited.elapsed().compareTo(YIELD_TIMEOUT) < 0; ) {
            LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
        }
    }
}
