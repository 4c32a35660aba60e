package org.mailfathom.platform.cli.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Merges the more than 300 jars of an unpacked Payara Micro into one, without the parts that the application does not use. A search for
 * a class or a resource then opens one jar, and Payara starts no service that it does not find. The jar is not compressed, which
 * speeds up its reading, and lets the release archive compress it better.
 */
public final class PayaraRuntimeMerger {
    private static final String MERGED = "payara.jar";

    /** Each jar adds its own lines to these. */
    private static final Pattern LISTS = Pattern.compile("META-INF/(services|hk2-locator|loggerinfo|logmessages)/.*");

    private static final Pattern NOTICES =
            Pattern.compile("(META-INF/)?[^/]*(LICENSE|NOTICE|GPL|AL2|about\\.html|copying)[^/]*");
    private static final Pattern OF_ONE_JAR =
            Pattern.compile("META-INF/(MANIFEST\\.MF|beans\\.xml|maven/.*)|module-info\\.class");

    private final List<PathMatcher> unused;
    private final Map<String, byte[]> entries = new LinkedHashMap<>();

    /** Each pattern is a glob for the name of a jar, a slash and the name of an entry. */
    PayaraRuntimeMerger(List<String> unusedPatterns) {
        this.unused = unusedPatterns.stream()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .map(glob -> FileSystems.getDefault().getPathMatcher("glob:" + glob))
                .toList();
    }

    /** Takes Payara's root directory, and the file with the patterns of what is unused. */
    public static void main(String[] arguments) throws IOException {
        Path root = Path.of(arguments[0]);
        new PayaraRuntimeMerger(Files.readAllLines(Path.of(arguments[1]), UTF_8)).merge(root.resolve("runtime"));
        try (FileSystem launcher = FileSystems.newFileSystem(root.resolve("launch-micro.jar"))) {
            Path file = launcher.getPath(JarFile.MANIFEST_NAME);
            var manifest = new Manifest(new ByteArrayInputStream(Files.readAllBytes(file)));
            manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, "runtime/" + MERGED);
            try (OutputStream out = Files.newOutputStream(file)) {
                manifest.write(out);
            }
        }
    }

    /** Replaces all files of the directory. Of two entries with one name, the first wins, as on Payara's class path. */
    void merge(Path runtime) throws IOException {
        try (Stream<Path> files = Files.list(runtime)) {
            for (Path file : files.sorted().toList()) {
                if (file.toString().endsWith(".jar")) {
                    read(file);
                }
                Files.delete(file);
            }
        }
        try (var merged =
                new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(runtime.resolve(MERGED))))) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                merged.putNextEntry(uncompressed(entry.getKey(), entry.getValue()));
                merged.write(entry.getValue());
            }
        }
    }

    private void read(Path file) throws IOException {
        String jarName = String.valueOf(file.getFileName());
        try (var jar = new JarFile(file.toFile(), false, ZipFile.OPEN_READ, Runtime.Version.parse("21"))) {
            for (JarEntry entry : jar.versionedStream().toList()) {
                String name = entry.getName();
                Path named = Path.of(jarName, name);
                if (!entry.isDirectory()
                        && !OF_ONE_JAR.matcher(name).matches()
                        && unused.stream().noneMatch(pattern -> pattern.matches(named))) {
                    add(jarName, name, jar.getInputStream(entry).readAllBytes());
                }
            }
        }
    }

    private void add(String jarName, String name, byte[] content) {
        if (LISTS.matcher(name).matches()) {
            entries.merge(name, content, (first, second) -> Bytes.concat(first, "\n\n".getBytes(UTF_8), second));
        } else if (NOTICES.matcher(name).matches()) {
            entries.put("META-INF/licenses/" + jarName + "/" + name.replace("META-INF/", ""), content);
        } else {
            entries.putIfAbsent(name, content);
        }
    }

    private static ZipEntry uncompressed(String name, byte[] content) {
        var checksum = new CRC32();
        checksum.update(content);
        var entry = new ZipEntry(name);
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(content.length);
        entry.setCrc(checksum.getValue());
        return entry;
    }
}
