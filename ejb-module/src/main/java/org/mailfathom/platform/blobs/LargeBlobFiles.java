package org.mailfathom.platform.blobs;

import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.core.DurableFiles;
import org.mailfathom.platform.database.DiskSpace;

/** Keeps each large blob as a file of its own, so that removing it rewrites nothing. */
final class LargeBlobFiles implements LargeBlobs {
    private final Path directory;
    private final DiskSpace disk;

    LargeBlobFiles(Home home) {
        this.directory = home.blobs().resolve("large");
        this.disk = DiskSpace.of(home);
    }

    @Override
    public OutputStream create(long id) throws IOException {
        disk.requireRoom();
        FileOutputStream file = DurableFiles.create(fileOf(id));
        return new BufferedOutputStream(
                new FilterOutputStream(file) {
                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        disk.requireRoom();
                        file.write(bytes, offset, length);
                    }

                    @Override
                    public void close() throws IOException {
                        try (file) {
                            file.getFD().sync();
                        }
                    }
                },
                1 << 18);
    }

    @Override
    public ByteSource source(long id) {
        return MoreFiles.asByteSource(fileOf(id));
    }

    @Override
    public long[] ids() throws IOException {
        if (Files.notExists(directory)) {
            return new long[0];
        }
        try (Stream<Path> files = Files.walk(directory, 2)) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .filter(name -> name.matches("[89a-f][0-9a-f]{15}"))
                    .mapToLong(HexFormat::fromHexDigitsToLong)
                    .toArray();
        }
    }

    @Override
    public void delete(long id) throws IOException {
        Files.deleteIfExists(fileOf(id));
    }

    private Path fileOf(long id) {
        String name = HexFormat.of().toHexDigits(id);
        return directory.resolve(name.substring(14)).resolve(name);
    }
}
