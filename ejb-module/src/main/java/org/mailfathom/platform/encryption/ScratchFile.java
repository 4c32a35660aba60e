package org.mailfathom.platform.encryption;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteSink;
import com.google.common.io.ByteSource;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that is written from its start, then read, and deleted when this is closed. In an encrypted home, it is encrypted. */
public record ScratchFile(Path file, Encryption encryption) implements Closeable {
    /** Each new stream empties the file. */
    public ByteSink sink() {
        return encryption.sink(file);
    }

    public ByteSource source() {
        return encryption.source(file);
    }

    public String sha256() throws IOException {
        return source().hash(Hashing.sha256()).toString();
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(file);
    }
}
