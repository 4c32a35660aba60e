package org.mailfathom.sync;

import java.util.Collection;
import java.util.concurrent.CountDownLatch;

/** A request that the mirror read some folders now. */
record Look(Collection<Long> folderIds, Aim aim, CountDownLatch taken) {
    enum Aim {
        THESE,
        /** If mail has left one of them, all folders are read before the look counts as taken. */
        AND_WHERE_MAIL_WENT,
        /** The list of folders has changed. */
        ALL
    }
}
