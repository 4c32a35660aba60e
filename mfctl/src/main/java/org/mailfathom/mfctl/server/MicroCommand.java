package org.mailfathom.mfctl.server;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.io.MoreFiles;
import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;
import org.mailfathom.config.Home;
import org.mailfathom.config.Settings;

/** The command line that starts Payara Micro, as the build has unpacked it, with the application. */
final class MicroCommand {
    private static final String LAUNCHER = "launch-micro.jar";

    private MicroCommand() {}

    /** Payara writes beside its launcher, so that is copied into the scratch directory: the installation may be read-only, or shared. */
    static List<String> prepare(Settings settings, Path scratch) throws IOException {
        Path payara = Installation.file("server/payara");
        for (String part : List.of(LAUNCHER, "config", "lib")) {
            for (Path file : MoreFiles.fileTraverser().depthFirstPreOrder(payara.resolve(part))) {
                Files.copy(file, scratch.resolve(payara.relativize(file)));
            }
        }
        Files.createSymbolicLink(scratch.resolve("runtime"), payara.resolve("runtime"));
        // It refuses a domain that it may not write to.
        Path domain = Files.copy(Installation.file("server/domain.xml"), scratch.resolve("domain.xml"));
        Path logging =
                Files.copy(Installation.file("server/logging.properties"), scratch.resolve("logging.properties"));

        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(tuning());
        command.addAll(accessFor(scratch.resolve(LAUNCHER)));
        command.addAll(List.of(
                "-javaagent:" + Installation.file("mfctl.jar"),
                // When HK2 starts Payara's services side by side, it deadlocks now and then.
                "-Dorg.glassfish.startupThreadPolicy=USE_NO_THREADS",
                "-Djava.io.tmpdir=" + Files.createDirectory(scratch.resolve("tmp")),
                "-D" + Home.PROPERTY + "=" + settings.home().directory(),
                "-Dmailfathom.listen.address=" + settings.server().bind().getHostAddress(),
                "-Dmailfathom.listen.port=" + settings.server().port()));
        command.addAll(words(System.getenv("MAILFATHOM_JAVA_OPTS")));
        command.addAll(List.of(
                "-cp",
                Installation.file("lib/*") + File.pathSeparator + scratch.resolve(LAUNCHER),
                "fish.payara.micro.impl.RootDirLauncher",
                "--nohazelcast",
                "--disablephonehome",
                "--domainconfig",
                domain.toString(),
                "--logproperties",
                logging.toString(),
                "--contextroot",
                "/",
                "--deploy",
                Installation.file("server/mailfathom").toString()));
        return command;
    }

    private static List<String> tuning() {
        int release = Runtime.version().feature();
        List<String> options = new ArrayList<>(words("-Xmx512m -XX:+UseSerialGC -XX:-UsePerfData"));
        // Lucene compares vectors many times faster with it.
        if (ModuleFinder.ofSystem().find("jdk.incubator.vector").isPresent()) {
            options.add("--add-modules=jdk.incubator.vector");
        }
        if (release >= 22 && System.getProperty("os.name").equals("Linux")) {
            options.add("-XX:TrimNativeHeapInterval=5000");
        }
        if (release >= 24) {
            options.add("--sun-misc-unsafe-memory-access=allow");
        }
        if (release >= 25) {
            options.add("-XX:+UseCompactObjectHeaders");
        }
        return options;
    }

    /** What the launcher's manifest asks for, which the JVM reads only under {@code -jar}. */
    private static List<String> accessFor(Path launcher) throws IOException {
        try (var jar = new JarFile(launcher.toFile())) {
            Attributes manifest = requireNonNull(jar.getManifest()).getMainAttributes();
            List<String> options = new ArrayList<>(List.of("--enable-native-access=ALL-UNNAMED"));
            words(manifest.getValue("Add-Opens")).forEach(name -> options.add("--add-opens=" + name + "=ALL-UNNAMED"));
            words(manifest.getValue("Add-Exports"))
                    .forEach(name -> options.add("--add-exports=" + name + "=ALL-UNNAMED"));
            return options;
        }
    }

    private static List<String> words(@Nullable String text) {
        return Splitter.on(' ').omitEmptyStrings().splitToList(Strings.nullToEmpty(text));
    }
}
