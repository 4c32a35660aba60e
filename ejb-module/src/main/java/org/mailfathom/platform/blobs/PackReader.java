package org.mailfathom.platform.blobs;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads the records of one pack. It uses no channel, since the interrupt of one thread would close that for all. */
final class PackReader implements Closeable {
    final PackIndex index;
    final boolean sealed;

    private final RandomAccessFile file;
    private boolean closed;

    /** {@code growing} is the index of a pack that this process is still appending to. */
    PackReader(Path path, boolean sealed, @Nullable PackIndex growing) throws IOException {
        this.file = new RandomAccessFile(path.toFile(), "r");
        this.sealed = sealed;
        try {
            this.index = growing != null ? growing : PackIndex.read(file, sealed);
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    /** The record as it is in the file, which may be damaged. Null if there is none. */
    synchronized byte @Nullable [] record(int slot) throws IOException {
        if (closed) {
            throw new ClosedChannelException();
        }
        byte[] record = new byte[index.sizeOf(slot)];
        if (record.length == 0) {
            return null;
        }
        file.seek(index.offsetOf(slot));
        file.readFully(record);
        return record;
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        file.close();
    }
}
