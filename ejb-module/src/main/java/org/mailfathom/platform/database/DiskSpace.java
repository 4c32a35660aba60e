package org.mailfathom.platform.database;

import java.io.File;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.core.DiskFullErrors;

/**
 * Watches the free space on a home's disk. Writing stops before the disk is full, because H2 closes when a write
 * fails.
 */
public final class DiskSpace {
    private static final Logger LOG = Logger.getLogger(DiskSpace.class.getName());

    /** Not even the reserve is written to below this. */
    private static final long MIN_FREE_BYTES = 2_000_000;

    private static final ThreadLocal<Boolean> USES_THE_RESERVE = ThreadLocal.withInitial(() -> false);

    private final File directory;
    private final AtomicBoolean wasFull = new AtomicBoolean();
    private volatile long keptFree;

    DiskSpace(Home home) {
        directory = home.directory().toFile();
    }

    public static DiskSpace of(Home home) {
        return H2DatabaseFile.of(home).disk;
    }

    public void keepFree(long bytes) {
        keptFree = bytes;
    }

    public long freeBytes() {
        return directory.getUsableSpace();
    }

    public boolean hasRoomFor(long bytes) {
        return freeBytes() - bytes >= Math.max(keptFree, MIN_FREE_BYTES);
    }

    /** Fails as a full disk does, where the database would refuse this thread's writes. */
    public void requireRoom() throws IOException {
        if (refusesThisThread()) {
            throw new IOException(DiskFullErrors.exception());
        }
    }

    /**
     * Runs one of the few small writes that may use the reserved space: a sign-in, the outcome of an action, or a new configuration.
     */
    public static <T> T usingReserve(Database database, Function<Transaction, T> work) {
        return reserved(() -> database.call(work));
    }

    public static void usingReserve(Runnable work) {
        reserved(() -> {
            work.run();
            return true;
        });
    }

    private static <T> T reserved(Supplier<T> work) {
        boolean before = USES_THE_RESERVE.get();
        USES_THE_RESERVE.set(true);
        try {
            return work.get();
        } finally {
            USES_THE_RESERVE.set(before);
        }
    }

    boolean refusesThisThread() {
        return USES_THE_RESERVE.get() ? freeBytes() < MIN_FREE_BYTES : isFull();
    }

    /** Logs each change between full and not full. */
    public boolean isFull() {
        boolean full = !hasRoomFor(0);
        if (wasFull.compareAndSet(!full, full)) {
            LOG.log(
                    full ? Level.SEVERE : Level.INFO,
                    full
                            ? "The disk is full: less than " + Math.max(keptFree, MIN_FREE_BYTES) / 1_000_000
                                    + " MB are free. Reading goes on. Changes and synchronization wait for free space"
                            : "The disk has room again");
        }
        return full;
    }
}
