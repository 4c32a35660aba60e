package org.mailfathom.platform.blobs;

import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.lucene.util.IOUtils;

/** Makes the names of files outlast a power cut. */
final class DurableFiles {
    private DurableFiles() {}

    /** Creates a file that does not exist yet. Unlike a channel, the stream survives the interrupt of a thread. */
    static FileOutputStream create(Path file) throws IOException {
        Path directory = requireNonNull(file.getParent());
        createDirectory(directory);
        Files.createFile(file);
        IOUtils.fsync(directory, true);
        return new FileOutputStream(file.toFile());
    }

    static void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        IOUtils.fsync(requireNonNull(to.getParent()), true);
    }

    private static void createDirectory(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            Path parent = requireNonNull(directory.getParent());
            createDirectory(parent);
            Files.createDirectories(directory);
            IOUtils.fsync(parent, true);
        }
    }
}
