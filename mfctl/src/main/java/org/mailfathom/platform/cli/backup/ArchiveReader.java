package org.mailfathom.platform.cli.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStream;
import com.google.common.io.ByteSource;
import com.google.common.io.ByteStreams;
import com.google.common.io.CountingInputStream;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.core.DiskFullErrors;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.ProductInfo;

/** Reads what {@link ArchiveWriter} wrote, from its start to its end. It also reads format 1, which ends after the home's files. */
final class ArchiveReader implements Closeable {
    private static final int MAX_MANIFEST_BYTES = 1 << 16;

    private interface Reading<T> {
        T run() throws IOException;
    }

    final BackupManifest manifest;

    private final Path file;
    private final CountingInputStream counted;
    private final InputStream plain;
    private final TarArchiveInputStream tar;
    private final DataInputStream blobs = new DataInputStream(new BlobEntries());
    private @Nullable TarArchiveEntry entry;
    private long blobId;

    private int leftOfPiece;

    private ArchiveReader(Path file, CountingInputStream counted, InputStream plain) {
        this.file = file;
        this.counted = counted;
        this.plain = plain;
        this.tar = new TarArchiveInputStream(plain, UTF_8.name());
        this.manifest = checked(() -> {
            requireEntry(tar.getNextEntry(), BackupManifest.NAME);
            return Json.EXACT.readValue(tar.readNBytes(MAX_MANIFEST_BYTES), BackupManifest.class);
        });
        if (manifest.isNewer()) {
            throw BackupManifest.fromNewerRelease();
        }
    }

    /** Reads the manifest, and no more. */
    static ArchiveReader open(Path file, @Nullable BackupEncryption encryption) throws IOException {
        if (BackupEncryption.isEncrypted(file) != (encryption != null)) {
            throw new CommandException(
                    file + (encryption == null ? " is" : " is not") + " encrypted, unlike the rest of the chain.");
        }
        var counted = new CountingInputStream(new BufferedInputStream(Files.newInputStream(file), 1 << 16));
        InputStream outermost = counted;
        try {
            if (encryption != null) {
                outermost = encryption
                        .decrypt(counted)
                        .orElseThrow(
                                () -> new CommandException("The passphrase is wrong, or " + file + " is damaged."));
            }
            outermost = new BufferedInputStream(new ZstdInputStream(outermost), 1 << 16);
            return new ArchiveReader(file, counted, outermost);
        } catch (IOException | RuntimeException e) {
            outermost.close();
            throw e;
        }
    }

    static CommandException damaged(Path file) {
        return new CommandException(file + " is damaged or cut short, or is no backup of " + ProductInfo.NAME + "'s.");
    }

    /** How many bytes of the file have been read. */
    long position() {
        return counted.getCount();
    }

    /** The ids of the blobs that this backup's rows name. Call it before any of the later parts is read. */
    long[] namedIds() {
        return !manifest.hasBlobs()
                ? new long[0]
                : checked(() -> {
                    requireEntry(tar.getNextEntry(), ArchiveWriter.IDS);
                    LongBuffer stored = ByteBuffer.wrap(tar.readAllBytes()).asLongBuffer();
                    long[] ids = new long[stored.remaining()];
                    stored.get(ids);
                    return ids;
                });
    }

    /** Reads up to the blobs. It writes the home's files into that directory, if there is one. */
    void readFiles(@Nullable Path target, Runnable onProgress) {
        checked(() -> {
            for (entry = tar.getNextEntry(); entry != null && !isOfBlobs(entry); entry = tar.getNextEntry()) {
                if (target != null) {
                    try (FileChannel out = create(target, entry)) {
                        while (ByteStreams.limit(tar, 1 << 20).transferTo(Channels.newOutputStream(out)) > 0) {
                            onProgress.run();
                        }
                        out.force(true);
                    }
                }
            }
            return true;
        });
    }

    /** Goes to the next blob, and says whether there is one. After the last, it checks the archive's end. */
    boolean nextBlob() {
        return checked(() -> {
            while (leftOfPiece > 0) {
                blobs.skipNBytes(leftOfPiece);
                leftOfPiece = blobs.readInt();
            }
            blobId = manifest.hasBlobs() ? blobs.readLong() : ArchiveWriter.END;
            if (blobId == ArchiveWriter.END) {
                // The checksum stands at the very end.
                plain.transferTo(OutputStream.nullOutputStream());
                return false;
            }
            leftOfPiece = blobs.readInt();

            return true;
        });
    }

    long blobId() {
        return blobId;
    }

    /** The bytes of this blob, which can be read once. */
    ByteSource blob() {
        return new ByteSource() {
            @Override
            public InputStream openStream() {
                return new BulkInputStream() {
                    @Override
                    public int read(byte[] into, int offset, int length) {
                        return leftOfPiece <= 0
                                ? -1
                                : checked(() -> {
                                    int taken = Math.min(length, leftOfPiece);
                                    blobs.readFully(into, offset, taken);
                                    leftOfPiece = taken == leftOfPiece ? blobs.readInt() : leftOfPiece - taken;
                                    return taken;
                                });
                    }
                };
            }
        };
    }

    @Override
    public void close() throws IOException {
        tar.close();
    }

    private boolean isOfBlobs(TarArchiveEntry candidate) {
        return manifest.hasBlobs() && candidate.getName().startsWith(ArchiveWriter.BLOBS);
    }

    private void requireEntry(@Nullable TarArchiveEntry found, String name) {
        if (found == null || !found.getName().equals(name)) {
            throw damaged(file);
        }
    }

    private FileChannel create(Path target, TarArchiveEntry of) throws IOException {
        Path created = target.resolve(of.getName().replaceFirst("^" + ArchiveWriter.HOME, ""))
                .normalize();
        if (!of.getName().startsWith(ArchiveWriter.HOME)
                || !of.isFile()
                || of.isLink()
                || of.isSymbolicLink()
                || !created.startsWith(target)
                || created.equals(target)
                || created.startsWith(new Home(target).run())) {
            throw damaged(file);
        }
        Files.createDirectories(created.getParent());
        return FileChannel.open(
                created,
                Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    private <T> T checked(Reading<T> reading) {
        try {
            return reading.run();
        } catch (AccessDeniedException denied) {
            throw new CommandException("This user may not use " + denied.getFile());
        } catch (IOException e) {
            throw DiskFullErrors.isCauseOf(e) ? new UncheckedIOException(e) : damaged(file);
        } catch (IllegalArgumentException e) {
            throw damaged(file);
        }
    }

    private abstract static class BulkInputStream extends InputStream {
        @Override
        public abstract int read(byte[] into, int offset, int length) throws IOException;

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }
    }

    /** The entries under {@code blobs/}, as one stream. */
    private final class BlobEntries extends BulkInputStream {
        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            for (; entry != null && isOfBlobs(entry); entry = tar.getNextEntry()) {
                int read = tar.read(into, offset, length);
                if (read >= 0) {
                    return read;
                }
            }
            return -1;
        }
    }
}
