package org.mailfathom.platform.search.lucene;

import java.io.EOFException;
import java.io.IOException;
import java.util.Optional;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.RandomAccessInput;
import org.apache.lucene.util.BitUtil;
import org.mailfathom.platform.encryption.DataKey;

/** Reads all or a slice of an encrypted file. It keeps the page that it used last, so most reads are from an array. */
final class DecryptingIndexInput extends IndexInput implements RandomAccessInput {
    private static final byte[] NO_PAGE = {};

    /** A read of this size is part of a scan, whose pages would only push others out of the cache. */
    private static final int MIN_UNCACHED_BYTES = 4 * DataKey.SEGMENT_BYTES;

    private final DecryptedPages pages;
    private final long offset;
    private final long length;
    private boolean ownsFile;

    /** Every position is relative to the slice. */
    private long position;

    private byte[] page = NO_PAGE;

    /** It is negative if the page begins before the slice. */
    private long pageStart;

    /** The part of the page that is within the slice. */
    private long readableStart;

    private long readableEnd;

    DecryptingIndexInput(DecryptedPages pages) {
        this(pages.toString(), pages, 0, pages.length);
        this.ownsFile = true;
    }

    private DecryptingIndexInput(String description, DecryptedPages pages, long offset, long length) {
        super(description);
        this.pages = pages;
        this.offset = offset;
        this.length = length;
    }

    @Override
    public byte readByte() throws IOException {
        byte value = readByte(position);
        position++;
        return value;
    }

    @Override
    public byte readByte(long at) throws IOException {
        if (!isOnPage(at, 1)) {
            requireWithin(at, 1);
            turnTo(at);
        }
        return page[(int) (at - pageStart)];
    }

    @Override
    public short readShort() throws IOException {
        short value = readShort(position);
        position += Short.BYTES;
        return value;
    }

    @Override
    public short readShort(long at) throws IOException {
        return isOnPage(at, Short.BYTES)
                ? (short) BitUtil.VH_LE_SHORT.get(page, (int) (at - pageStart))
                : (short) BitUtil.VH_LE_SHORT.get(bytesAt(at, Short.BYTES), 0);
    }

    @Override
    public int readInt() throws IOException {
        int value = readInt(position);
        position += Integer.BYTES;
        return value;
    }

    @Override
    public int readInt(long at) throws IOException {
        return isOnPage(at, Integer.BYTES)
                ? (int) BitUtil.VH_LE_INT.get(page, (int) (at - pageStart))
                : (int) BitUtil.VH_LE_INT.get(bytesAt(at, Integer.BYTES), 0);
    }

    @Override
    public long readLong() throws IOException {
        long value = readLong(position);
        position += Long.BYTES;
        return value;
    }

    @Override
    public long readLong(long at) throws IOException {
        return isOnPage(at, Long.BYTES)
                ? (long) BitUtil.VH_LE_LONG.get(page, (int) (at - pageStart))
                : (long) BitUtil.VH_LE_LONG.get(bytesAt(at, Long.BYTES), 0);
    }

    @Override
    public void readBytes(byte[] into, int from, int count) throws IOException {
        readBytes(position, into, from, count);
        position += count;
    }

    @Override
    public void readBytes(long at, byte[] into, int from, int count) throws IOException {
        requireWithin(at, count);
        if (count >= MIN_UNCACHED_BYTES) {
            pages.read(offset + at, into, from, count);
            return;
        }
        for (int done = 0; done < count; ) {
            long next = at + done;
            if (!isOnPage(next, 1)) {
                turnTo(next);
            }
            int step = (int) Math.min(count - done, readableEnd - next);
            System.arraycopy(page, (int) (next - pageStart), into, from + done, step);
            done += step;
        }
    }

    @Override
    public long getFilePointer() {
        return position;
    }

    @Override
    public void seek(long to) throws IOException {
        requireWithin(to, 0);
        position = to;
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public DecryptingIndexInput slice(String description, long from, long count) {
        if (from < 0 || count < 0 || count > length - from) {
            throw new IllegalArgumentException(
                    "The slice " + description + " of " + count + " bytes at " + from + " is not within " + this);
        }
        return new DecryptingIndexInput(getFullSliceDescription(description), pages, offset + from, count);
    }

    @Override
    public DecryptingIndexInput clone() {
        var clone = (DecryptingIndexInput) super.clone();
        clone.ownsFile = false;
        return clone;
    }

    @Override
    public void prefetch(long from, long count) {}

    @Override
    public Optional<Boolean> isLoaded() {
        return Optional.empty();
    }

    @Override
    public void close() throws IOException {
        if (ownsFile) {
            readableEnd = 0;
            pages.close();
        }
    }

    private boolean isOnPage(long at, int count) {
        return at >= readableStart && at <= readableEnd - count;
    }

    private byte[] bytesAt(long at, int count) throws IOException {
        byte[] bytes = new byte[count];
        readBytes(at, bytes, 0, count);
        return bytes;
    }

    private void turnTo(long at) throws IOException {
        DecryptedPages.Page found = pages.pageAt(offset + at);
        page = found.bytes();
        pageStart = found.start() - offset;
        readableStart = Math.max(0, pageStart);
        readableEnd = Math.min(length, pageStart + page.length);
    }

    private void requireWithin(long at, int count) throws EOFException {
        if (at < 0) {
            throw new IllegalArgumentException("The position " + at + " in " + this + " is negative");
        }
        if (at > length - count) {
            throw new EOFException("A read at " + at + " passes the end of " + this);
        }
    }
}
