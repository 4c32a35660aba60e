package org.mailfathom.notes.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Utf8;
import com.google.common.collect.Iterables;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.zip.UnicodePathExtraField;
import org.apache.commons.compress.archivers.zip.X000A_NTFS;
import org.apache.commons.compress.archivers.zip.X5455_ExtendedTimestamp;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.io.channels.FilterSeekableByteChannel;
import org.apache.commons.io.input.ChecksumInputStream;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;

/** Lists the files of a zip for an import. Nothing is unpacked to the disk, and the files can be read until it is closed. */
public final class ZipLister implements Closeable {
    /** What the directory at a zip's end may take for each allowed file. */
    private static final int DIRECTORY_BYTES_PER_FILE = 250;

    /** Text packs to about a third. A zip is a bomb if its notes pass both this ratio and this size. */
    private static final int MAX_RATIO = 100;

    private static final long BOMB_BYTES = 64_000_000;

    /** A name that is not UTF-8 is in this charset (PKWARE APPNOTE, appendix D). */
    private static final Charset CP437 = Charset.forName("IBM437");

    private static final Splitter PARTS = Splitter.on(CharMatcher.anyOf("/\\")).omitEmptyStrings();

    /** The library reads the whole directory into memory before anybody can count its entries, so this stops it. */
    private static final class BoundedChannel extends FilterSeekableByteChannel<FileChannel> {
        private final ImportLimits limits;
        private long remaining;

        BoundedChannel(FileChannel channel, ImportLimits limits) {
            super(channel);
            this.limits = limits;
            this.remaining = (1 << 20) + (long) DIRECTORY_BYTES_PER_FILE * limits.maxFiles();
        }

        @Override
        public int read(ByteBuffer target) throws IOException {
            remaining -= target.remaining();
            if (remaining < 0) {
                throw limits.tooManyFiles();
            }
            return super.read(target);
        }
    }

    private final FileChannel channel;
    private final ImportLimits limits;

    public ZipLister(Path file, ImportLimits limits) throws IOException {
        this(FileChannel.open(file), limits);
    }

    private ZipLister(FileChannel channel, ImportLimits limits) {
        this.channel = channel;
        this.limits = limits;
    }

