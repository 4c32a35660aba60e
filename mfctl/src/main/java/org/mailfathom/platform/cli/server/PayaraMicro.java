package org.mailfathom.platform.cli.server;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.mailfathom.platform.cli.InstallationPaths;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.Settings;

/** Boots Payara Micro in this JVM, as the build has unpacked it, with the application. */
final class PayaraMicro {
    private PayaraMicro() {}

    /** The result is there once Payara has booted, whether it could deploy the application or not. */
    static Future<?> boot(Settings settings, Path root) throws IOException {
        Path payara = InstallationPaths.file("server/payara");
        fillRoot(payara, root);
        Map.of(
                        "fish.payara.micro.BootJar",
                        payara.resolve("launch-micro.jar").toUri(),
                        "fish.payara.micro.UnpackDir",
                        root,
                        // When HK2 starts Payara's services side by side, it deadlocks now and then.
                        "org.glassfish.startupThreadPolicy",
                        "USE_NO_THREADS",
                        Home.PROPERTY,
                        settings.home().directory(),
                        "mailfathom.listen.address",
                        settings.server().bind().getHostAddress(),
                        "mailfathom.listen.port",
                        settings.server().port())
                .forEach((name, value) -> System.setProperty(name, value.toString()));
        // Else the JVM prints a whole trace, as for a merge of the index that finds the disk full.
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> Logger.getLogger(PayaraMicro.class.getName())
                .log(
                        isLateCallback(failure) ? Level.FINE : Level.SEVERE,
                        "The thread " + thread.getName() + " failed",
                        failure));

        String[] arguments = {
            "--rootdir",
            root.toString(),
            "--nohazelcast",
            "--logproperties",
            InstallationPaths.file("server/logging.properties").toString(),
            "--contextroot",
            "/",
            "--deploy",
            InstallationPaths.file("server/mailfathom").toString()
        };
        // Not through Payara's own launcher, which would write beside its jar.
        var boot = new FutureTask<>(() -> Class.forName("fish.payara.micro.impl.PayaraMicroImpl")
                .getMethod("main", String[].class)
                .invoke(null, (Object) arguments));
        Thread thread = Thread.ofPlatform().name("boot").unstarted(boot);
        thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
        thread.start();
        return boot;
    }

    /** Payara writes to its root directory, and the installation may be read-only, or shared. What it only reads is linked. */
    private static void fillRoot(Path payara, Path root) throws IOException {
        Path config = Files.createDirectories(root.resolve("config"));
        Files.copy(InstallationPaths.file("server/domain.xml"), config.resolve("domain.xml"));
        Files.copy(InstallationPaths.file("server/logging.properties"), config.resolve("logging.properties"));
        for (String name : List.of("default-web.xml", "server.policy")) {
            Files.createSymbolicLink(config.resolve(name), InstallationPaths.file("server/" + name));
        }
        try (DirectoryStream<Path> defaults = Files.newDirectoryStream(payara.resolve("config"))) {
            for (Path file : defaults) {
                Path link = config.resolve(file.getFileName());
                if (Files.notExists(link)) {
                    Files.createSymbolicLink(link, file);
                }
            }
        }
        for (String part : List.of("lib", "runtime")) {
            Files.createSymbolicLink(root.resolve(part), payara.resolve(part));
        }
    }

    /** Payara may queue the notice of a body's end twice. The second then finds the request answered, and does no harm. */
    private static boolean isLateCallback(Throwable failure) {
        return failure instanceof NullPointerException
                && Stream.of(failure.getStackTrace())
                        .limit(1)
                        .anyMatch(frame -> frame.getClassName().startsWith("org.apache.catalina.connector.")
                                && frame.getMethodName().equals("processCallbacks"));
    }
}
