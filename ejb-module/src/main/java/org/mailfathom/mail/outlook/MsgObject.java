package org.mailfathom.mail.outlook;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.io.ByteSource;
import jakarta.inject.Named;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.poi.hpsf.ClassID;
import org.apache.poi.poifs.filesystem.DirectoryEntry;
import org.apache.poi.poifs.filesystem.DocumentEntry;
import org.apache.poi.poifs.filesystem.DocumentInputStream;
import org.apache.poi.poifs.filesystem.Entry;
import org.apache.poi.poifs.filesystem.EntryUtils;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.util.LittleEndian;

/**
 * An object in a .msg file ([MS-OXMSG]), on POI's reader of compound files. POI's own reader of messages, HSMF, would
 * hold every attachment in memory.
 */
final class MsgObject implements MapiObject {
    static final String PROPERTIES = "__properties_version1.0";

    private static final String NAMES = "__nameid_version1.0";
    private static final int TOP_HEADER_BYTES = 32;
    private static final int EMBEDDED_HEADER_BYTES = 24;
    private static final int PART_HEADER_BYTES = 8;
    private static final int ENTRY_BYTES = 16;
    private static final int MAX_TABLE_BYTES = 1 << 20;
    private static final Map<PropertySet, ClassID> GUIDS = Map.of(
            PropertySet.APPOINTMENT, new ClassID("{00062002-0000-0000-C000-000000000046}"),
            PropertySet.MEETING, new ClassID("{6ED8DA90-450B-101B-98DA-00AA003F1305}"));

    private final DirectoryEntry root;
    private final DirectoryEntry directory;
    private final Map<Integer, Value> numbers = new HashMap<>();
    private final List<DirectoryEntry> attachments;

    MsgObject(DirectoryEntry root) throws IOException {
        this(root, root, TOP_HEADER_BYTES);
    }

    private MsgObject(DirectoryEntry root, DirectoryEntry directory, int headerBytes) throws IOException {
        this.root = root;
        this.directory = directory;
        this.attachments = children("__attach_version1.0_#");
        byte[] table = table(directory, PROPERTIES);
        for (int at = headerBytes; at + ENTRY_BYTES <= table.length; at += ENTRY_BYTES) {
            int type = LittleEndian.getUShort(table, at);
            int length = switch (type) {
                case 0x02, 0x0B -> 2;
                case 0x03 -> 4;
                case 0x14, 0x40 -> 8;
                default -> 0;
            };
            if (length > 0) {
                numbers.put(
                        LittleEndian.getUShort(table, at + 2),
                        new Value(type, ByteSource.wrap(table).slice(at + 8L, length)));
            }
        }
    }

    @Override
    public Optional<Value> value(int id) throws IOException {
        if (numbers.get(id) instanceof Value number) {
            return Optional.of(number);
        }
        for (int type : List.of(Value.UNICODE, Value.STRING8, Value.BINARY, Value.OBJECT)) {
            if (directory.hasEntry(nameOf(id, type))) {
                return Optional.of(new Value(type, bytesOf(directory.getEntry(nameOf(id, type)))));
            }
        }
        return Optional.empty();
    }

    @Override
    public List<Value> values(int id) throws IOException {
        List<Value> values = new ArrayList<>();
        for (int type : List.of(Value.UNICODE, Value.STRING8, Value.BINARY)) {
            for (Entry entry : entries(nameOf(id, Value.MULTIPLE | type) + "-")) {
                values.add(new Value(type, bytesOf(entry)));
            }
        }
        return values;
    }

