package org.mailfathom.review;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Preconditions;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.ActionId;

/** One attempt at one chunk of an action in steps. It counts the items as its kind closes them. */
public final class Bulk<I extends Item> {
    private final Attempt<?> attempt;
    private final Steps steps;
    private final ChunkRows.Loaded<I> chunk;
    private final Multiset<Setback> causes = LinkedHashMultiset.create();
    private Counts counts;
    private @Nullable Setback failure;

    Bulk(Attempt<?> attempt, Steps steps, ChunkRows.Loaded<I> chunk) {
        this.attempt = attempt;
        this.steps = steps;
        this.chunk = chunk;
        this.counts = attempt.action().counts;
        this.failure = steps.failure();
        steps.remarks().forEach(remark -> causes.add(new Setback(remark.code(), remark.reason()), remark.count()));
    }

    public Action action() {
        return attempt.action();
    }

    public String accountId() {
        return chunk.accountId();
    }

    public List<I> open() {
        return chunk.items().stream().filter(Item::isOpen).toList();
    }

    public void complete(I item) {
        close(item, Item.Fate.COMPLETED, Counts.ONE_COMPLETED);
    }

    public void fail(I item, Setback cause) {
        close(item, Item.Fate.FAILED, Counts.ONE_FAILED);
        causes.add(cause);
        failure = requireNonNullElse(failure, cause);
    }

    /** It may or may not have been changed. */
    public void doubt(I item, Setback cause) {
        close(item, Item.Fate.UNKNOWN, new Counts(0, 0, 1, 0));
        causes.add(cause);
        failure = requireNonNullElse(failure, cause);
    }

    /** It no longer qualifies. */
    public void skip(I item, Setback cause) {
        close(item, Item.Fate.UNTOUCHED, Counts.NONE);
        causes.add(cause);
    }

    /**
     * Stores the items as they stand, with further writes. To be called before each effect outside, with the items that it concerns
     * in flight. It throws where the action has been cancelled and nothing was in flight.
     */
    public void save(Consumer<Transaction> writes) {
        int inFlight = (int) open().stream().filter(Item::isInFlight).count();
        attempt.step(
                counts,
                inFlight,
                progress(steps.chunk()),
                writes.andThen(
                        transaction -> new ChunkRows(transaction, action().id()).update(steps.chunk(), chunk.items())));
    }

    /** The next chunk, or the end; or, with items still open, another attempt after a pause. */
    public Conclusion conclude(Setback ifOpen, Instant now) {
        if (!chunk.items().isEmpty()) {
            save(transaction -> {});
        }
        if (!open().isEmpty()) {
            return Outcome.retry(ifOpen);
        }
        Steps next = progress(steps.chunk() + 1);
        if (next.chunk() < next.chunks()) {
            return Outcome.resumeAt(now).with(counts, next);
        }
        ActionState last = counts.failed() > 0
                ? ActionState.FAILED
                : counts.unknown() > 0 ? ActionState.UNKNOWN : ActionState.COMPLETED;
        return Outcome.ended(last, failure).with(counts, next).and(transaction -> {
            if (last == ActionState.COMPLETED
                    && counts.completed() > 0
                    && action().undoes() instanceof ActionId earlier) {
                new ActionRows(transaction).lock(earlier, locked -> locked.markUndone(now));
            }
        });
    }

    private void close(I item, Item.Fate fate, Counts one) {
        Preconditions.checkState(item.isOpen());
        item.fate = fate;
        counts = counts.plus(one);
    }

    private Steps progress(int number) {
        return new Steps(number, steps.chunks(), Remark.of(causes), failure);
    }
}
