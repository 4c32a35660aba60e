package org.mailfathom.platform.cli.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdOutputStream;
import com.google.common.io.ByteStreams;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.function.LongConsumer;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.mailfathom.platform.core.Json;

/**
 * Writes the format of a backup, which is a tar under zstd. Its entries are, in this order:
 *
 * <ul>
 *   <li>the manifest;
 *   <li>{@code blob-ids}, with the id of each blob that the rows name and the chain holds, in rising order;
 *   <li>the home's files, under {@code home/};
 *   <li>one stream of blobs, cut into entries under {@code blobs/}, since tar needs an entry's size first, and pads each.
 * </ul>
 *
 * <p>The blobs are in the order of their ids. Each is its id, any number of pieces with their lengths, and a length of 0.
 * The id {@link #END} ends the stream.
 */
final class ArchiveWriter implements Closeable {
    static final String IDS = "blob-ids";
    static final String HOME = "home/";
    static final String BLOBS = "blobs/";
    static final long END = 0;

    private static final int ENTRY_BYTES = 1 << 20;

    private final ZstdOutputStream zstd;
    private final TarArchiveOutputStream tar;
    private final LongConsumer written;
    private final ByteArrayOutputStream entry = new ByteArrayOutputStream();
    private final DataOutputStream blobs = new DataOutputStream(entry);
    private final byte[] piece = new byte[1 << 18];
    private int blobEntries;

    /** {@code written} is told the size of each further stretch of content. */
    ArchiveWriter(OutputStream out, BackupManifest manifest, long[] namedIds, LongConsumer written) throws IOException {
        this.zstd = new ZstdOutputStream(out, 3).setChecksum(true).setCloseFrameOnFlush(true);
        this.tar = new TarArchiveOutputStream(zstd, UTF_8.name());
        this.written = written;
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
        add(BackupManifest.NAME, Json.store(manifest));
        ByteBuffer ids = ByteBuffer.allocate(namedIds.length * Long.BYTES);
        ids.asLongBuffer().put(namedIds);
        add(IDS, ids.array());
    }

    /** The name is relative to the home. */
    void addFile(String name, InputStream content, long size) throws IOException {
        add(HOME + name, content, size);
    }

    void addBlob(long id, InputStream content) throws IOException {
        blobs.writeLong(id);
        for (int length; (length = content.readNBytes(piece, 0, piece.length)) > 0; ) {
            blobs.writeInt(length);
            blobs.write(piece, 0, length);
            if (entry.size() >= ENTRY_BYTES) {
                addBlobEntry();
            }
        }
        blobs.writeInt(0);
    }

    /** An archive that is closed without this is not whole. */
    void finish() throws IOException {
        blobs.writeLong(END);
        addBlobEntry();
    }

    @Override
    public void close() throws IOException {
        tar.close();
    }

    private void addBlobEntry() throws IOException {
        if (blobEntries == 0) {
            // Blobs are compressed already. At its lowest level, zstd only frames them and adds its checksum.
            zstd.flush();
            zstd.setLevel(Zstd.minCompressionLevel());
        }
        add(BLOBS + blobEntries++, entry.toByteArray());
        entry.reset();
    }

    private void add(String name, byte[] content) throws IOException {
        add(name, new ByteArrayInputStream(content), content.length);
    }

    private void add(String name, InputStream content, long size) throws IOException {
        var header = new TarArchiveEntry(name);
        header.setSize(size);
        header.setMode(0100600);
        header.setModTime(Instant.now().getEpochSecond() * 1_000);
        tar.putArchiveEntry(header);
        for (long left = size; left > 0; left -= ENTRY_BYTES) {
            written.accept(
                    ByteStreams.limit(content, Math.min(left, ENTRY_BYTES)).transferTo(tar));
        }
        tar.closeArchiveEntry();
    }
}
