package org.mailfathom.review;

import com.google.common.base.Preconditions;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.ActionId;

/** One attempt at one chunk of an action in steps. It counts the items as its kind closes them. */
public final class Bulk<I extends Item> {
    private final Action action;
    private final Count count;
    private final ChunkRows.Loaded<I> chunk;

    Bulk(Action action, Count count, ChunkRows.Loaded<I> chunk) {
        this.action = action;
        this.count = count;
        this.chunk = chunk;
    }

    public Action action() {
        return action;
    }

    public String accountId() {
        return chunk.accountId();
    }

    public List<I> open() {
        return chunk.items().stream().filter(Item::isOpen).toList();
    }

    public void complete(I item) {
        close(item, Item.Fate.COMPLETED);
        count.complete();
    }

    public void fail(I item, Setback cause) {
        close(item, Item.Fate.FAILED);
        count.fail(cause);
    }

    /** It may or may not have been changed. */
    public void doubt(I item, Setback cause) {
        close(item, Item.Fate.UNKNOWN);
        count.doubt(cause);
    }

    /** It no longer qualifies. */
    public void skip(I item, Setback cause) {
        close(item, Item.Fate.UNTOUCHED);
        count.skip(cause);
    }

    /** Stores the items as they stand, as {@link Count#save} does the counts. Those that the next effect concerns are in flight. */
    public void save(Consumer<Transaction> writes) {
        int inFlight = (int) open().stream().filter(Item::isInFlight).count();
        count.save(
                inFlight,
                writes.andThen(transaction -> new ChunkRows(transaction, action().id())
                        .update(count.steps().chunk(), chunk.items())));
    }

    /** The next chunk, or the end; or, with items still open, another attempt after a pause. */
    public Conclusion conclude(Setback ifOpen, Instant now) {
        if (!chunk.items().isEmpty()) {
            save(transaction -> {});
        }
        if (!open().isEmpty()) {
            return Outcome.retry(ifOpen);
        }
        Counts counts = count.counts();
        Steps next = count.progress(count.steps().chunk() + 1);
        if (next.chunk() < next.chunks()) {
            return Outcome.resumeAt(now).with(counts, next);
        }
        ActionState last = counts.failed() > 0
                ? ActionState.FAILED
                : counts.unknown() > 0 ? ActionState.UNKNOWN : ActionState.COMPLETED;
        return Outcome.ended(last, count.failure()).with(counts, next).and(transaction -> {
            if (last == ActionState.COMPLETED
                    && counts.completed() > 0
                    && action().undoes() instanceof ActionId earlier) {
                new ActionRows(transaction).lock(earlier, locked -> locked.markUndone(now));
            }
        });
    }

    private void close(I item, Item.Fate fate) {
        Preconditions.checkState(item.isOpen());
        item.fate = fate;
    }
}
