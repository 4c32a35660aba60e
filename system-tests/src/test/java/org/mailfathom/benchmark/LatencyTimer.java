package org.mailfathom.benchmark;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;

/** Times one call again and again, after a round to warm up. */
final class LatencyTimer {

    interface Call {
        void make(int number) throws IOException, InterruptedException;
    }

    private LatencyTimer() {}

    /** As "p50 / p95", in milliseconds. */
    static String text(Map<Integer, Double> percentiles) {
        return String.format(Locale.ROOT, "%.1f / %.1f ms", percentiles.get(50), percentiles.get(95));
    }

    /** The 50th and the 95th, in milliseconds. */
    static Map<Integer, Double> percentiles(int count, Call call) throws IOException, InterruptedException {
        return percentiles(count, number -> {}, call);
    }

    /** {@code before} runs ahead of each call, and is not timed. */
    static Map<Integer, Double> percentiles(int count, Call before, Call call)
            throws IOException, InterruptedException {
        double[] milliseconds = new double[count];
        for (int number = 0; number < count; number++) {
            before.make(number);
            long start = System.nanoTime();
            call.make(number);
            milliseconds[number] = (System.nanoTime() - start) / 1e6;
        }
        return Quantiles.percentiles().indexes(50, 95).compute(milliseconds);
    }

    static String seconds(Duration time) {
        return String.format(Locale.ROOT, time.toSeconds() < 1 ? "%.2f s" : "%.1f s", time.toMillis() / 1e3);
    }
}
