package org.mailfathom.platform.blobs;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes the ids of blobs. They are random, so none is used twice, not even after a restore. A large blob's id is negative. A
 * small blob's is a group and a slot in it, and a group is what one pack holds.
 */
public final class BlobIds {
    private static final int SLOT_BITS = 15;
    private static final long GROUP_BYTES = 16 << 20;
    private static final SecureRandom RANDOM = new SecureRandom();

    private long next;
    private long bytesLeft;

    public static boolean isLarge(long id) {
        return id < 0;
    }

    static long newLarge() {
        return RANDOM.nextLong() | Long.MIN_VALUE;
    }

    public static long groupOf(long id) {
        return id >>> SLOT_BITS;
    }

    static int slotOf(long id) {
        return (int) (id & ((1 << SLOT_BITS) - 1));
    }

    static long of(long group, int slot) {
        return group << SLOT_BITS | slot;
    }

    /** The ids for these small blobs, in their order. */
    public synchronized List<Long> newSmall(List<byte[]> blobs) {
        List<Long> ids = new ArrayList<>(blobs.size());
        for (byte[] blob : blobs) {
            if (bytesLeft <= 0 || slotOf(next) == 0) {
                next = of(RANDOM.nextLong(1, groupOf(Long.MAX_VALUE)), 0);
                bytesLeft = GROUP_BYTES;
            }
            bytesLeft -= blob.length;
            ids.add(next++);
        }
        return ids;
    }

    /** The next blob begins a new group. */
    synchronized void endGroup() {
        bytesLeft = 0;
    }
}
