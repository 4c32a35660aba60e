package org.mailfathom.platform.cli.server;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.PlatformManagedObject;
import java.util.List;
import javax.management.NotificationEmitter;

/**
 * Keeps the heap near the size of what is in use. By itself the JVM collects its old objects only once the heap has grown to its limit, so
 * garbage would fill all the room that is meant for large mailboxes and large files.
 */
final class HeapTrimmer {
    /** About what the container holds, whatever the server does. */
    private static final long CONTAINER_BYTES = 60L << 20;

    private static final long MIN_GARBAGE_BYTES = 40L << 20;
    private static final long MAX_GARBAGE_BYTES = 100L << 20;

    private HeapTrimmer() {}

    static void start() {
        // In the heap, only the pool of old objects has a threshold.
        ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
                .findAny()
                .ifPresent(HeapTrimmer::watch);
    }

    /** A busy server holds more, and makes garbage faster. It is allowed more of that, so that it does not collect all the time. */
    private static long thresholdFor(long bytesInUse) {
        return bytesInUse + Math.clamp(bytesInUse - CONTAINER_BYTES, MIN_GARBAGE_BYTES, MAX_GARBAGE_BYTES);
    }

    private static void watch(MemoryPoolMXBean old) {
        // The application itself needs about this much, so no boot has to wait for a collection.
        setThreshold(old, 130L << 20);
        listen(ManagementFactory.getMemoryMXBean(), System::gc);
        ManagementFactory.getGarbageCollectorMXBeans().stream()
                .filter(collector -> List.of(collector.getMemoryPoolNames()).contains(old.getName()))
                .forEach(collector ->
                        listen(collector, () -> setThreshold(old, old.getUsage().getUsed())));
    }

    private static void listen(PlatformManagedObject source, Runnable listener) {
        ((NotificationEmitter) source).addNotificationListener((notification, unused) -> listener.run(), null, null);
    }

    private static void setThreshold(MemoryPoolMXBean old, long bytesInUse) {
        long limit = old.getUsage().getMax();
        old.setUsageThreshold(limit < 0 ? thresholdFor(bytesInUse) : Math.min(thresholdFor(bytesInUse), limit));
    }
}
