package org.mailfathom.mail.outlook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.DeflaterOutputStream;

/** Writes as much of [MS-PST] as a reader needs. It leaves out checksums, allocation maps and the folders' tables, so Outlook would not open its files. */
@SuppressWarnings("ByteBufferBackingArray")
public final class PstWriter implements Closeable {
    public static final int TOP = 0x8022;

    private static final int BLOCK_BYTES = 8176;
    private static final int BLOCKS_IN_A_LIST = 1000;

    public enum Format {
        ANSI(14, 4, 496, 500),
        UNICODE(23, 8, 488, 496),
        /** An OST of Outlook 2013 or later, with large pages and packed blocks. */
        OST(36, 8, 4056, 4072);

        final int version;
        final int word;
        final int countAt;
        final int typeAt;

        Format(int version, int word, int countAt, int typeAt) {
            this.version = version;
            this.word = word;
            this.countAt = countAt;
            this.typeAt = typeAt;
        }
    }

    private record Node(long data, long subnodes) {}

    private final FileChannel file;
    private final Format format;
    private final SortedMap<Long, byte[]> blocks = new TreeMap<>();
    private final SortedMap<Long, byte[]> nodes = new TreeMap<>();
    private final Item store = new Item().bytes(0x35E0, entryId(TOP));
    private int lastNumber = 0x1000;

