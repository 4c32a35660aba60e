package org.mailfathom.platform.cli.server;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.concurrent.Callable;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.HomeOption;
import org.mailfathom.platform.cli.InstallationPaths;
import org.mailfathom.platform.config.ConfigurationException;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.core.ProductInfo;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Checks the configuration, and then runs the server in this JVM until it is stopped. {@code bin/mfctl} gives it the server's JVM. */
@Command(name = "serve", description = "Runs the server in the foreground. A new home gets a configuration and keys.")
public final class ServeCommand implements Callable<Integer> {
    static final String ATTACHED = "--attached";
    static final String READY_PREFIX = ProductInfo.NAME + " ready at ";
    static final String HOME_IN_USE_PREFIX = "A server, an import or a backup is already running on ";

    @Mixin
    HomeOption homeOption;

    /** For {@link ServerProcess}: the server ends with its standard input, and the cause of a failure goes to standard output. */
    @Option(names = ATTACHED, hidden = true)
    boolean attached;

    @Override
    public Integer call() throws IOException, InterruptedException {
        PrintStream out = System.out;
        if (attached) {
            Thread.ofPlatform().daemon().start(ServeCommand::haltAtEndOfInput);
        }
        try {
            serve(homeOption.home(), out);
            return 0;
        } catch (CommandException | ConfigurationException e) {
            if (!attached) {
                throw e;
            }
            out.println(e.getMessage());
            out.close();
            return 1;
        }
    }

    private void serve(Home home, PrintStream out) throws IOException, InterruptedException {
        if (new HomeInitializer(home).setUpIfNew()) {
            System.err.println("Made " + home.configuration()
                    + ", with a read-only key for MCP clients and one for the operator.");
        }
        Settings settings = SettingsFile.read(home);
        HomeLock lock = HomeLock.take(home)
                .orElseThrow(() -> new CommandException(
                        HOME_IN_USE_PREFIX + home.directory() + ". Stop it, or use another --home."));
        new LocalServer(settings, lock).start();
        if (!attached && !ClassCache.ofThisRuntime().exists()) {
            System.err.println("The server starts and warms up faster once you have run: " + InstallationPaths.command()
                    + " optimize");
        }
        out.println(READY_PREFIX + settings.server().publicUrl());
        Thread.currentThread().join();
    }

    /** The parent holds the other end, so even its kill -9 shows here. Nothing is lost by halting. */
    private static void haltAtEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException parentGone) {
            System.err.println("The command that started the server is gone");
        }
        Runtime.getRuntime().halt(1);
    }
}