    /** A zip is read from its end, so an upload is copied first. The copy loses its name at once, and so is never left behind. */
    static ZipLister ofCopy(SourceFile upload, ImportLimits limits) throws IOException {
        FileChannel copy = FileChannel.open(
                Files.createTempFile("mailfathom", ".zip"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        try (InputStream in = upload.content().open()) {
            in.transferTo(Channels.newOutputStream(copy));
            return new ZipLister(copy.position(0), limits);
        } catch (IOException | RuntimeException e) {
            copy.close();
            throw e;
        }
    }

    public static boolean isZip(String fileName) {
        return Texts.caseless(fileName).endsWith(".zip");
    }

    /**
     * If everything lies in one directory, as when a folder was packed, that directory is the top.
     *
     * @param zone of the times that the zip gives with no offset
     */
    public List<SourceFile> list(ZoneId zone) throws IOException {
        ZipFile zip = open();
        List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
        limits.checkFileCount(entries.size());
        // Files that overlap would have the same bytes unpacked again and again.
        if (entries.stream().mapToDouble(ZipArchiveEntry::getCompressedSize).sum() > channel.size()) {
            throw damaged();
        }
        Map<String, SourceFile> files = new HashMap<>();
        List<SourceFile> refused = new ArrayList<>();
        for (ZipArchiveEntry entry : entries) {
            String name = nameOf(entry);
            List<String> parts =
                    PARTS.splitToStream(name).filter(part -> !part.equals(".")).toList();
            if (parts.stream().anyMatch(HiddenPaths::isLitter)) {
                continue;
            }
            int hidden = Iterables.indexOf(parts, HiddenPaths::isHidden);
            if (parts.contains("..") || name.matches("(?s)([/\\\\]|[A-Za-z]:[/\\\\]).+")) {
                refused.add(SourceFile.unreadable(name, "Its path leads out of the zip."));
            } else if (hidden >= 0) {
                files.computeIfAbsent(String.join("/", parts.subList(0, hidden + 1)), HiddenPaths::skipped);
            } else if (!parts.isEmpty() && !name.endsWith("/") && !name.endsWith("\\")) {
                String path = String.join("/", parts);
                if (files.putIfAbsent(path, fileOf(zip, entry, path, zone)) != null) {
                    refused.add(SourceFile.unreadable(name, "The zip has another file of this name."));
                }
            }
        }
        requireNoBomb(files.values());
        return Stream.concat(withoutTopDirectory(files.values()), refused.stream())
                .toList();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private ZipFile open() {
        var bounded = new BoundedChannel(channel, limits);
        try {
            ZipFile zip = ZipFile.builder()
                    .setSeekableByteChannel(bounded)
                    .setIgnoreLocalFileHeader(true)
                    .get();
            bounded.remaining = Long.MAX_VALUE;
            return zip;
        } catch (IOException | IllegalArgumentException unreadable) {
            throw damaged();
        }
    }

    private static Refusal damaged() {
        return Refusal.invalidArgument("That is not a zip, or it is damaged or cut short. Nothing was imported.");
    }

    /** macOS and Linux write UTF-8 without setting the flag that says so. */
    private static String nameOf(ZipArchiveEntry entry) {
        if (Utf8.isWellFormed(entry.getRawName())) {
            return new String(entry.getRawName(), UTF_8);
        }
        return entry.getExtraField(UnicodePathExtraField.UPATH_ID) instanceof UnicodePathExtraField unicode
                ? new String(unicode.getUnicodeName(), UTF_8)
                : new String(entry.getRawName(), CP437);
    }

    private static SourceFile fileOf(ZipFile zip, ZipArchiveEntry entry, String path, ZoneId zone) {
        if (entry.isUnixSymlink()) {
            return SourceFile.unreadable(path, SourceFile.IS_LINK);
        }
        if (entry.getGeneralPurposeBit().usesEncryption()) {
            return SourceFile.unreadable(path, "It is encrypted. Pack it again with no password.");
        }
        if (!Set.of(ZipMethod.STORED.getCode(), ZipMethod.DEFLATED.getCode(), ZipMethod.ENHANCED_DEFLATED.getCode())
                .contains(entry.getMethod())) {
            return SourceFile.unreadable(path, "It is packed by an unusual method. Pack it again with Deflate.");
        }
        return new SourceFile(
                path,
                entry.getSize(),
                timeOf(entry, zone),
                null,
                () -> ChecksumInputStream.builder()
                        .setInputStream(zip.getInputStream(entry))
                        .setChecksum(new CRC32())
                        .setExpectedChecksumValue(entry.getCrc())
                        .setCountThreshold(entry.getSize())
                        .get());
    }

    /** With no extra field, a zip has only what its maker's clock showed, which the library reads in the JVM's zone. */
    private static Instant timeOf(ZipArchiveEntry entry, ZoneId zone) {
        Instant time = Instant.ofEpochMilli(entry.getTime());
        return entry.getExtraField(X5455_ExtendedTimestamp.HEADER_ID) != null
                        || entry.getExtraField(X000A_NTFS.HEADER_ID) != null
                ? time
                : time.atZone(ZoneId.systemDefault()).withZoneSameLocal(zone).toInstant();
    }

    private void requireNoBomb(Collection<SourceFile> files) throws IOException {
        long unpacked = NoteImport.bytesToRead(files);
        if (unpacked > BOMB_BYTES && unpacked / MAX_RATIO > channel.size()) {
            throw Refusal.of(
                    Refusal.Code.LIMIT_EXCEEDED,
                    "The zip unpacks to more than " + MAX_RATIO
                            + " times its size, which real notes never do. Nothing was imported.");
        }
    }

    private static Stream<SourceFile> withoutTopDirectory(Collection<SourceFile> files) {
        Set<String> tops = files.stream()
                .map(file -> file.path().substring(0, file.path().indexOf('/') + 1))
                .collect(toSet());
        int length = tops.size() == 1 ? Iterables.getOnlyElement(tops).length() : 0;
        return files.stream().map(file -> file.at(file.path().substring(length)));
    }
}