    public PstWriter(Path path, Format format) throws IOException {
        this.file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)
                .position(1024);
        this.format = format;
        node(0x61, 0, object(Item.nameMap()));
        node(0x122, 0x122, object(new Item().text(0x3001, "")));
        node(TOP, 0x122, object(new Item().text(0x3001, "Top of Personal Folders")));
    }

    public int folder(int parent, String name) throws IOException {
        return node(nextId(2), parent, object(new Item().text(0x3001, name)));
    }

    public void markAsTrash(int folder) {
        store.bytes(0x35E3, entryId(folder));
    }

    public void add(int folder, Item message) throws IOException {
        node(nextId(4), folder, object(message));
    }

    /** Adds an item whose block is missing. */
    public void addDamaged(int folder) {
        node(nextId(4), folder, new Node(0x7FFF_FFF0, 0));
    }

    @Override
    public void close() throws IOException {
        node(0x21, 0, object(store));
        long nodeRoot = tree(nodes, 0x81, 0);
        long blockRoot = tree(blocks, 0x80, 0);
        ByteBuffer header = Item.little(1024).put("!BDN".getBytes(UTF_8)).put(10, (byte) format.version);
        header.put(format == Format.ANSI ? 188 : 224, words(nodeRoot))
                .put(format == Format.ANSI ? 196 : 240, words(blockRoot));
        file.write(header.rewind(), 0);
        file.close();
    }

    private static byte[] entryId(int id) {
        return Item.little(24).putInt(20, id).array();
    }

    private int nextId(int type) {
        return (++lastNumber << 5) | type;
    }

    private int node(int id, int parent, Node node) {
        nodes.put((long) id, words(id, node.data(), node.subnodes(), parent));
        return id;
    }

    private Node object(Item item) throws IOException {
        Map<Integer, Node> subnodes = new TreeMap<>();
        Map<Integer, byte[]> values = new TreeMap<>(item.values);
        item.lists.forEach((tag, list) -> {
            ByteBuffer offsets = Item.little(4 + 4 * list.size()).putInt(list.size());
            int at = offsets.capacity();
            for (byte[] value : list) {
                offsets.putInt(at);
                at += value.length;
            }
            values.put(tag, Bytes.concat(offsets.array(), Bytes.concat(list.toArray(byte[][]::new))));
        });
        if (item.embedded != null) {
            int id = nextId(4);
            subnodes.put(id, object(item.embedded));
            values.put(0x3701000D, Item.little(8).putInt(id).array());
        }
        if (!item.recipients.isEmpty()) {
            subnodes.put(0x692, table(item.recipients));
        }
        List<Item> rows = new ArrayList<>();
        for (Item attachment : item.attachments) {
            int id = nextId(5);
            subnodes.put(id, object(attachment));
            rows.add(new Item().number(0x67F2, id));
        }
        if (!rows.isEmpty()) {
            subnodes.put(0x671, table(rows));
        }
        ByteBuffer entries = Item.little(8 * values.size());
        List<byte[]> heap = Lists.newArrayList(new byte[] {(byte) 0xB5, 2, 6, 0, 0x40, 0, 0, 0}, entries.array());
        for (var value : values.entrySet()) {
            entries.putShort((short) (value.getKey() >>> 16))
                    .putShort(value.getKey().shortValue());
            if (value.getValue().length > 1_000) {
                int id = nextId(0x1F);
                subnodes.put(id, new Node(data(value.getValue()), 0));
                entries.putInt(id);
            } else {
                entries.putInt(cell(value.getKey(), value.getValue(), heap));
            }
        }
        var list = new ByteArrayOutputStream();
        list.writeBytes(words(2 | (subnodes.size() << 16)));
        subnodes.forEach((id, node) -> list.writeBytes(words(id, node.data(), node.subnodes())));
        return new Node(heap(0xBC, 0x20, heap), subnodes.isEmpty() ? 0 : block(list.toByteArray(), true));
    }

    /** All rows have the columns of the first. */
    private Node table(List<Item> rows) throws IOException {
        List<Integer> tags = List.copyOf(rows.getFirst().values.keySet());
        short cellBytes = (short) (4 * tags.size());
        ByteBuffer info = Item.little(22 + 8 * tags.size()).put((byte) 0x7C).put((byte) tags.size());
        info.putShort(cellBytes).putShort(cellBytes).putShort(cellBytes).putShort((short) (cellBytes + 1));
        info.putInt(0x20).putInt(0x60).putInt(0);
        for (int at = 0; at < tags.size(); at++) {
            info.putInt(tags.get(at)).putShort((short) (4 * at)).put((byte) 4).put((byte) at);
        }
        ByteBuffer cells = Item.little(rows.size() * (cellBytes + 1));
        List<byte[]> heap =
                Lists.newArrayList(new byte[] {(byte) 0xB5, 4, 4, 0, 0, 0, 0, 0}, info.array(), cells.array());
        for (Item row : rows) {
            tags.forEach(tag -> cells.putInt(cell(tag, row.values.get(tag), heap)));
            cells.put((byte) 0xFF);
        }
        return new Node(heap(0x7C, 0x40, heap), 0);
    }

    private static int cell(int tag, byte[] value, List<byte[]> heap) {
        if ((tag & 0xFFFF) == 3) {
            return Item.little(4).put(value).getInt(0);
        }
        heap.add(value);
        return heap.size() << 5;
    }

    private long heap(int kind, int root, List<byte[]> allocations) throws IOException {
        byte[] all = Bytes.concat(allocations.toArray(byte[][]::new));
        ByteBuffer heap = Item.little(12 + all.length + 6 + 2 * allocations.size());
        heap.putShort((short) (12 + all.length))
                .put((byte) 0xEC)
                .put((byte) kind)
                .putInt(root)
                .putInt(0)
                .put(all);
        heap.putInt(allocations.size()).putShort((short) 12);
        int end = 12;
        for (byte[] allocation : allocations) {
            end += allocation.length;
            heap.putShort((short) end);
        }
        return block(heap.array(), false);
    }

    private long data(byte[] bytes) throws IOException {
        if (bytes.length <= BLOCK_BYTES) {
            return block(bytes, false);
        }
        int level = bytes.length > BLOCK_BYTES * BLOCKS_IN_A_LIST ? 2 : 1;
        int step = level == 2 ? BLOCK_BYTES * BLOCKS_IN_A_LIST : BLOCK_BYTES;
        var ids = new long[Math.ceilDiv(bytes.length, step)];
        for (int at = 0; at < ids.length; at++) {
            ids[at] = data(Arrays.copyOfRange(bytes, at * step, Math.min(bytes.length, (at + 1) * step)));
        }
        ByteBuffer head = Item.little(8)
                .put((byte) 1)
                .put((byte) level)
                .putShort((short) ids.length)
                .putInt(bytes.length);
        return block(Bytes.concat(head.array(), words(ids)), true);
    }

    private long block(byte[] bytes, boolean internal) throws IOException {
        var packed = new ByteArrayOutputStream();
        if (format == Format.OST && !internal) {
            try (var out = new DeflaterOutputStream(packed)) {
                out.write(bytes);
            }
        }
        byte[] stored = packed.size() > 0 && packed.size() < bytes.length ? packed.toByteArray() : bytes;
        long id = 4L * (blocks.size() + 1) + (internal ? 2 : 0);
        blocks.put(id, words(id, append(stored), stored.length));
        return id;
    }

    private long tree(SortedMap<Long, byte[]> entries, int type, int level) throws IOException {
        int entryBytes = entries.get(entries.firstKey()).length;
        SortedMap<Long, byte[]> above = new TreeMap<>();
        long offset = 0;
        for (List<Long> keys : Iterables.partition(entries.keySet(), format.countAt / entryBytes)) {
            ByteBuffer page = Item.little(format.typeAt + 16);
            keys.forEach(key -> page.put(entries.get(key)));
            page.position(format.countAt)
                    .put((byte) keys.size())
                    .position(format.countAt + (format == Format.OST ? 4 : 2));
            page.put((byte) entryBytes)
                    .put((byte) level)
                    .position(format.typeAt)
                    .put((byte) type)
                    .put((byte) type);
            offset = append(page.array());
            above.put(keys.getFirst(), words(keys.getFirst(), 0, offset));
        }
        return above.size() == 1 ? offset : tree(above, type, level + 1);
    }

    private long append(byte[] bytes) throws IOException {
        long offset = file.position();
        file.write(ByteBuffer.wrap(bytes));
        return offset;
    }

    private byte[] words(long... numbers) {
        ByteBuffer bytes = Item.little(format.word * numbers.length);
        for (long number : numbers) {
            bytes.put(Item.little(8).putLong(number).array(), 0, format.word);
        }
        return bytes.array();
    }
}
