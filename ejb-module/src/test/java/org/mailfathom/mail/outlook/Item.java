package org.mailfathom.mail.outlook;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.poi.hpsf.ClassID;
import org.apache.poi.poifs.filesystem.DirectoryEntry;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;

/** A message, recipient, attachment or folder for the files that tests write: values by their ids and types. */
@SuppressWarnings("ByteBufferBackingArray")
public final class Item {
    static final int FIRST_NAMED_ID = 0x8000;

    final SortedMap<Integer, byte[]> values = new TreeMap<>();
    final Map<Integer, List<byte[]>> lists = new TreeMap<>();
    final List<Item> recipients = new ArrayList<>();
    final List<Item> attachments = new ArrayList<>();
    Item embedded;

    public static Item mail(String subject) {
        return new Item()
                .text(0x001A, "IPM.Note")
                .text(0x0037, subject)
                .text(0x0042, "Kim")
                .text(0x0065, "kim@example.net")
                .time(0x0039, "2019-05-06T07:08:09Z")
                .time(0x0E06, "2019-05-06T07:09:00Z")
                .text(0x1000, "About " + subject);
    }

    public static Item file(String name, byte[] bytes) {
        return new Item().number(0x3705, 1).text(0x3707, name).bytes(0x3701, bytes);
    }

    public static Item attached(Item mail) {
        Item attachment = new Item().number(0x3705, 5).text(0x3001, "Earlier");
        attachment.embedded = mail;
        return attachment;
    }

    static int idOf(MapiObject.Named name) {
        return FIRST_NAMED_ID + List.of(MapiObject.Named.values()).indexOf(name);
    }

    public Item text(int id, String text) {
        return put(id, 0x1F, text.getBytes(UTF_16LE));
    }

    public Item text(int id, String text, String charset) {
        return put(id, 0x1E, text.getBytes(Charset.forName(charset)));
    }

    public Item bytes(int id, byte[] bytes) {
        return put(id, 0x102, bytes);
    }

    public Item number(int id, int number) {
        return put(id, 3, little(4).putInt(number).array());
    }

    public Item time(int id, String time) {
        return put(
                id,
                0x40,
                little(8)
                        .putLong((Instant.parse(time).getEpochSecond() + 11_644_473_600L) * 10_000_000)
                        .array());
    }

    public Item without(int id) {
        values.keySet().removeIf(tag -> tag >>> 16 == id);
        return this;
    }

    public Item categories(String... names) {
        lists.put(
                (idOf(MapiObject.Named.CATEGORIES) << 16) | 0x101F,
                Stream.of(names).map(name -> name.getBytes(UTF_16LE)).toList());
        return this;
    }

    public Item recipient(int type, String name, String address, String smtpAddress) {
        recipients.add(new Item()
                .number(0x0C15, type)
                .text(0x3001, name)
                .text(0x3003, address)
                .text(0x39FE, smtpAddress));
        return this;
    }

    public Item with(Item attachment) {
        attachments.add(attachment);
        return this;
    }

    /** The streams that give the named properties their ids, under the ids 2 to 4. */
    static Item nameMap() {
        var guids = new byte[2 * ClassID.LENGTH];
        new ClassID("{00062002-0000-0000-C000-000000000046}").write(guids, 0);
        new ClassID("{6ED8DA90-450B-101B-98DA-00AA003F1305}").write(guids, ClassID.LENGTH);
        ByteBuffer entries = little(8 * (MapiObject.Named.values().length + 1));
        for (MapiObject.Named name : MapiObject.Named.values()) {
            int set = switch (name.set) {
                case PUBLIC_STRINGS -> 5;
                case APPOINTMENT -> 6;
                case MEETING -> 8;
            };
            entries.putInt(name.number).putShort((short) set).putShort((short) (idOf(name) - FIRST_NAMED_ID));
        }
        return new Item()
                .bytes(2, guids)
                .bytes(3, entries.array())
                .bytes(
                        4,
                        little(20).putInt(16).put("Keywords".getBytes(UTF_16LE)).array());
    }

    public byte[] asMsg() throws IOException {
        try (var file = new POIFSFileSystem()) {
            write(file.getRoot(), 32);
            nameMap().write(file.createDirectory("__nameid_version1.0"), 0);
            var bytes = new ByteArrayOutputStream();
            file.writeFilesystem(bytes);
            return bytes.toByteArray();
        }
    }

    static ByteBuffer little(int length) {
        return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    }

    private Item put(int id, int type, byte[] bytes) {
        without(id).values.put((id << 16) | type, bytes);
        return this;
    }

    private void write(DirectoryEntry directory, int headerBytes) throws IOException {
        ByteBuffer table = little(headerBytes + 16 * values.size()).position(headerBytes);
        for (var value : values.entrySet()) {
            int type = value.getKey() & 0xFFFF;
            boolean fixed = type == 3 || type == 0x40;
            table.putInt(value.getKey()).putInt(0).put(Arrays.copyOf(fixed ? value.getValue() : new byte[0], 8));
            if (!fixed) {
                directory.createDocument(
                        "__substg1.0_%08X".formatted(value.getKey()), new ByteArrayInputStream(value.getValue()));
            }
        }
        for (var list : lists.entrySet()) {
            for (int at = 0; at < list.getValue().size(); at++) {
                directory.createDocument(
                        "__substg1.0_%08X-%08X".formatted(list.getKey(), at),
                        new ByteArrayInputStream(list.getValue().get(at)));
            }
        }
        directory.createDocument("__properties_version1.0", new ByteArrayInputStream(table.array()));
        for (int at = 0; at < recipients.size(); at++) {
            recipients.get(at).write(directory.createDirectory("__recip_version1.0_#%08X".formatted(at)), 8);
        }
        for (int at = 0; at < attachments.size(); at++) {
            attachments.get(at).write(directory.createDirectory("__attach_version1.0_#%08X".formatted(at)), 8);
        }
        if (embedded != null) {
            embedded.write(directory.createDirectory("__substg1.0_3701000D"), 24);
        }
    }
}
