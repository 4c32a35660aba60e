package org.mailfathom.platform.documents;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** The time that some files may take together, such as those of one mail. Waiting for a child process does not count. */
final class TimeBudget {
    private static final Duration LIMIT = Duration.ofSeconds(60);

    private final AtomicLong spentNanos = new AtomicLong();

    void spend(Duration taken) {
        spentNanos.addAndGet(taken.toNanos());
    }

    boolean isSpent() {
        return spentNanos.get() >= LIMIT.toNanos();
    }
}
