package org.mailfathom.platform.blobs;

import com.google.common.primitives.Longs;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Knows where each blob of one pack is, and so the format of a pack. A pack is a row of records. Each has a checksum, a slot and
 * a length, of 4, 2 and 4 bytes, and then the blob. A sealed pack ends with the offset and size of each slot's record, their
 * count, and a checksum of these. A pack with no such end is indexed by reading all of it.
 */
final class PackIndex {
    static final int HEADER_BYTES = 10;

    /** For each slot, its record's offset in the high half and its size in the low one, or 0. */
    private long[] records = new long[0];

    private int slots;

    static byte[] recordOf(int slot, byte[] blob) {
        ByteBuffer record = ByteBuffer.allocate(HEADER_BYTES + blob.length);
        record.putInt(0).putShort((short) slot).putInt(blob.length).put(blob);
        return record.putInt(0, checksum(record.array(), Integer.BYTES, record.capacity()))
                .array();
    }

    static boolean isIntact(byte[] record, int slot) {
        ByteBuffer header = ByteBuffer.wrap(record);
        return header.getInt() == checksum(record, Integer.BYTES, record.length) && header.getShort() == slot;
    }

    static PackIndex read(RandomAccessFile pack, boolean sealed) throws IOException {
        return sealed && fromTrailer(pack) instanceof PackIndex index ? index : fromRecords(pack);
    }

    synchronized void add(int slot, long offset, int size) {
        records = Longs.ensureCapacity(records, slot + 1, slots);
        records[slot] = (long) Math.toIntExact(offset) << Integer.SIZE | size;
        slots = Math.max(slots, slot + 1);
    }

    synchronized long offsetOf(int slot) {
        return records[slot] >>> Integer.SIZE;
    }

    /** Of the whole record. It is 0 for a slot that has none. */
    synchronized int sizeOf(int slot) {
        return slot >= 0 && slot < slots ? (int) records[slot] : 0;
    }

    synchronized int[] slots() {
        return IntStream.range(0, slots).filter(slot -> records[slot] != 0).toArray();
    }

    synchronized byte[] trailer() {
        ByteBuffer trailer = ByteBuffer.allocate((slots + 1) * Long.BYTES);
        trailer.asLongBuffer().put(records, 0, slots);
        trailer.position(slots * Long.BYTES).putInt(slots);
        return trailer.putInt(checksum(trailer.array(), 0, trailer.position())).array();
    }

    private static @Nullable PackIndex fromTrailer(RandomAccessFile pack) throws IOException {
        long length = pack.length();
        if (length < Long.BYTES) {
            return null;
        }
        pack.seek(length - Long.BYTES);
        int slots = pack.readInt();
        if (slots < 0 || slots > Short.MAX_VALUE + 1 || (slots + 1L) * Long.BYTES > length) {
            return null;
        }
        byte[] trailer = new byte[(slots + 1) * Long.BYTES];
        pack.seek(length - trailer.length);
        pack.readFully(trailer);
        int end = trailer.length - Integer.BYTES;
        if (ByteBuffer.wrap(trailer).getInt(end) != checksum(trailer, 0, end)) {
            return null;
        }
        var index = new PackIndex();
        index.slots = slots;
        index.records = new long[slots];
        ByteBuffer.wrap(trailer).asLongBuffer().get(index.records);
        return index;
    }

    /** A record that a kill or a power cut has torn is left out. No row names it, since it was never durable. */
    private static PackIndex fromRecords(RandomAccessFile pack) throws IOException {
        var index = new PackIndex();
        long length = pack.length();
        var header = ByteBuffer.allocate(HEADER_BYTES);
        for (long offset = 0; offset + HEADER_BYTES <= length; ) {
            pack.seek(offset);
            pack.readFully(header.array());
            int slot = header.getShort(Integer.BYTES);
            int size = HEADER_BYTES + header.getInt(Integer.BYTES + Short.BYTES);
            if (size < HEADER_BYTES || size > length - offset) {
                break;
            }
            byte[] record = Arrays.copyOf(header.array(), size);
            pack.readFully(record, HEADER_BYTES, size - HEADER_BYTES);
            if (slot >= 0 && index.sizeOf(slot) == 0 && isIntact(record, slot)) {
                index.add(slot, offset, size);
            }
            offset += size;
        }
        return index;
    }

    private static int checksum(byte[] bytes, int from, int to) {
        var crc = new CRC32C();
        crc.update(bytes, from, to - from);
        return (int) crc.getValue();
    }
}
