package org.mailfathom.platform.cli.boot;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/**
 * The main class of the server's JVM. It runs {@code mfctl serve} in a class loader of its own, because the commands come with a copy of
 * the application's classes, which Payara must not find on the class path.
 */
public final class ServerMain {
    private ServerMain() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Path installation = Path.of(System.getProperty("mfctl.installation"));
        var payara = new Properties();
        try (InputStream file =
                Files.newInputStream(installation.resolve("server/payara/config/payara-boot.properties"))) {
            payara.load(file);
        }
        // It would hide the IPv6 addresses of other servers.
        payara.remove("java.net.preferIPv4Stack");
        payara.forEach(System.getProperties()::putIfAbsent);

        List<URL> jars = new ArrayList<>(
                List.of(installation.resolve("mfctl.jar").toUri().toURL()));
        try (DirectoryStream<Path> libraries = Files.newDirectoryStream(installation.resolve("cli"), "*.jar")) {
            for (Path library : libraries) {
                jars.add(library.toUri().toURL());
            }
        }
        var commands = new URLClassLoader(jars.toArray(URL[]::new));
        Thread.currentThread().setContextClassLoader(commands);
        commands.loadClass("org.mailfathom.platform.cli.main.Mfctl")
                .getMethod("main", String[].class)
                .invoke(null, (Object) arguments);
    }
}
