package org.mailfathom.sync;

import com.google.common.collect.Comparators;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.mailfathom.imap.ImapFault;

/** What each account's two connections tell each other of its server: that it is throttling, or that it answers again. */
final class ServerAvailability {
    private record Throttling(Instant until, String answer) {}

    private final Clock clock;
    private final Map<String, Throttling> throttlings = new ConcurrentHashMap<>();
    private final Map<String, Instant> lastChanges = new ConcurrentHashMap<>();

    ServerAvailability(Clock clock) {
        this.clock = clock;
    }

    void failed(String accountId, ImapFault fault) {
        fault.backoff()
                .ifPresent(backoff -> throttlings.put(
                        accountId, new Throttling(clock.instant().plus(backoff), fault.getMessage())));
    }

    /** Zero unless the server has asked for a pause that is not over. */
    Duration backoffLeft(String accountId) {
        return throttlings.get(accountId) instanceof Throttling throttling
                ? Comparators.max(Duration.ZERO, Duration.between(clock.instant(), throttling.until()))
                : Duration.ZERO;
    }

    /** While the pause lasts, throws what the server said, without asking it again. */
    void requireNotThrottled(String accountId) throws ImapFault {
        Duration left = backoffLeft(accountId);
        if (left.isPositive() && throttlings.get(accountId) instanceof Throttling throttling) {
            throw ImapFault.throttled(throttling.answer(), left);
        }
    }

    void tookAChange(String accountId) {
        lastChanges.put(accountId, clock.instant());
    }

    boolean tookAChangeAfter(String accountId, Instant time) {
        return lastChanges.getOrDefault(accountId, Instant.MIN).isAfter(time);
    }
}
