package org.mailfathom.platform.blobs;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.primitives.Longs;
import java.util.List;
import java.util.UUID;

/** The pending blobs of a home that only this process writes to. */
final class LocalPendingBlobs implements PendingBlobs {
    private final ListMultimap<UUID, Long> byBatch = ArrayListMultimap.create();

    @Override
    public synchronized void add(UUID batch, List<Long> ids) {
        byBatch.putAll(batch, ids);
    }

    @Override
    public synchronized void end(UUID batch) {
        byBatch.removeAll(batch);
    }

    @Override
    public synchronized long[] ids() {
        return Longs.toArray(byBatch.values());
    }
}
