package org.mailfathom.mfctl.client;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mailfathom.config.CredentialSettings;
import org.mailfathom.config.Home;
import org.mailfathom.config.Settings;
import org.mailfathom.kernel.Spelling;
import org.mailfathom.kernel.Surface;
import org.mailfathom.mfctl.CommandFailure;
import org.mailfathom.mfctl.HomeOption;
import org.mailfathom.mfctl.demo.DemoHomes;
import org.mailfathom.mfctl.server.HomeLock;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which local server a command means, and which of its credentials. */
final class LocalOptions {
    @Mixin
    HomeOption homeOption;

    @Option(names = "--demo", description = "Use the demo that is running.")
    boolean demo;

    @Option(
            names = "--credential",
            paramLabel = "NAME",
            description = "The entry of the configuration whose key is used. Default: the first.")
    @Nullable
    String credential;

    Home home() throws IOException {
        return demo ? DemoHomes.running() : homeOption.home();
    }

    /** Empty where the surface allows anonymous callers. */
    Optional<CredentialSettings> entry(Settings settings, Surface surface) {
        Settings.Door door = settings.door(surface);
        Optional<CredentialSettings> entry = door.authentication().stream()
                .filter(candidate -> credential == null || candidate.name().equalsIgnoreCase(credential))
                .findFirst();
        if (entry.isEmpty() && (credential != null || !door.allowAnonymous())) {
            List<String> names =
                    door.authentication().stream().map(CredentialSettings::name).toList();
            throw new CommandFailure(settings.home().configuration() + " has no entry "
                    + (credential == null ? "" : credential + " ") + "under " + surface.key() + ".authentication. "
                    + (credential == null ? "Add one." : Spelling.hint(credential, names)));
        }
        return entry;
    }

    static URI urlOf(Settings settings) throws IOException {
        return HomeLock.runningServer(settings.home()).orElse(settings.server().localUrl());
    }
}
