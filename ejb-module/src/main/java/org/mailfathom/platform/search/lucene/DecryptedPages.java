package org.mailfathom.platform.search.lucene;

import com.google.common.hash.Hashing;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.store.AlreadyClosedException;
import org.apache.lucene.store.IndexInput;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.encryption.DataKey;

/**
 * Reads an encrypted file of an index in pages, each of which is one segment of its stream. Any number of threads may use it.
 * All files share one cache, in which a page has one place, so that a look-up takes no lock.
 */
final class DecryptedPages implements Closeable {
    /** 16 MB in all. */
    private static final int CACHED_PAGES = 1 << 12;

    private static final AtomicReferenceArray<@Nullable Page> CACHE = new AtomicReferenceArray<>(CACHED_PAGES);
    private static final AtomicLong FILES_OPENED = new AtomicLong();

    /** The plain bytes from {@code start} on. They never change. */
    @SuppressWarnings("ArrayRecordComponent")
    record Page(long fileId, long start, byte[] bytes) {}

    final long length;

    private final long fileId = FILES_OPENED.incrementAndGet();
    private final int firstPlace = Hashing.murmur3_32_fixed().hashLong(fileId).asInt();
    private final IndexInput stored;
    private final DataKey key;

    /** A channel serves one thread at a time, and a new one has to derive the file's key. */
    private final Queue<SeekableByteChannel> idle = new ConcurrentLinkedQueue<>();

    private volatile boolean closed;

    DecryptedPages(IndexInput stored, DataKey key) {
        this.stored = stored;
        this.key = key;
        this.length = DataKey.plainSize(stored.length());
    }

    /** The page that holds this position, which is less than the length. */
    Page pageAt(long position) throws IOException {
        if (closed) {
            throw new AlreadyClosedException("Already closed: " + this);
        }
        long number = (position + DataKey.HEADER_BYTES) / DataKey.SEGMENT_BYTES;
        long start = Math.max(0, startOf(number));
        int place = (firstPlace + (int) number) & (CACHED_PAGES - 1);
        if (CACHE.get(place) instanceof Page cached && cached.fileId == fileId && cached.start == start) {
            return cached;
        }
        byte[] bytes = new byte[(int) (Math.min(length, startOf(number + 1)) - start)];
        read(start, bytes, 0, bytes.length);
        var page = new Page(fileId, start, bytes);
        CACHE.lazySet(place, page);
        return page;
    }

    /** Decrypts straight into the array, and leaves the cache as it is. */
    void read(long position, byte[] into, int offset, int count) throws IOException {
        try {
            SeekableByteChannel plain = idle.poll() instanceof SeekableByteChannel used
                    ? used
                    : key.decryptFile(new StoredChannel(stored.clone()));
            if (plain.position(position).read(ByteBuffer.wrap(into, offset, count)) != count) {
                throw new EOFException();
            }
            idle.add(plain);
        } catch (IOException e) {
            throw new CorruptIndexException("It cannot be decrypted", stored, e);
        }
    }

    @Override
    public void close() throws IOException {
        closed = true;
        stored.close();
    }

    @Override
    public String toString() {
        return "encrypted " + stored;
    }

    private static long startOf(long pageNumber) {
        return pageNumber * DataKey.SEGMENT_BYTES - DataKey.HEADER_BYTES;
    }

    /** The stored bytes, as Tink takes them. */
    private record StoredChannel(IndexInput input) implements SeekableByteChannel {
        @Override
        public int read(ByteBuffer target) throws IOException {
            int count = (int) Math.min(target.remaining(), size() - position());
            if (count == 0 && target.hasRemaining()) {
                return -1;
            }
            int offset = target.arrayOffset() + target.position();
            input.readBytes(target.array(), offset, count);
            target.position(target.position() + count);
            return count;
        }

        @Override
        public long position() {
            return input.getFilePointer();
        }

        @Override
        public SeekableByteChannel position(long position) throws IOException {
            input.seek(position);
            return this;
        }

        @Override
        public long size() {
            return input.length();
        }

        @Override
        public int write(ByteBuffer source) {
            throw new NonWritableChannelException();
        }

        @Override
        public SeekableByteChannel truncate(long size) {
            throw new NonWritableChannelException();
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        /** A clone of an input is never closed. */
        @Override
        public void close() {}
    }
}
