package org.mailfathom.platform.cli.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PayaraRuntimeMergerTest {
    @TempDir
    Path runtime;

    @Test
    void listsAreJoinedNoticesKeptAndUnusedPartsLeftOut() throws IOException {
        writeJar(
                "a.jar",
                Map.of("META-INF/services/Part", "a.First", "same.txt", "of a", "META-INF/LICENSE", "a's terms"));
        writeJar(
                "b.jar",
                Map.of(
                        "META-INF/services/Part",
                        "b.Second",
                        "same.txt",
                        "of b",
                        "META-INF/LICENSE",
                        "b's terms",
                        "b/spare/Spare.class",
                        ""));
        writeJar("faces-1.jar", Map.of("META-INF/services/Part", "faces.Third"));

        new PayaraRuntimeMerger(List.of("# A comment", "", "faces-*.jar/**", "b.jar/b/{spare,other}/**"))
                .merge(runtime);

        assertThat(runtime.toFile().list()).containsExactly("payara.jar");
        Map<String, String> merged = new HashMap<>();
        try (var jar = new ZipFile(runtime.resolve("payara.jar").toFile())) {
            for (ZipEntry entry : jar.stream().toList()) {
                merged.put(entry.getName(), new String(jar.getInputStream(entry).readAllBytes(), UTF_8));
            }
        }
        assertThat(merged)
                .isEqualTo(Map.of(
                        "META-INF/services/Part", "a.First\n\nb.Second",
                        "same.txt", "of a",
                        "META-INF/licenses/a.jar/LICENSE", "a's terms",
                        "META-INF/licenses/b.jar/LICENSE", "b's terms"));
    }

    private void writeJar(String name, Map<String, String> entries) throws IOException {
        try (var jar = new ZipOutputStream(Files.newOutputStream(runtime.resolve(name)))) {
            for (Map.Entry<String, String> entry : entries.entrySet()) {
                jar.putNextEntry(new ZipEntry(entry.getKey()));
                jar.write(entry.getValue().getBytes(UTF_8));
            }
        }
    }
}
