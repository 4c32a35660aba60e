package org.mailfathom.benchmark;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Clients that each search, and read the best hit, with no pause. */
final class ConcurrentClients {
    static final int CLIENTS = 16;

    record Outcome(double callsPerSecond, int errors, double mailsPerSecond) {}

    private final BenchmarkServer benchmarkServer;
    private final List<String> queries;
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicInteger answered = new AtomicInteger();
    private final AtomicInteger errors = new AtomicInteger();
    private volatile boolean over;

    ConcurrentClients(BenchmarkServer benchmarkServer, List<String> queries) {
        this.benchmarkServer = benchmarkServer;
        this.queries = queries;
    }

    /** Until the mirror holds that many mails, or the time is up. */
    Outcome callUntil(int mails, Duration longest) throws IOException, InterruptedException {
        var clock = Stopwatch.createStarted();
        int before = total();
        int after = before;
        try (ExecutorService clients = Executors.newFixedThreadPool(CLIENTS)) {
            IntStream.range(0, CLIENTS).forEach(client -> clients.execute(this::call));
            try {
                for (; after < mails && clock.elapsed().compareTo(longest) < 0; after = total()) {
                    Thread.sleep(500);
                }
            } finally {
                over = true;
            }
        }
        double seconds = clock.elapsed().toMillis() / 1e3;
        return new Outcome(answered.get() / seconds, errors.get(), (after - before) / seconds);
    }

    private int total() throws IOException, InterruptedException {
        return benchmarkServer.call("count_emails", Map.of()).path("total").asInt();
    }

    private void call() {
        while (!over) {
            try {
                List<String> found =
                        benchmarkServer.in("lexical").search(queries.get(next.getAndIncrement() % queries.size()));
                answered.incrementAndGet();
                if (!found.isEmpty()) {
                    benchmarkServer.call("get_email_content", Map.of("storedEmailIds", found.subList(0, 1)));
                    answered.incrementAndGet();
                }
            } catch (IOException | InterruptedException e) {
                errors.incrementAndGet();
            }
        }
    }
}
