package org.mailfathom.mfctl.client;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import java.io.IOException;
import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mailfathom.config.ServerSettings;
import org.mailfathom.config.Settings;
import org.mailfathom.kernel.Surface;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mfctl.CommandFailure;
import org.mailfathom.mfctl.HomeOption;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which server a command talks to, and with what key. */
final class EndpointOptions {
    private static final String KEY = "MAILFATHOM_KEY";

    @Mixin
    LocalOptions local;

    @Option(
            names = "--endpoint",
            paramLabel = "URL",
            defaultValue = "${env:MAILFATHOM_ENDPOINT}",
            description = "Another server than the local home's. Its key is taken from " + KEY + ".")
    @Nullable
    String url;

    boolean isLocal() {
        return local.demo || Strings.isNullOrEmpty(url);
    }

    /** The home's keys go to the home's own server and to no other. */
    Endpoint resolve(Surface surface) throws IOException {
        String key = local.demo
                ? null
                : Strings.emptyToNull(Strings.nullToEmpty(System.getenv(KEY)).strip());
        if (key != null && !key.matches("[!-~]+")) {
            throw new CommandFailure(KEY + " holds a space or a character beyond ASCII, which no key does.");
        }
        if (!isLocal()) {
            if (key == null) {
                throw new CommandFailure("--endpoint needs the key in the environment variable " + KEY + ".");
            }
            return new Endpoint(serverOf(requireNonNull(url)), key);
        }
        Settings settings = HomeOption.settingsOf(local.home());
        return new Endpoint(
                LocalOptions.urlOf(settings),
                key != null && local.credential == null
                        ? key
                        : local.entry(settings, surface)
                                .map(entry -> entry.apiKey().reveal())
                                .orElse(null));
    }

    /** People paste the MCP URL too. */
    private static URI serverOf(String text) {
        Matcher url = Pattern.compile("(?i)(https?)://([\\w.-]+|\\[[\\da-f:]+])(:\\d{1,5})?(/mcp|/api/admin)?/?")
                .matcher(text);
        if (!url.matches()) {
            throw new CommandFailure("--endpoint takes a URL such as https://mail.example.org.");
        }
        if (url.group(1).equalsIgnoreCase("http") && !ServerSettings.isLoopback(url.group(2))) {
            throw new CommandFailure(
                    "The key would cross the network in the clear. Use https, or a tunnel to this machine.");
        }
        return URI.create(Texts.caseless(url.group(1)) + "://" + url.group(2) + Strings.nullToEmpty(url.group(3)));
    }
}
