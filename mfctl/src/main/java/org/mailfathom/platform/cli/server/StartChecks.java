package org.mailfathom.platform.cli.server;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.sql.SQLException;
import java.util.Optional;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.TerminalFormatter;
import org.mailfathom.platform.config.DatabaseSettings;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.ServerSettings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.UntrustedTextCleaner;
import org.mailfathom.platform.database.DatabaseLock;
import org.mailfathom.platform.database.DiskSpace;
import org.mailfathom.platform.database.HomeEncryption;
import org.mailfathom.platform.s3.S3Bucket;
import org.mailfathom.platform.search.opensearch.OpenSearchClient;

/** Refuses a start that would fail, before Payara boots, and with the cause. */
public final class StartChecks {
    /** For Payara's working files and the first writes. */
    public static final long BOOT_BYTES = 50_000_000;

    private StartChecks() {}

    static void requireAll(Settings settings) {
        portFault(settings.server()).ifPresent(fault -> {
            throw new CommandException(fault + ". Stop what uses it, or set another server.port.");
        });
        requireReachableStores(settings);
        // This refuses a missing or wrong key before anything has changed.
        HomeEncryption.of(settings);
        HomeInitializer.requireKnownDatabase(settings);
        requireFreeDiskSpace(settings.home());
    }

    /** Says why the address cannot be listened on, if it cannot. Payara Micro would boot in full and then exit with 0. */
    public static Optional<String> portFault(ServerSettings server) {
        try (var probe = new ServerSocket()) {
            probe.bind(new InetSocketAddress(server.bind(), server.port()));
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of("Port " + server.port() + " of " + server.bind().getHostAddress() + " cannot be used: "
                    + e.getMessage());
        }
    }

    private static void requireReachableStores(Settings settings) {
        if (settings.database() instanceof DatabaseSettings postgres) {
            try {
                DatabaseLock.takeForServer(postgres, settings).close();
            } catch (SQLException e) {
                throw new CommandException("The database at database.url cannot be used: "
                        + UntrustedTextCleaner.line(String.valueOf(e.getMessage())));
            }
        }
        Optional.ofNullable(settings.search().opensearch())
                .flatMap(OpenSearchClient::checkConnection)
                .ifPresent(fault -> {
                    throw new CommandException(
                            "OpenSearch at search.opensearch.url cannot be used: " + UntrustedTextCleaner.line(fault));
                });
        Optional.ofNullable(settings.storage().s3())
                .flatMap(S3Bucket::checkConnection)
                .ifPresent(fault -> {
                    throw new CommandException(UntrustedTextCleaner.line(fault));
                });
    }

    private static void requireFreeDiskSpace(Home home) {
        long free = DiskSpace.of(home).freeBytes();
        if (free < BOOT_BYTES) {
            throw new CommandException(
                    "The disk of " + home.directory() + " is full: a start needs " + TerminalFormatter.size(BOOT_BYTES)
                            + ", and " + TerminalFormatter.size(free) + " are free. Nothing is lost.");
        }
    }
}
