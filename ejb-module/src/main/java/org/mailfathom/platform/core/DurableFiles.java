package org.mailfathom.platform.core;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.lucene.util.IOUtils;

/** Makes the names of files outlast a power cut. */
public final class DurableFiles {
    private static final String PART = ".part";

    /** Fills a file that exists and is empty. */
    public interface FileFiller {
        void fill(Path file) throws IOException;
    }

    private DurableFiles() {}

    /** Creates a file that does not exist yet. Unlike a channel, the stream survives the interrupt of a thread. */
    public static FileOutputStream create(Path file) throws IOException {
        Path directory = requireNonNull(file.getParent());
        createDirectory(directory);
        Files.createFile(file);
        IOUtils.fsync(directory, true);
        return new FileOutputStream(file.toFile());
    }

    public static void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        syncDirectoryOf(to);
    }

    /** Gives a file new content in one step. Only one process at a time may do so. */
    public static void replace(Path file, WritableBytes content) throws IOException {
        replaceWithFile(file, part -> {
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(part), 1 << 16)) {
                content.writeTo(out);
            }
        });
    }

    /** The temporary file has a fixed name, so the next try removes one that a kill has left. A link is followed. */
    public static void replaceWithFile(Path file, FileFiller filler) throws IOException {
        Path target = Files.exists(file) ? file.toRealPath() : file;
        Path part = target.resolveSibling(target.getFileName() + PART);
        Files.deleteIfExists(part);
        Files.createDirectories(requireNonNull(part.getParent()));
        Files.createFile(part, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try {
            filler.fill(part);
            IOUtils.fsync(part, false);
            rename(part, target);
        } finally {
            Files.deleteIfExists(part);
        }
    }

    public static void syncDirectoryOf(Path file) throws IOException {
        IOUtils.fsync(requireNonNull(file.getParent()), true);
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