    /** Looks the name up in the streams of [MS-OXMSG] §2.2.3. */
    @Override
    public int idOf(Named name) throws IOException {
        if (!root.hasEntry(NAMES) || !(root.getEntry(NAMES) instanceof DirectoryEntry names)) {
            return 0;
        }
        byte[] guids = table(names, nameOf(2, Value.BINARY));
        byte[] entries = table(names, nameOf(3, Value.BINARY));
        byte[] strings = table(names, nameOf(4, Value.BINARY));
        for (int at = 0; at + 8 <= entries.length; at += 8) {
            int key = LittleEndian.getInt(entries, at);
            boolean isString = (entries[at + 4] & 1) != 0;
            int guidAt = ((LittleEndian.getUShort(entries, at + 4) >> 1) - 3) * ClassID.LENGTH;
            boolean found = name == Named.CATEGORIES
                    ? isString && isNameAt(strings, key, Named.CATEGORIES_NAME)
                    : !isString
                            && key == name.number
                            && guidAt >= 0
                            && guidAt + ClassID.LENGTH <= guids.length
                            && new ClassID(guids, guidAt).equals(GUIDS.get(name.set));
            if (found) {
                return 0x8000 + LittleEndian.getUShort(entries, at + 6);
            }
        }
        return 0;
    }

    @Override
    public List<MapiObject> recipients() throws IOException {
        List<MapiObject> recipients = new ArrayList<>();
        for (DirectoryEntry child : children("__recip_version1.0_#")) {
            recipients.add(new MsgObject(root, child, PART_HEADER_BYTES));
        }
        return recipients;
    }

    @Override
    public int attachmentCount() {
        return attachments.size();
    }

    @Override
    public MapiObject attachment(int index) throws IOException {
        return new MsgObject(root, attachments.get(index), PART_HEADER_BYTES);
    }

    @Override
    public MapiObject embeddedMessage() throws IOException {
        if (directory.getEntry(nameOf(MimeBodyBuilder.ATTACHMENT_DATA, Value.OBJECT)) instanceof DirectoryEntry inner) {
            return new MsgObject(root, inner, EMBEDDED_HEADER_BYTES);
        }
        throw new IOException("The attachment holds no message");
    }

    private List<Entry> entries(String prefix) {
        return Streams.stream(directory)
                .filter(entry -> entry.getName().startsWith(prefix))
                .sorted(Comparator.comparing(Entry::getName))
                .toList();
    }

    private List<DirectoryEntry> children(String prefix) {
        return ImmutableList.copyOf(Iterables.filter(entries(prefix), DirectoryEntry.class));
    }

    private static boolean isNameAt(byte[] strings, int at, String name) {
        byte[] wanted = name.getBytes(UTF_16LE);
        return at >= 0
                && at <= strings.length - 4 - wanted.length
                && LittleEndian.getInt(strings, at) == wanted.length
                && Arrays.equals(strings, at + 4, at + 4 + wanted.length, wanted, 0, wanted.length);
    }

    private static String nameOf(int id, int type) {
        return "__substg1.0_" + HexFormat.of().withUpperCase().toHexDigits((id << 16) | type);
    }

    private static byte[] table(DirectoryEntry directory, String name) throws IOException {
        return directory.hasEntry(name)
                ? bytesOf(directory.getEntry(name)).slice(0, MAX_TABLE_BYTES).read()
                : new byte[0];
    }

    private static ByteSource bytesOf(Entry entry) {
        return new ByteSource() {
            @Override
            public InputStream openStream() throws IOException {
                return entry instanceof DirectoryEntry object
                        ? openObject(object)
                        : new DocumentInputStream((DocumentEntry) entry);
            }
        };
    }

    /** An OLE object in an RTF mail wraps a picture or a file, or else is an Office document itself. */
    private static InputStream openObject(DirectoryEntry object) throws IOException {
        for (String name : List.of("CONTENTS", "Package")) {
            if (object.hasEntry(name) && object.getEntry(name) instanceof DocumentEntry wrapped) {
                return new DocumentInputStream(wrapped);
            }
        }
        if (sizeOf(object) > MapiProperties.MAX_VALUE_BYTES) {
            throw new IOException("The OLE object is too large to copy");
        }
        try (var document = new POIFSFileSystem()) {
            EntryUtils.copyNodes(object, document.getRoot());
            var bytes = new ByteArrayOutputStream();
            document.writeFilesystem(bytes);
            return new ByteArrayInputStream(bytes.toByteArray());
        }
    }

    private static long sizeOf(Entry entry) {
        return entry instanceof DirectoryEntry parent
                ? Streams.stream(parent).mapToLong(MsgObject::sizeOf).sum()
                : Integer.toUnsignedLong(((DocumentEntry) entry).getSize());
    }
}
