package org.mailfathom.kernel;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Lets a background thread rest until it is needed. No interrupt is used: one would close the index's files. */
public final class Signal {
    public static final Duration LOOK_FOR_ROOM = Duration.ofSeconds(2);

    private static final Logger LOG = Logger.getLogger(Signal.class.getName());
    private static final Duration AFTER_A_FAULT = Duration.ofSeconds(20);

    private static final Duration REPORT_EVERY = Duration.ofMinutes(5);
    private final Semaphore raised = new Semaphore(0);
    private volatile boolean stopped;

    public void raise() {
        raised.release();
    }

    public void stop() {
        stopped = true;
        raise();
    }

    public boolean isStopped() {
        return stopped;
    }

    /** One piece of background work. It says whether there may be more at once. */
    public interface Step {
        boolean take() throws IOException;
    }

    /** Takes steps until the signal is stopped, and rests whenever there is nothing to do. No fault ends it. */
    public void repeat(String what, Duration rest, Step step) {
        repeat(what, rest, AFTER_A_FAULT, step);
    }

    /** The log hears of a lasting fault at once, and then only now and then. */
    public void repeat(String what, Duration rest, Duration afterAFault, Step step) {
        long quietUntil = System.nanoTime();
        while (!stopped) {
            try {
                boolean more = step.take();
                quietUntil = System.nanoTime();
                if (!more) {
                    rest(rest);
                }
            } catch (IOException | RuntimeException | VirtualMachineError e) {
                // A full disk is in the log already, once.
                boolean noRoom = DiskFull.caused(e);
                boolean news = !stopped && !noRoom && System.nanoTime() - quietUntil >= 0;
                quietUntil = news ? System.nanoTime() + REPORT_EVERY.toNanos() : quietUntil;
                LOG.log(news ? Level.SEVERE : Level.FINE, what + " failed, and is tried again", e);
                rest(noRoom ? LOOK_FOR_ROOM : afterAFault);
            }
        }
    }

    /** Returns when the signal is raised or the time is up. */
    public void rest(Duration atMost) {
        try {
            if (!stopped && raised.tryAcquire(atMost.toMillis(), TimeUnit.MILLISECONDS)) {
                raised.drainPermits();
            }
        } catch (InterruptedException e) {
            stopped = true;
        }
    }
}
