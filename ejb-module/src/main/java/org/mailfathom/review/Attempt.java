package org.mailfathom.review;

import java.time.Clock;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mailfathom.database.Database;
import org.mailfathom.database.Transaction;

/** One run of an action, under its lease. */
public final class Attempt<F> {
    /** The action was cancelled or changed since it was claimed. The attempt must end with no effect. */
    static final class Withdrawn extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final Action action;
    private final F frozen;
    private final Database database;
    private final Clock clock;

    Attempt(Action action, F frozen, Database database, Clock clock) {
        this.action = action;
        this.frozen = frozen;
        this.database = database;
        this.clock = clock;
    }

    /** As it was when it was claimed. */
    public Action action() {
        return action;
    }

    public F frozen() {
        return frozen;
    }

    public String accountId() {
        return action.terms().accountId();
    }

    /**
     * To be called before any effect outside. From its return on, a cancel comes too late, and an action that may
     * happen only once is {@code unknown} unless the attempt concludes. That is on the disk by then.
     *
     * @param ifLost as they stand if the attempt is never heard of again, and likewise the progress
     */
    public void begin(Counts ifLost, @Nullable Object progressIfLost) {
        begin(ifLost, progressIfLost, transaction -> {});
    }

    /** The same, with writes that commit together with it. */
    public void begin(Counts ifLost, @Nullable Object progressIfLost, Consumer<Transaction> writes) {
        var allowed = new AtomicBoolean();
        database.run(transaction -> {
            new ActionRows(transaction)
                    .lock(
                            action.id(),
                            locked -> allowed.set(locked.begin(action, ifLost, progressIfLost, clock.instant())));
            if (allowed.get()) {
                writes.accept(transaction);
            }
        });
        if (!allowed.get()) {
            throw new Withdrawn();
        }
        if (action.terms().manner() == Manner.AT_MOST_ONCE) {
            database.run(Transaction::flushToDisk);
        }
    }

    /** For an action in steps whose items are rows of its own. */
    public Count count() {
        return new Count(this);
    }

    /** The next chunk of an action in steps. */
    public <I extends Item> Bulk<I> bulk(Class<I[]> type) {
        Count count = count();
        Steps steps = count.steps();
        return new Bulk<>(
                action,
                count,
                steps.chunks() == 0
                        ? new ChunkRows.Loaded<>("", List.of())
                        : database.call(transaction ->
                                        new ChunkRows(transaction, action.id()).load(steps.chunk(), type))
                                .orElseThrow());
    }

    /** What is in flight is on the disk on return. */
    void step(Counts counts, int inFlight, Steps progress, Consumer<Transaction> writes) {
        var allowed = new AtomicBoolean();
        database.run(transaction -> {
            new ActionRows(transaction)
                    .lock(
                            action.id(),
                            locked -> allowed.set(locked.step(action, counts, inFlight, progress, clock.instant())));
            if (allowed.get()) {
                writes.accept(transaction);
            }
        });
        if (!allowed.get()) {
            throw new Withdrawn();
        }
        if (inFlight > 0) {
            database.run(Transaction::flushToDisk);
        }
    }
}
