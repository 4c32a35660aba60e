package org.mailfathom.access;

import io.github.bucket4j.Bucket;
import io.github.bucket4j.ConsumptionProbe;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.mailfathom.config.Settings;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Surface;

/** Counts each credential's calls against its surface's limit. A minute's worth may come in one burst. */
@Component
public final class RateLimits {
    private record Holder(Surface surface, String name) {}

    private final Settings settings;
    private final Map<Holder, Bucket> buckets = new ConcurrentHashMap<>();

    @Inject
    public RateLimits(Settings settings) {
        this.settings = settings;
    }

    /** Counts one call, or says how long to wait if it is one too many. */
    public Optional<Duration> count(Caller.Credential credential) {
        ConsumptionProbe probe = buckets.computeIfAbsent(
                        new Holder(credential.surface(), credential.name()), this::bucket)
                .tryConsumeAndReturnRemaining(1);
        return probe.isConsumed() ? Optional.empty() : Optional.of(Duration.ofNanos(probe.getNanosToWaitForRefill()));
    }

    private Bucket bucket(Holder holder) {
        int perMinute = settings.door(holder.surface()).callsPerMinute();
        return Bucket.builder()
                .addLimit(limit -> limit.capacity(perMinute).refillGreedy(perMinute, Duration.ofMinutes(1)))
                .build();
    }
}
