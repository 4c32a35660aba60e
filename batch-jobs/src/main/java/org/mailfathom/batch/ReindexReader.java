package org.mailfathom.batch;

import jakarta.batch.api.chunk.AbstractItemReader;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.context.control.ActivateRequestContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import org.mailfathom.access.Caller;
import org.mailfathom.search.IndexRebuild;

/**
 * Reads the keys of the emails that the index still lacks. It starts where the index says, not at a checkpoint of
 * the job's: only the index knows what of its content reached the disk.
 */
@Named
@Dependent
@ActivateRequestContext
public class ReindexReader extends AbstractItemReader {
    private static final int KEYS_PER_QUERY = 500;

    @Inject
    IndexRebuild rebuild;

    private final Deque<Long> keys = new ArrayDeque<>();
    private long below;

    @Override
    public void open(@Nullable Serializable checkpoint) {
        below = Caller.Unprivileged.PROCESS.call(rebuild::position).orElse(0);
    }

    @Override
    public @Nullable Object readItem() {
        if (keys.isEmpty()) {
            keys.addAll(Caller.Unprivileged.PROCESS.call(() -> rebuild.keysBelow(below, KEYS_PER_QUERY)));
        }
        if (keys.isEmpty()) {
            return null;
        }
        below = keys.remove();
        return below;
    }
}
