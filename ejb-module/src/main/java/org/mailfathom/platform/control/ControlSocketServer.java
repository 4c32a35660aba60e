package org.mailfathom.platform.control;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.background.BackgroundTask;
import org.mailfathom.platform.config.ConfigurationException;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.control.ControlSocketProtocol.Response;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.DirectoryDeleter;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.ConfiguredNameRegistry;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.DiskSpace;
import org.mailfathom.platform.database.H2DatabaseFile;
import org.mailfathom.platform.search.SearchIndexes;

/**
 * Serves the requests of {@code mfctl} in a running server, which alone has the database open: a snapshot, the check of
 * a configuration, and each app's {@link ControlRequestProvider}.
 */
@Component
public final class ControlSocketServer extends BackgroundTask {
    private static final Logger LOG = Logger.getLogger(ControlSocketServer.class.getName());

    @Inject
    Database database;

    @Inject
    SearchIndexes indexes;

    @Inject
    Clock clock;

    @Inject
    Instance<ControlRequestProvider> apps;

    private final Home home;
    private final boolean usesH2;
    private volatile @Nullable ServerSocketChannel listener;

    @Inject
    public ControlSocketServer(Settings settings) {
        super("Taking requests of mfctl", Duration.ofDays(1));
        this.home = settings.home();
        this.usesH2 = settings.database() == null;
    }

    @Override
    protected boolean runOnce() throws IOException {
        if (!(listener instanceof ServerSocketChannel open)) {
            return false;
        }
        SocketChannel caller = open.accept();
        threads.newThread(() -> serve(caller)).start();
        return true;
    }

    /** Opens the socket. */
    @Override
    public void start() throws IOException {
        try {
            Files.setPosixFilePermissions(
                    Files.createDirectories(home.run()), PosixFilePermissions.fromString("rwx------"));
            Files.deleteIfExists(home.socket());
            listener = ControlSocketProtocol.open(
                    home,
                    address -> ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                            .bind(address));
        } catch (IOException e) {
            LOG.log(
                    Level.WARNING,
                    "The control socket cannot be opened in the home, so backup, import and export work only while the server is stopped",
                    e);
        }
        super.start();
    }

    @Override
    public void stop() throws IOException {
        super.stop();
        if (listener instanceof ServerSocketChannel open) {
            open.close();
            Files.deleteIfExists(home.socket());
        }
    }

    private void serve(SocketChannel caller) {
        try (caller) {
            if (ControlSocketProtocol.receive(caller, JsonNode.class).orElse(null) instanceof JsonNode request) {
                ControlSocketProtocol.send(caller, respondTo(request));
            }
        } catch (IOException | UncheckedIOException e) {
            LOG.log(Level.FINE, "mfctl disconnected during a request", e);
        }
    }

    private Response respondTo(JsonNode request) {
        try {
            return new Response(handle(request), null, null);
        } catch (IOException | SQLException | RuntimeException | VirtualMachineError failure) {
            Refusal refusal = Refusal.causeOf(failure).orElseGet(() -> {
                LOG.log(isStopped() ? Level.FINE : Level.SEVERE, "A request of mfctl failed", failure);
                return Refusal.internalError();
            });
            return new Response(null, refusal.code(), refusal.advice());
        }
    }

    private @Nullable Object handle(JsonNode request) throws IOException, SQLException {
        if (request.isEmpty() || request.has(ControlSocketProtocol.SNAPSHOT_WITHOUT_INDEX)) {
            snapshot(request.isEmpty());
            return null;
        }
        if (request.hasNonNull(ControlSocketProtocol.CHECK_CONFIGURATION)) {
            check(request.path(ControlSocketProtocol.CHECK_CONFIGURATION).asText());
            return null;
        }
        ControlRequestProvider.Request<?> declared = apps.stream()
                .flatMap(app -> app.requests().stream())
                .filter(candidate -> request.hasNonNull(candidate.name()))
                .findAny()
                .orElseThrow(() -> Refusal.of(
                        Refusal.Code.CONFLICT,
                        "The running server does not know this request. Use the mfctl of the server's release."));
        return declared.handle(request.path(declared.name()));
    }

    private void check(String configuration) {
        try {
            ConfiguredNameRegistry.checkAll(
                    database,
                    SettingsFile.parseWithoutSecrets(home, configuration).live(),
                    clock.instant());
        } catch (ConfigurationException refused) {
            throw Refusal.of(Refusal.Code.CONFLICT, String.valueOf(refused.getMessage()));
        }
    }

    /** Copies the index first: an index that is behind its database catches up, but one that is ahead is useless. */
    private void snapshot(boolean withIndex) throws IOException, SQLException {
        DirectoryDeleter.delete(home.snapshot());
        H2DatabaseFile file = H2DatabaseFile.of(home);
        long needed = file.sizeBytes()
                + Streams.stream(Traverser.<File>forTree(ControlSocketServer::filesIn)
                                .breadthFirst(withIndex ? List.of(home.index().toFile()) : List.of()))
                        .mapToLong(File::length)
                        .sum();
        if (!DiskSpace.of(home).hasRoomFor(needed)) {
            throw Refusal.of(
                    Refusal.Code.DISK_FULL,
                    "A backup of a running server needs " + needed / 1_000_000
                            + " MB on the home's disk for a while, beyond storage.keepFree. One of a stopped server needs none.");
        }
        Files.createDirectories(home.snapshot());
        if (withIndex) {
            indexes.copyTo(home.snapshot().resolve(ControlSocketClient.INDEX));
        }
        if (usesH2) {
            file.copyFileTo(H2DatabaseFile.of(new Home(home.snapshot())).path());
        }
    }

    /** Unlike {@link Files#walk}, this does not fail when the index deletes a file meanwhile. */
    private static List<File> filesIn(File directory) {
        return List.of(requireNonNullElse(directory.listFiles(), new File[0]));
    }
}
