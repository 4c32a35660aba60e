package org.mailfathom.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.sevenz.SevenZArchiveEntry;
import org.apache.commons.compress.archivers.sevenz.SevenZOutputFile;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;

/** Packs files for a test to attach. */
public final class Archives {
    private Archives() {}

    public static byte[] zip(Map<String, byte[]> files) throws IOException {
        return zip(files, UTF_8);
    }

    /** With any charset but UTF-8, the archive does not say which it is. */
    public static byte[] zip(Map<String, byte[]> files, Charset names) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes, names)) {
            for (var file : files.entrySet()) {
                zip.putNextEntry(new ZipEntry(file.getKey()));
                zip.write(file.getValue());
            }
        }
        return bytes.toByteArray();
    }

    /** Sets the flag of encryption on the last file. */
    public static byte[] markedEncrypted(byte[] zip) {
        byte[] marked = zip.clone();
        marked[lastDirectoryEntry(zip) + 8] |= 1;
        return marked;
    }

    /** Has the directory of an archive with one file list its bytes many times. */
    public static byte[] overlapping(byte[] zip, int times) {
        int entry = lastDirectoryEntry(zip);
        int end = zip.length - 22;
        var bytes = new ByteArrayOutputStream();
        bytes.write(zip, 0, entry);
        for (int count = 0; count < times; count++) {
            bytes.write(zip, entry, end - entry);
        }
        bytes.writeBytes(little(22)
                .put(zip, end, 22)
                .putShort(8, (short) times)
                .putShort(10, (short) times)
                .putInt(12, times * (end - entry))
                .array());
        return bytes.toByteArray();
    }

    public static byte[] sevenZip(Map<String, byte[]> files) throws IOException {
        var channel = new SeekableInMemoryByteChannel();
        try (var archive = new SevenZOutputFile(channel)) {
            for (var file : files.entrySet()) {
                var entry = new SevenZArchiveEntry();
                entry.setName(file.getKey());
                archive.putArchiveEntry(entry);
                archive.write(file.getValue());
                archive.closeArchiveEntry();
            }
            archive.finish();
            return Arrays.copyOf(channel.array(), (int) channel.size());
        }
    }

    public static byte[] tar(Map<String, byte[]> files) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var archive = new TarArchiveOutputStream(bytes, UTF_8.name())) {
            for (var file : files.entrySet()) {
                var entry = new TarArchiveEntry(file.getKey());
                entry.setSize(file.getValue().length);
                archive.putArchiveEntry(entry);
                archive.write(file.getValue());
                archive.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }

    /** The format is named as in {@link CompressorStreamFactory}. */
    public static byte[] compressed(String format, byte[] content) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (OutputStream out = new CompressorStreamFactory().createCompressorOutputStream(format, bytes)) {
            out.write(content);
        }
        return bytes.toByteArray();
    }

    /** One file, stored with no compression in the format of RAR 4. */
    public static byte[] rar4(String name, byte[] content) {
        byte[] rawName = name.getBytes(UTF_8);
        byte[] main = little(11)
                .put((byte) 0x73)
                .putShort((short) 0)
                .putShort((short) 13)
                .array();
        byte[] file = little(30 + rawName.length)
                .put((byte) 0x74)
                .putShort((short) 0x8000)
                .putShort((short) (32 + rawName.length))
                .putInt(content.length)
                .putInt(content.length)
                .put((byte) 2)
                .putInt(crc(content))
                .putInt(0x5021_0000)
                .put((byte) 20)
                .put((byte) 0x30)
                .putShort((short) rawName.length)
                .putInt(0x20)
                .put(rawName)
                .array();
        return Bytes.concat(
                HexFormat.of().parseHex("526172211a0700"),
                little(2).putShort((short) crc(main)).array(),
                main,
                little(2).putShort((short) crc(file)).array(),
                file,
                content);
    }

    /** The same in the format of RAR 5, for a name and a content of up to 100 bytes. */
    public static byte[] rar5(String name, byte[] content) {
        byte[] rawName = name.getBytes(UTF_8);
        byte size = (byte) content.length;
        byte[] file = Bytes.concat(
                new byte[] {2, 2, size, 4, size, 0x20},
                little(4).putInt(crc(content)).array(),
                new byte[] {0, 0, (byte) rawName.length},
                rawName);
        return Bytes.concat(
                HexFormat.of().parseHex("526172211a070100"),
                rar5Header(new byte[] {1, 0, 0}),
                rar5Header(file),
                content,
                rar5Header(new byte[] {5, 0, 0}));
    }

    private static byte[] rar5Header(byte[] fields) {
        byte[] sized = Bytes.concat(new byte[] {(byte) fields.length}, fields);
        return Bytes.concat(little(4).putInt(crc(sized)).array(), sized);
    }

    private static int lastDirectoryEntry(byte[] zip) {
        return new String(zip, ISO_8859_1).lastIndexOf("PK\1\2");
    }

    private static int crc(byte[] bytes) {
        return Hashing.crc32().hashBytes(bytes).asInt();
    }

    private static ByteBuffer little(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }
}
