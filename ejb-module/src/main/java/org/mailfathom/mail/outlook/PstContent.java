package org.mailfathom.mail.outlook;

import com.pff.PSTFileContent;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The bytes of a PST file, for java-libpst. The library reads a few bytes at a time, so recent pages are kept. It would
 * also take the end of a truncated file for zeros, and follow a cycle in a damaged index for ever.
 */
final class PstContent extends PSTFileContent {
    private static final int PAGE_BYTES = 8192;
    private static final int CACHED_PAGES = 512;

    /** Several times what the largest mail needs. */
    private static final long MAX_READS_PER_ITEM = 30_000_000;

    private final FileChannel file;
    private final byte[][] pages = new byte[CACHED_PAGES][];
    private final long[] pageNumbers = new long[CACHED_PAGES];
    private long position;
    private long reads;

    PstContent(Path path) throws IOException {
        file = FileChannel.open(path);
        Arrays.fill(pageNumbers, -1);
    }

    long size() throws IOException {
        return file.size();
    }

    void beginItem() {
        reads = 0;
    }

    byte[] bytesAt(long offset, int length) throws IOException {
        var bytes = new byte[length];
        seek(offset);
        readCompletely(bytes);
        return bytes;
    }

    @Override
    public void seek(long offset) {
        position = offset;
    }

    @Override
    public long getFilePointer() {
        return position;
    }

    @Override
    public int read() throws IOException {
        return readByte() & 0xFF;
    }

    @Override
    public int read(byte[] target) throws IOException {
        for (int done = 0; done < target.length; ) {
            byte[] page = page();
            int from = (int) (position % PAGE_BYTES);
            int length = Math.min(target.length - done, page.length - from);
            System.arraycopy(page, from, target, done, length);
            done += length;
            position += length;
        }
        return target.length;
    }

    @Override
    public byte readByte() throws IOException {
        return page()[(int) (position++ % PAGE_BYTES)];
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /** The page that holds the byte at the position. */
    private byte[] page() throws IOException {
        if (position < 0 || ++reads > MAX_READS_PER_ITEM) {
            throw new IOException("The file's index is damaged");
        }
        long number = position / PAGE_BYTES;
        int slot = (int) (number % CACHED_PAGES);
        if (pageNumbers[slot] != number) {
            pages[slot] =
                    Channels.newInputStream(file.position(number * PAGE_BYTES)).readNBytes(PAGE_BYTES);
            pageNumbers[slot] = number;
        }
        if (position % PAGE_BYTES >= pages[slot].length) {
            throw new EOFException("The file has been cut short");
        }
        return pages[slot];
    }
}
