package org.mailfathom.platform.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;

/**
 * The messages on the control socket. Each connection carries one request and its response, as JSON. A request is an
 * object whose one field is its name, with the argument as the value. An empty object asks for a snapshot: that form
 * never changes, so that a new {@code mfctl} can back up an older server before an upgrade.
 */
final class ControlSocketProtocol {
    static final String SNAPSHOT_WITHOUT_INDEX = "snapshotWithoutIndex";
    static final String CHECK_CONFIGURATION = "configuration";

    /** The operating system limits a socket's path to about 100 bytes. */
    private static final int MAX_PATH_BYTES = 100;

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Response(
            @Nullable Object result,
            Refusal.@Nullable Code refused,
            @Nullable String advice) {}

    interface Opener<T> {
        T open(UnixDomainSocketAddress address) throws IOException;
    }

    private ControlSocketProtocol() {}

    /** Connects to the socket, or binds it. A path that is too long is shortened by a temporary link. */
    static <T> T open(Home home, Opener<T> opener) throws IOException {
        if (home.socket().toString().getBytes(UTF_8).length <= MAX_PATH_BYTES) {
            return opener.open(UnixDomainSocketAddress.of(home.socket()));
        }
        Path shortcut = Files.createTempDirectory(Path.of("/tmp"), "mailfathom");
        try {
            Path run = Files.createSymbolicLink(shortcut.resolve("run"), home.run());
            return opener.open(
                    UnixDomainSocketAddress.of(run.resolve(home.socket().getFileName())));
        } finally {
            DirectoryDeleter.delete(shortcut);
        }
    }

    static void send(SocketChannel channel, Object message) throws IOException {
        Channels.newOutputStream(channel).write(Json.store(message));
        channel.shutdownOutput();
    }

    /** Empty if the other side sent nothing. */
    static <T> Optional<T> receive(SocketChannel channel, Class<T> type) throws IOException {
        return Optional.of(Channels.newInputStream(channel).readAllBytes())
                .filter(json -> json.length > 0)
                .map(json -> Json.load(json, type));
    }
}
