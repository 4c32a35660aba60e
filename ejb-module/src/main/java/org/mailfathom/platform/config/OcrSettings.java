package org.mailfathom.platform.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How scans and pictures are read.
 *
 * @param languages Tesseract's names for them, with English among them
 * @param dataDirectory holds the data of each language but English, which is built in
 * @param maxPages of a file with more scanned pages, only the first few are read
 */
public record OcrSettings(
        boolean enabled, List<String> languages, @Nullable Path dataDirectory, int maxPages) {
    private static final String ENGLISH = "eng";

    public static String fileNameOf(String language) {
        return language + ".traineddata";
    }

    static OcrSettings read(YamlSection ocr, Home home) {
        ocr.allow("enabled", "languages", "dataDirectory", "maxPages");
        Path directory = ocr.optional("dataDirectory")
                .map(value -> home.directory().resolve(value.text().replace("\0", "")))
                .orElse(null);
        return new OcrSettings(
                ocr.flag("enabled", true),
                Stream.concat(
                                ocr.list("languages").stream().map(value -> language(value, directory)),
                                Stream.of(ENGLISH))
                        .distinct()
                        .toList(),
                directory,
                ocr.number("maxPages", 1, 2_000, 200));
    }

    /** A client of the server may be unable to see the directory, and so does not look. */
    private static String language(YamlValue value, @Nullable Path directory) {
        String name = value.name();
        if (!name.equals(ENGLISH)
                && (directory == null
                        || (value.origin().opensSecrets() && !Files.isReadable(directory.resolve(fileNameOf(name)))))) {
            throw value.refused("needs Tesseract's file " + fileNameOf(name)
                    + " in ocr.dataDirectory. Languages have names such as deu, fra and chi_sim");
        }
        return name;
    }
}
