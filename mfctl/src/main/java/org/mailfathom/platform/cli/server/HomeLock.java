package org.mailfathom.platform.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mailfathom.platform.config.Home;

/** A file lock that lets only one server or command at a time use a home. The system releases it when its holder ends, however that happens. */
public final class HomeLock implements AutoCloseable {
    private final FileChannel file;

    private HomeLock(FileChannel file) {
        this.file = file;
    }

    /** Empty when another process holds it. */
    public static Optional<HomeLock> take(Home home) throws IOException {
        Files.createDirectories(home.run());
        FileChannel file = FileChannel.open(path(home), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (file.tryLock() == null) {
            file.close();
            return Optional.empty();
        }
        file.truncate(0);
        return Optional.of(new HomeLock(file));
    }

    public static boolean isFree(Home home) throws IOException {
        try (HomeLock lock = take(home).orElse(null)) {
            return lock != null;
        }
    }

    /** Tells other commands where the server listens: an override may have put it elsewhere than the file says. */
    void announce(URI url) throws IOException {
        file.write(UTF_8.encode(ProcessHandle.current().pid() + " " + url), 0);
    }

    /**
     * Where this home's server listens, if one runs or is starting. Not for the holder itself: closing any channel to
     * a file releases all of a process's locks on it.
     */
    public static Optional<URI> runningServer(Home home) throws IOException {
        if (!Files.isReadable(path(home))) {
            return Optional.empty();
        }
        Matcher note = Pattern.compile("(\\d+) (\\S+)").matcher(Files.readString(path(home)));
        boolean alive = note.matches()
                && ProcessHandle.of(Long.parseLong(note.group(1)))
                        .filter(holder -> holder.info()
                                .command()
                                .map(command -> command.contains("java"))
                                .orElse(false))
                        .isPresent();
        return alive ? Optional.of(URI.create(note.group(2))) : Optional.empty();
    }

    private static Path path(Home home) {
        return home.run().resolve("lock");
    }

    @Override
    public void close() throws IOException {
        if (file.isOpen()) {
            try (file) {
                file.truncate(0);
            }
        }
    }
}
