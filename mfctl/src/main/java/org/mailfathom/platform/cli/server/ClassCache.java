package org.mailfathom.platform.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.InstallationPaths;
import org.mailfathom.platform.config.Home;

/**
 * The file in the installation from which the JVM maps the server's classes. From Java 25 on it is an AOT cache, which also has them
 * linked, and has profiles of their methods. Before that it is a class data sharing archive. {@code bin/mfctl} names it after the Java
 * runtime and the libraries, and hands it to the server's JVM.
 */
public record ClassCache(Path file) {
    static final String JAVA_OPTIONS = "MAILFATHOM_JAVA_OPTS";

    private static final boolean AHEAD_OF_TIME = Runtime.version().feature() >= 25;
    private static final String RECORDING = "classes.recorded";
    private static final String RESULT = "classes.cache";

    public static ClassCache ofThisRuntime() {
        return new ClassCache(InstallationPaths.file(System.getProperty("mfctl.cache")));
    }

    public boolean exists() {
        return Files.exists(file);
    }

    /** The command of a server that records, in its home, what it loads and runs. */
    public static ProcessBuilder recordingServer(Home home) {
        return withOptions(
                home,
                AHEAD_OF_TIME
                        // Java 25.0.3 crashes as it writes the recording, if it has unloaded a class and two class
                        // loaders have defined the same one.
                        ? "-XX:AOTMode=record -XX:-ClassUnloading -XX:+DisableExplicitGC -XX:AOTConfiguration="
                                + RECORDING
                        : "-XX:DumpLoadedClassList=" + RECORDING);
    }

    /** Makes the cache from what a stopped server has recorded. */
    public void createFrom(Home recorded) throws IOException, InterruptedException {
        Path directory = recorded.directory();
        if (!AHEAD_OF_TIME) {
            // Those with a source are the application's, which Payara loads itself.
            Files.write(
                    directory.resolve(RECORDING),
                    Files.readAllLines(directory.resolve(RECORDING), UTF_8).stream()
                            .filter(line -> !line.contains(" source: "))
                            .toList());
        }
        // With these options, the JVM writes the file in place of running the server.
        Process jvm = withOptions(
                        recorded,
                        AHEAD_OF_TIME
                                ? "-XX:AOTMode=create -XX:AOTConfiguration=" + RECORDING + " -XX:AOTCache=" + RESULT
                                : "-Xshare:dump -XX:SharedClassListFile=" + RECORDING + " -XX:SharedArchiveFile="
                                        + RESULT)
                .redirectErrorStream(true)
                .start();
        String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);
        if (jvm.waitFor() != 0) {
            throw new CommandException(
                    ("This Java runtime could not make the class cache. The server runs without one.\n" + output)
                            .strip());
        }
        install(directory.resolve(RESULT));
    }

    /** A server may be starting, so the file appears at once. */
    private void install(Path made) throws IOException {
        try (DirectoryStream<Path> outdated =
                Files.newDirectoryStream(requireNonNull(file.getParent()), "classes-of-the-server-*")) {
            for (Path other : outdated) {
                Files.deleteIfExists(other);
            }
        }
        Path beside =
                Files.move(made, Path.of(file + "." + ProcessHandle.current().pid()));
        // It holds nothing private, and the server may run as another user.
        Files.setPosixFilePermissions(beside, PosixFilePermissions.fromString("rw-r--r--"));
        Files.move(beside, file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** The options name files in the home, which is the working directory, since they cannot hold a path with a space. */
    private static ProcessBuilder withOptions(Home home, String options) {
        ProcessBuilder command = ServerProcess.commandWithoutOverrides(home);
        command.environment().put(JAVA_OPTIONS, options);
        return command;
    }
}
