package org.mailfathom.platform.cli.demo;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.server.HomeInitializer;
import org.mailfathom.platform.cli.server.ServerProcess;
import org.mailfathom.platform.config.AppDefinition;
import org.mailfathom.platform.config.CompanySettings;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsEditor;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.control.ControlSocketClient;
import org.mailfathom.platform.core.PrivateFile;

/** Sets up a temporary home with each app's sample data. */
final class SampleHome {
    static final int DEFAULT_PORT = 8080;

    private static final String COMPANY = "Tern & Alder (sample data)";

    private SampleHome() {}

    static int freePort() throws IOException {
        try (var any = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return any.getLocalPort();
        }
    }

    static Settings configure(Home home, int port, List<DemoDataProvider> apps) throws IOException {
        new HomeInitializer(home).setUpIfNew();
        PrivateFile.write(
                home.configuration(),
                SettingsEditor.withListItem(
                        home,
                        "companies",
                        ImmutableMap.of(
                                "id",
                                CompanySettings.DEFAULT_ID,
                                "name",
                                COMPANY,
                                "apps",
                                Lists.transform(AppDefinition.INSTALLED, AppDefinition::name))));
        for (DemoDataProvider app : apps) {
            app.prepare(home);
        }
        // Nothing leaves the demo's own servers, so the key may do everything.
        String everything = AppDefinition.INSTALLED.stream()
                .map(app -> "mailfathom." + app.name() + ".*")
                .collect(joining(", "));
        PrivateFile.write(
                home.configuration(),
                Files.readString(home.configuration())
                        .replace("port: " + DEFAULT_PORT + "\n", "port: " + port + "\n")
                        .replaceFirst("permissions: \\[.*]", "permissions: [" + everything + "]"));
        return SettingsFile.read(home, name -> Optional.empty());
    }

    /** Waits for the home's server, and has it store the sample data. */
    static void seed(Home home, ServerProcess server, List<DemoDataProvider> apps) throws IOException {
        if (!server.awaitReady()) {
            throw new CommandException("Another process is using " + home.directory() + ".");
        }
        for (DemoDataProvider app : apps) {
            app.seed(new ControlSocketClient(home));
        }
    }
}
