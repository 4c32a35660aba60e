package org.mailfathom.platform.documents;

import com.google.common.io.ByteSource;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.mailfathom.platform.core.WritableBytes;
import org.mailfathom.platform.encryption.Encryption;
import org.mailfathom.platform.encryption.ScratchFile;

/** Holds bytes until it is closed: the first megabytes in memory, and the rest in files, which an encrypted home encrypts. */
final class Spool implements Closeable {
    private static final int MAX_BYTES_IN_MEMORY = 2 << 20;

    private final Path directory;
    private final Encryption encryption;
    private final List<ScratchFile> files = new ArrayList<>();
    private long inMemory;

    Spool(Path directory, Encryption encryption) {
        this.directory = directory;
        this.encryption = encryption;
    }

    ByteSource hold(WritableBytes content, long sizeBytes) throws IOException {
        if (inMemory + sizeBytes <= MAX_BYTES_IN_MEMORY) {
            inMemory += sizeBytes;
            var bytes = new ByteArrayOutputStream((int) sizeBytes);
            content.writeTo(bytes);
            return ByteSource.wrap(bytes.toByteArray());
        }
        var file =
                new ScratchFile(Files.createTempFile(Files.createDirectories(directory), "file", ".part"), encryption);
        files.add(file);
        try (OutputStream out = file.sink().openBufferedStream()) {
            content.writeTo(out);
        }
        return file.source();
    }

    @Override
    public void close() throws IOException {
        for (ScratchFile file : files) {
            file.close();
        }
    }
}
