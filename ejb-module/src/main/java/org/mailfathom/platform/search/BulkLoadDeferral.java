package org.mailfathom.platform.search;

import com.google.common.base.Stopwatch;
import java.time.Duration;

/** Holds a background task back while many documents are being indexed, as in a first sync, but never for long. One thread uses it. */
public final class BulkLoadDeferral {

    private static final Duration LONGEST = Duration.ofSeconds(30);

    private final Stopwatch sinceCaughtUp = Stopwatch.createStarted();

    public boolean holdsBack(SearchLoadMonitor load) {
        return load.isUnderBulkLoad() && sinceCaughtUp.elapsed().compareTo(LONGEST) < 0;
    }

    /** Notes that the task has nothing left to do. */
    public void caughtUp() {
        sinceCaughtUp.reset().start();
    }
}
