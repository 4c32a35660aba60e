package org.mailfathom.webhooks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableMap;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.mailfathom.config.ConfigurationException;
import org.mailfathom.database.Database;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.GuardedFetcher;
import org.mailfathom.kernel.Json;

/** Signs and posts one message, and stores what came of that. */
@Component
public final class Courier {
    /** Before each further attempt: about three days in all. */
    private static final List<Duration> PAUSES = Stream.of(
                    "5S", "1M", "5M", "30M", "2H", "5H", "10H", "14H", "20H", "24H")
            .map(pause -> Duration.parse("PT" + pause))
            .toList();

    private static final int GONE = 410;

    private final Database database;
    private final Hooks hooks;
    private final GuardedFetcher fetcher;
    private final Clock clock;

    @Inject
    public Courier(Database database, Hooks hooks, GuardedFetcher fetcher, Clock clock) {
        this.database = database;
        this.hooks = hooks;
        this.fetcher = fetcher;
        this.clock = clock;
    }

    static String payloadOf(String type, Instant at, Map<String, ?> data) {
        return Json.of(ImmutableMap.of("type", type, "timestamp", at.truncatedTo(ChronoUnit.MILLIS), "data", data));
    }

    /** Says whether it was delivered. */
    boolean post(Hook hook, Message message) {
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        var answer = new GuardedFetcher.Answer(0, Duration.ZERO);
        String outcome;
        try {
            answer = fetcher.deliver(hook.url(), headersOf(hook, message, now), message.payload(), hooks.leaveOf(hook));
            outcome = "it answered " + answer.status();
        } catch (GuardedFetcher.Failure failure) {
            outcome = String.valueOf(failure.getMessage());
        } catch (ConfigurationException unreadable) {
            outcome = "its secret cannot be read";
        }
        return store(hook, message, new Message.Try(now, outcome), answer);
    }

    /** At once, and with no retry. One that is delivered starts a stopped webhook again. */
    Message test(Hook hook) {
        Instant now = clock.instant();
        Message message = database.call(transaction -> {
            var rows = new MessageRows(transaction, hook.id());
            return rows.find(rows.add(
                            Message.TEST, "", payloadOf(Message.TEST, now, Map.of("webhookId", hook.id())), false, now))
                    .orElseThrow();
        });
        post(hook, message);
        return database.call(transaction -> new MessageRows(transaction, hook.id()).find(message.id()))
                .orElse(message);
    }

    private Map<String, String> headersOf(Hook hook, Message message, Instant now) {
        String timestamp = String.valueOf(now.getEpochSecond());
        HashCode signature = Hashing.hmacSha256(hooks.keyOf(hook))
                .hashString(message.id() + "." + timestamp + "." + message.payload(), UTF_8);
        return Map.of(
                "webhook-id",
                message.id(),
                "webhook-timestamp",
                timestamp,
                "webhook-signature",
                "v1," + BaseEncoding.base64().encode(signature.asBytes()));
    }

    private boolean store(Hook hook, Message message, Message.Try attempt, GuardedFetcher.Answer answer) {
        boolean delivered = answer.status() / 100 == 2;
        boolean test = message.type().equals(Message.TEST);
        database.run(transaction -> {
            var rows = new MessageRows(transaction, hook.id());
            if (delivered) {
                rows.note(message, attempt, Message.State.DELIVERED, null);
                rows.resume();
            } else if (!test && answer.status() != GONE && message.failures() < PAUSES.size()) {
                Duration pause = Comparators.max(
                        PAUSES.get(message.failures()), Comparators.min(answer.retryAfter(), PAUSES.getLast()));
                rows.note(
                        message,
                        attempt,
                        Message.State.PENDING,
                        clock.instant()
                                .plus(pause)
                                .plusMillis(ThreadLocalRandom.current().nextLong(pause.toMillis() / 10)));
            } else {
                rows.note(message, attempt, Message.State.FAILED, null);
                if (answer.status() == GONE) {
                    rows.stop("It answered 410 Gone.");
                } else if (!test && !rows.hasDeliveredAfter(message)) {
                    rows.stop("It has taken nothing for three days.");
                }
            }
        });
        return delivered;
    }
}
