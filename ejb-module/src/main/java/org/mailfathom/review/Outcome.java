package org.mailfathom.review;

import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mailfathom.database.Transaction;

/**
 * What an attempt came to. What is null stays as it was, but for the setback.
 *
 * @param state {@code QUEUED} for another attempt
 * @param dueAt for another attempt that follows no failure
 * @param counts with whatever was in flight among them
 * @param progress any record, which the next attempt is given
 */
public record Outcome(
        ActionState state,
        @Nullable Setback setback,
        @Nullable Instant dueAt,
        @Nullable Counts counts,
        @Nullable Object progress)
        implements Conclusion {
    public static Outcome completed(Counts counts) {
        return new Outcome(ActionState.COMPLETED, null, null, counts, null);
    }

    public static Outcome ended(ActionState state, @Nullable Setback setback) {
        return new Outcome(state, setback, null, null, null);
    }

    /** After a pause, and until the kind's patience is spent. Only where nothing can happen twice by it. */
    public static Outcome retry(Setback setback) {
        return new Outcome(ActionState.QUEUED, setback, null, null, null);
    }

    public static Outcome resumeAt(Instant time) {
        return new Outcome(ActionState.QUEUED, null, time, null, null);
    }

    public Outcome with(Counts counted, @Nullable Object kept) {
        return new Outcome(state, setback, dueAt, counted, kept);
    }

    /** The same, with writes that commit together with it. */
    public Conclusion and(Consumer<Transaction> writes) {
        return transaction -> {
            writes.accept(transaction);
            return this;
        };
    }

    @Override
    public Outcome draw(Transaction transaction) {
        return this;
    }
}
