package org.mailfathom.sync;

import java.util.Collection;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;

/** A request that the mirror read some folders now. */
record Look(Collection<Long> folderIds, Aim aim, CountDownLatch ended, AtomicBoolean taken) {
    enum Aim {
        THESE,
        /** If mail has left one of them, all folders are read before the look counts as taken. */
        AND_WHERE_MAIL_WENT,
        /** The list of folders has changed. */
        ALL
    }

    Look(Collection<Long> folderIds, Aim aim) {
        this(folderIds, aim, new CountDownLatch(1), new AtomicBoolean());
    }

    /** Whoever waits for it goes on, also where the mirror could not take it. */
    void end(boolean wasTaken) {
        taken.set(wasTaken);
        ended.countDown();
    }
}
