package org.mailfathom.review;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mailfathom.database.Transaction;

/** Counts the items of an action in steps as one attempt closes them, wherever its kind keeps them. */
public final class Count {
    private final Attempt<?> attempt;
    private final Steps steps;
    private final Multiset<Setback> causes = LinkedHashMultiset.create();
    private Counts counts;
    private @Nullable Setback failure;

    Count(Attempt<?> attempt) {
        this.attempt = attempt;
        this.steps = attempt.action().progress(Steps.class).orElseThrow();
        this.counts = attempt.action().counts;
        this.failure = steps.failure();
        steps.remarks().forEach(remark -> causes.add(new Setback(remark.code(), remark.reason()), remark.count()));
    }

    public Counts counts() {
        return counts;
    }

    /** The first cause for which an item failed, or became unknown. */
    public @Nullable Setback failure() {
        return failure;
    }

    /** An earlier attempt began on an item, and did not say what became of it. */
    public boolean wasInterrupted() {
        return attempt.action().inFlight > 0;
    }

    public void complete() {
        counts = counts.plus(Counts.ONE_COMPLETED);
    }

    public void fail(Setback cause) {
        miss(Counts.ONE_FAILED, cause);
    }

    public void doubt(Setback cause) {
        miss(new Counts(0, 0, 1, 0), cause);
    }

    public void skip(Setback cause) {
        causes.add(cause);
    }

    /**
     * Stores the counts, with further writes. To be called before each effect outside. It throws where the action has been
     * cancelled and nothing was in flight.
     */
    public void save(int inFlight, Consumer<Transaction> writes) {
        attempt.step(counts, inFlight, progress(steps.chunk()), writes);
    }

    /** The outcome, with all that has been counted and nothing in flight. */
    public Outcome into(Outcome outcome) {
        return outcome.with(counts, progress(steps.chunk()));
    }

    Steps steps() {
        return steps;
    }

    Steps progress(int chunk) {
        return new Steps(chunk, steps.chunks(), Remark.of(causes), failure);
    }

    private void miss(Counts one, Setback cause) {
        counts = counts.plus(one);
        causes.add(cause);
        failure = requireNonNullElse(failure, cause);
    }
}
