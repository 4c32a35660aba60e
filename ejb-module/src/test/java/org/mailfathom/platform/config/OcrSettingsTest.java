package org.mailfathom.platform.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OcrSettingsTest {
    @TempDir
    Path home;

    @Test
    void englishNeedsNoSetUp() {
        assertThat(read("{}")).isEqualTo(new OcrSettings(true, List.of("eng"), null, 200));
    }

    @Test
    void anotherLanguageNeedsItsDataAndIsReadBesideEnglish() throws IOException {
        Files.createFile(Files.createDirectory(home.resolve("data")).resolve("deu.traineddata"));

        assertThat(read("{languages: [deu], dataDirectory: data}").languages()).containsExactly("deu", "eng");
        assertThatThrownBy(() -> read("{languages: [deu]}"))
                .hasMessageContaining("deu.traineddata in ocr.dataDirectory");
        assertThatThrownBy(() -> read("{languages: [fra], dataDirectory: data}"))
                .hasMessageContaining("fra.traineddata");
    }

    private OcrSettings read(String ocr) {
        return SettingsFile.parse(new Home(home), "ocr: " + ocr, name -> Optional.empty())
                .ocr();
    }
}
