package org.mailfathom.platform.cli.server;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import javax.management.NotificationEmitter;

/**
 * Keeps the heap near the size of what is in use. By itself the JVM collects its old objects only once the heap has grown to its limit, so
 * garbage would fill all the room that is meant for large mailboxes and large files.
 */
final class HeapTrimmer {
    private static final long MIN_GARBAGE_BYTES = 80L << 20;

    private HeapTrimmer() {}

    static void start() {
        // In the heap, only the pool of old objects has a threshold.
        ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
                .findAny()
                .ifPresent(HeapTrimmer::watch);
    }

    /** A collection takes time in proportion to what is in use, so the garbage that is allowed grows with that. */
    private static long thresholdFor(long bytesInUse) {
        return bytesInUse + Math.max(MIN_GARBAGE_BYTES, bytesInUse / 2);
    }

    private static void watch(MemoryPoolMXBean old) {
        // The application itself needs about this much, so no boot has to wait for a collection.
        setThreshold(old, 120L << 20);
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean())
                .addNotificationListener(
                        (notification, unused) -> {
                            System.gc();
                            setThreshold(old, old.getUsage().getUsed());
                        },
                        null,
                        null);
    }

    private static void setThreshold(MemoryPoolMXBean old, long bytesInUse) {
        long limit = old.getUsage().getMax();
        old.setUsageThreshold(limit < 0 ? thresholdFor(bytesInUse) : Math.min(thresholdFor(bytesInUse), limit));
    }
}
