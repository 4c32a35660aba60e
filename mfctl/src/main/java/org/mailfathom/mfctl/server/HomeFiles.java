package org.mailfathom.mfctl.server;

import com.google.common.io.BaseEncoding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.List;
import org.mailfathom.config.Home;
import org.mailfathom.kernel.ResourceText;

/** Writes the files of a home, so that only their owner can read them and none is ever seen half-written. */
public record HomeFiles(Home home) {
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Gives a home with no configuration its first, and says whether it did. */
    public boolean setUpIfNew() throws IOException {
        Files.createDirectories(home.directory());
        if (Files.exists(home.configuration(), LinkOption.NOFOLLOW_LINKS)) {
            return false;
        }
        close();
        for (String name : List.of("assistant", "operator", "owner")) {
            if (Files.notExists(home.secrets().resolve(name))) {
                writeSecret(name, newKey());
            }
        }
        write(home.configuration(), ResourceText.of(HomeFiles.class, "mailfathom.yaml"));
        return true;
    }

    /** Keeps other users out of the home. */
    void close() throws IOException {
        Files.setPosixFilePermissions(home.directory(), PosixFilePermissions.fromString("rwx------"));
    }

    public static String newKey() {
        byte[] random = new byte[24];
        RANDOM.nextBytes(random);
        return "mf_" + BaseEncoding.base32().lowerCase().omitPadding().encode(random);
    }

    /** Gives the reference by which the configuration names it. */
    public String writeSecret(String name, String value) throws IOException {
        Files.createDirectories(home.secrets());
        write(home.secrets().resolve(name), value + "\n");
        return "file:secrets/" + name;
    }

    public void write(Path file, String text) throws IOException {
        // A configuration may be a link into somebody's dotfiles.
        Path target = Files.exists(file) ? file.toRealPath() : file;
        Path part = Files.createTempFile(target.getParent(), ".", ".part");
        Files.writeString(part, text, StandardOpenOption.SYNC);
        Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
    }
}
