package org.mailfathom.platform.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Json;

/**
 * An embedding model that the operator has put into a folder, as Hugging Face exports it. What the configuration leaves open comes from the
 * files of Sentence Transformers, if they are there.
 *
 * @param name the folder's name, with a fingerprint of all that decides the vectors but the prefixes
 * @param minSimilarity absent for one that is measured when the model is loaded
 * @param queryPrefix absent for the one that the name suggests; so too {@code passagePrefix}
 */
public record LocalModelSettings(
        String name,
        Path model,
        Path tokenizer,
        Pooling pooling,
        int maxTokens,
        @Nullable Float minSimilarity,
        @Nullable String queryPrefix,
        @Nullable String passagePrefix) {
    /** How the vectors of a text's tokens become one. */
    public enum Pooling {
        MEAN,
        /** That of the first token. */
        CLS,
        LAST
    }

    private static final int MAX_TOKENS = 512;
    private static final int SAMPLES = 64;
    private static final int SAMPLE_BYTES = 4_096;

    static LocalModelSettings read(YamlSection local, Home home) {
        local.allow("folder", "file", "pooling", "maxTokens", "minSimilarityPercent", "queryPrefix", "passagePrefix");
        YamlValue named = local.required("folder");
        Path folder = home.directory().resolve(named.text().replace("\0", "")).normalize();
        if (!Files.isDirectory(folder)) {
            throw named.refused("is not a folder. Download the model first: nothing is fetched by its name");
        }
        Path model = local.optional("file")
                .map(file -> fileIn(folder, file, file.text().replace("\0", "")))
                .orElseGet(() -> fileIn(folder, named, "model.onnx", "onnx/model.onnx"));
        Path tokenizer = fileIn(folder, named, "tokenizer.json", "onnx/tokenizer.json");
        try {
            JsonNode usualPooling = jsonIn(folder.resolve("1_Pooling/config.json"));
            Pooling pooling = local.optional("pooling")
                    .map(value -> value.constant(Pooling.class))
                    .orElseGet(() -> poolingOf(usualPooling));
            int trainedTokens = jsonIn(folder.resolve("sentence_bert_config.json"))
                    .path("max_seq_length")
                    .asInt(MAX_TOKENS);
            int maxTokens = local.number("maxTokens", 16, 2_048, Math.clamp(trainedTokens, 16, MAX_TOKENS));
            JsonNode prompts =
                    jsonIn(folder.resolve("config_sentence_transformers.json")).path("prompts");
            Hasher fingerprint = Hashing.sha256().newHasher().putUnencodedChars(pooling + " " + maxTokens);
            for (Path file : List.of(model, Path.of(model + "_data"), Path.of(model + ".data"), tokenizer)) {
                sample(file, fingerprint);
            }
            return new LocalModelSettings(
                    folder.getFileName() + "@" + fingerprint.hash().toString().substring(0, 12),
                    model,
                    tokenizer,
                    pooling,
                    maxTokens,
                    local.optional("minSimilarityPercent")
                            .map(percent -> percent.number(0, 99) / 100f)
                            .orElse(null),
                    prefix(local, "queryPrefix", prompts.path("query")),
                    prefix(local, "passagePrefix", prompts.path(prompts.has("passage") ? "passage" : "document")));
        } catch (IOException e) {
            throw named.refused("has a file that cannot be read: " + e.getMessage());
        }
    }

    private static Path fileIn(Path folder, YamlValue blamed, String... names) {
        return Stream.of(names)
                .map(folder::resolve)
                .filter(file -> Files.isRegularFile(file) && Files.isReadable(file))
                .findFirst()
                .orElseThrow(() -> blamed.fault("needs the readable file " + folder.resolve(names[0])));
    }

    private static JsonNode jsonIn(Path file) throws IOException {
        try {
            return Files.exists(file) ? Json.MAPPER.readTree(file.toFile()) : MissingNode.getInstance();
        } catch (JsonProcessingException e) {
            throw new IOException(file + " is not JSON", e);
        }
    }

    private static Pooling poolingOf(JsonNode usual) {
        String mode = usual.path("pooling_mode").asText();
        if (mode.equals("cls") || usual.path("pooling_mode_cls_token").asBoolean()) {
            return Pooling.CLS;
        }
        return mode.equals("lasttoken") || usual.path("pooling_mode_lasttoken").asBoolean()
                ? Pooling.LAST
                : Pooling.MEAN;
    }

    private static @Nullable String prefix(YamlSection local, String key, JsonNode prompt) {
        String written = SearchSettings.prefix(local, key);
        return written != null || prompt.asText("").isEmpty() ? written : prompt.asText();
    }

    /** Every command reads the settings, and a model may have gigabytes. Training changes all of its weights, so samples tell two apart. */
    private static void sample(Path file, Hasher fingerprint) throws IOException {
        if (Files.exists(file)) {
            long size = Files.size(file);
            fingerprint.putLong(size);
            try (InputStream in = Files.newInputStream(file)) {
                for (int sample = 0; sample < SAMPLES; sample++) {
                    fingerprint.putBytes(in.readNBytes(SAMPLE_BYTES));
                    in.skipNBytes(Math.max(0, size / SAMPLES - SAMPLE_BYTES));
                }
            }
        }
    }
}
