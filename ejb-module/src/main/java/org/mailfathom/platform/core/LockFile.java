package org.mailfathom.platform.core;

import com.google.common.base.Stopwatch;
import com.google.common.io.Closer;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Lets one process at a time do something. The system releases it when its holder ends, however that happens. */
public final class LockFile {
    /** Closing any channel to a file ends this process's lock on it, so a second thread must not even open it. */
    private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

    private LockFile() {}

    /** Waits that long for another to let go. */
    public static Optional<Closeable> take(Path file, Duration timeout) throws IOException {
        Optional<Closeable> taken = take(file);
        for (var waited = Stopwatch.createStarted();
                taken.isEmpty() && waited.elapsed().compareTo(timeout) < 0; ) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
            taken = take(file);
        }
        return taken;
    }

    /** Empty while another holds it. */
    public static Optional<Closeable> take(Path file) throws IOException {
        Path real = Files.createDirectories(file.getParent()).toRealPath().resolve(file.getFileName());
        if (!HELD_HERE.add(real)) {
            return Optional.empty();
        }
        Closer held = Closer.create();
        held.register(() -> HELD_HERE.remove(real));
        try {
            if (held.register(FileChannel.open(real, StandardOpenOption.CREATE, StandardOpenOption.WRITE))
                            .tryLock()
                    != null) {
                return Optional.of(held);
            }
        } catch (IOException | RuntimeException e) {
            held.close();
            throw e;
        }
        held.close();
        return Optional.empty();
    }
}
