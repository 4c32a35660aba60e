package org.mailfathom.platform.blobs;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.mailfathom.platform.core.DurableFiles;

/** Appends records to a new pack, and at last seals it. One thread at a time uses it. */
final class PackWriter implements Closeable {
    final long group;
    final PackIndex index = new PackIndex();

    private final Path path;
    private final FileOutputStream file;
    private final OutputStream buffered;
    private long length;

    PackWriter(long group, Path path) throws IOException {
        this.group = group;
        this.path = path;
        this.file = DurableFiles.create(path);
        this.buffered = new BufferedOutputStream(file, 1 << 18);
    }

    void append(int slot, byte[] record) throws IOException {
        buffered.write(record);
        index.add(slot, length, record.length);
        length += record.length;
    }

    void makeDurable() throws IOException {
        buffered.flush();
        file.getFD().sync();
    }

    /** Adds the index, and gives the pack its final name, in place of any file that has it. */
    void sealAs(Path sealed) throws IOException {
        try (file) {
            buffered.write(index.trailer());
            makeDurable();
        }
        DurableFiles.rename(path, sealed);
    }

    /** Leaves the pack unsealed. */
    @Override
    public void close() throws IOException {
        file.close();
    }
}
