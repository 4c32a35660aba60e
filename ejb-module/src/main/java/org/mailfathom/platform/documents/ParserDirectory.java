package org.mailfathom.platform.documents;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.core.Json;

/**
 * Holds the file that is being parsed, and the parsers' temporary files. They need plain files, so an encrypted home has this
 * directory elsewhere: in memory, where the system offers that.
 */
record ParserDirectory(Home home, String name, boolean encrypted) {
    private static final Path IN_MEMORY = Path.of("/dev/shm");

    /** An empty one, which only this user can enter. */
    Path create() throws IOException {
        delete();
        return encrypted ? Files.createTempDirectory(outside(), prefix()) : Files.createDirectories(inHome());
    }

    /** Also what a killed process has left. */
    void delete() throws IOException {
        DirectoryDeleter.delete(inHome());
        if (encrypted) {
            try (DirectoryStream<Path> left = Files.newDirectoryStream(outside(), prefix() + "*")) {
                for (Path directory : left) {
                    if (Files.getOwner(directory, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(home.directory()))) {
                        DirectoryDeleter.delete(directory);
                    }
                }
            }
        }
    }

    /** Even in an encrypted home, this may hold what is no user's text, such as native libraries. */
    Path inHome() {
        return home.run().resolve(name);
    }

    /** The server's own temporary directory is in the home. */
    private static Path outside() {
        return Files.isWritable(IN_MEMORY) ? IN_MEMORY : Path.of("/tmp");
    }

    private String prefix() {
        return "mailfathom-" + name + "-" + Json.revisionOf(home.directory().toString()) + "-";
    }
}
