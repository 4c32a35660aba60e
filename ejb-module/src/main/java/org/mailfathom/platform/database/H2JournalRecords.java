package org.mailfathom.platform.database;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32C;

/**
 * The format of an {@link H2Journal}'s own file: a start, and then writes and seals. Each record ends in a checksum of all that
 * came before it, so the records end where one is torn, or is left from an earlier start. One thread at a time appends.
 */
final class H2JournalRecords {
    static final int BUFFER_BYTES = 128 * 1024;

    private static final long MAGIC = 0x4d46_4a52_4e4c_0001L;
    private static final int START_BYTES = 2 * Long.BYTES + Integer.BYTES;
    private static final int HEAD_BYTES = Long.BYTES + Integer.BYTES;

    /** In the place of a write's length. */
    private static final int SEAL = -1;

    /** Bytes for that position of the database's file, which lie at that offset of the journal. */
    record Write(long position, int length, long offset) {}

    /**
     * The writes up to the last seal.
     *
     * @param stamp what the start was given
     * @param size of the database's file after those writes
     */
    record Sealed(int stamp, List<Write> writes, long size) {}

    private final FileChannel channel;
    private final CRC32C checksum = new CRC32C();
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
    private long end;

    H2JournalRecords(FileChannel channel) {
        this.channel = channel;
    }

    /** Where the next record goes. */
    long end() {
        return end + buffer.position();
    }

    /** Begins again at the start of the file, which voids all earlier records. */
    void start(int stamp) throws IOException {
        end = 0;
        checksum.reset();
        buffer.clear();
        put(ByteBuffer.allocate(START_BYTES)
                .putLong(MAGIC)
                .putLong(ThreadLocalRandom.current().nextLong())
                .putInt(stamp)
                .flip());
    }

    Write append(long position, ByteBuffer bytes) throws IOException {
        var write = new Write(position, bytes.remaining(), end() + HEAD_BYTES);
        putRecord(position, write.length(), bytes);
        return write;
    }

    void seal(long size) throws IOException {
        putRecord(size, SEAL, ByteBuffer.allocate(0));
    }

    /** Empty if the file has no sealed record. */
    Optional<Sealed> readSealed() throws IOException {
        long length = channel.size();
        checksum.reset();
        if (length < START_BYTES || take(0, START_BYTES).getLong() != MAGIC) {
            return Optional.empty();
        }
        int stamp = buffer.getInt(2 * Long.BYTES);
        List<Write> writes = new ArrayList<>();
        int sealedCount = 0;
        long size = -1;
        for (long at = START_BYTES; at + HEAD_BYTES <= length; at += Integer.BYTES) {
            long position = take(at, HEAD_BYTES).getLong();
            int count = buffer.getInt();
            at += HEAD_BYTES;
            var write = new Write(position, Math.max(count, 0), at);
            long stop = at + write.length();
            if (stop + Integer.BYTES > length) {
                break;
            }
            while (at < stop) {
                at += take(at, (int) Math.min(BUFFER_BYTES, stop - at)).remaining();
            }
            if ((int) checksum.getValue()
                    != read(channel, buffer.clear().limit(Integer.BYTES), at).getInt()) {
                break;
            }
            if (count == SEAL) {
                sealedCount = writes.size();
                size = position;
            } else {
                writes.add(write);
            }
        }
        buffer.clear();
        return size < 0 ? Optional.empty() : Optional.of(new Sealed(stamp, writes.subList(0, sealedCount), size));
    }

    /** Fills the buffer as far as the file goes, and flips it. */
    static ByteBuffer read(FileChannel from, ByteBuffer buffer, long position) throws IOException {
        int count = 0;
        while (buffer.hasRemaining() && count >= 0) {
            count = from.read(buffer, position + buffer.position());
        }
        return buffer.flip();
    }

    static void write(FileChannel to, ByteBuffer buffer, long position) throws IOException {
        while (buffer.hasRemaining()) {
            to.write(buffer, position + buffer.position());
        }
    }

    private ByteBuffer take(long position, int length) throws IOException {
        checksum.update(read(channel, buffer.clear().limit(length), position));
        return buffer.rewind();
    }

    private void putRecord(long position, int length, ByteBuffer bytes) throws IOException {
        put(ByteBuffer.allocate(HEAD_BYTES).putLong(position).putInt(length).flip());
        put(bytes);
        if (buffer.remaining() < Integer.BYTES) {
            flush();
        }
        buffer.putInt((int) checksum.getValue());
        flush();
    }

    private void put(ByteBuffer bytes) throws IOException {
        checksum.update(bytes.duplicate());
        while (bytes.hasRemaining()) {
            if (!buffer.hasRemaining()) {
                flush();
            }
            int count = Math.min(bytes.remaining(), buffer.remaining());
            buffer.put(bytes.slice(bytes.position(), count));
            bytes.position(bytes.position() + count);
        }
    }

    private void flush() throws IOException {
        write(channel, buffer.flip(), end);
        end += buffer.limit();
        buffer.clear();
    }
}
