package org.mailfathom.platform.blobs;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.WritableBytes;

/**
 * Stores blobs for the rows of one transaction. Open it outside that transaction, and close it after the commit or the failure:
 * until then, no sweep removes its blobs. Several threads may use it at once.
 */
public final class BlobBatch implements AutoCloseable {
    private final BlobBackends backends;
    private final UUID name = UUID.randomUUID();
    private final Runnable whenClosed;
    private volatile boolean used;

    BlobBatch(BlobBackends backends, Runnable whenClosed) {
        this.backends = backends;
        this.whenClosed = whenClosed;
    }

    /** Stores small blobs with one write to the disk, and returns their ids in the same order. */
    public List<Long> store(List<byte[]> blobs) throws IOException {
        return blobs.isEmpty() ? List.of() : backends.small().write(blobs, this::hold);
    }

    /** Stores a blob of any size, of which little is ever in memory. */
    public long store(WritableBytes bytes) throws IOException {
        var spill = new Spill();
        try (spill) {
            bytes.writeTo(spill);
        }
        return spill.large != null
                ? spill.largeId
                : store(List.of(spill.start.toByteArray())).getFirst();
    }

    @Override
    public void close() {
        if (used) {
            backends.pending().end(name);
        }
        whenClosed.run();
    }

    private void hold(List<Long> ids) {
        used = true;
        backends.pending().add(name, ids);
    }

    /** Collects bytes in memory, until they are too many for a small blob. */
    private final class Spill extends OutputStream {
        final ByteArrayOutputStream start = new ByteArrayOutputStream();
        final long largeId = BlobIds.newLarge();

        @Nullable
        OutputStream large;

        private boolean closed;

        @Override
        public void write(int octet) throws IOException {
            write(new byte[] {(byte) octet}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (large == null && length > backends.maxStreamBytes() - start.size()) {
                hold(List.of(largeId));
                large = backends.large().create(largeId);
                start.writeTo(large);
            }
            (large != null ? large : start).write(bytes, offset, length);
        }

        @Override
        public void close() throws IOException {
            if (large != null && !closed) {
                closed = true;
                large.close();
            }
        }
    }
}
