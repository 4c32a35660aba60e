package org.mailfathom.platform.models.subwords;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Follows a {@code tokenizer.json}: it normalizes a text, parts it into words, and splits each into pieces. A special token's name in a text
 * stays text. The library that usually does this reports its use over the network, and unpacks a second native library into the user's home.
 */
public final class SubwordTokenizer {
    private final UnaryOperator<String> normalizer;
    private final Function<String, Stream<String>> preTokenizer;
    private final SubwordModel model;
    private final List<Integer> before = new ArrayList<>();
    private final List<Integer> after = new ArrayList<>();

    /**
     * Reads the file's content.
     *
     * @throws IllegalArgumentException if it has a step that is not supported
     */
    public SubwordTokenizer(JsonNode tokenizer) {
        JsonNode described = tokenizer.path("model");
        // Early files do not name the type.
        String type = described
                .path("type")
                .asText(described.has("unk_id") ? "Unigram" : described.has("merges") ? "BPE" : "WordPiece");
        if (described.path("vocab").isEmpty()) {
            throw new IllegalArgumentException("tokenizer.json has no vocabulary");
        }
        model = switch (type) {
            case "WordPiece" -> new WordPieceModel(described);
            case "Unigram" -> new UnigramModel(described, tokenizer.path("added_tokens"));
            default ->
                throw new IllegalArgumentException(
                        "tokenizer.json is of the type " + type + ", and only WordPiece and Unigram are supported");
        };
        normalizer = Normalizers.of(tokenizer.path("normalizer"));
        preTokenizer = PreTokenizers.of(tokenizer.path("pre_tokenizer"));
        readSpecialTokens(tokenizer.path("post_processor"));
    }

    /** Whether the word is one piece, and so a common word of a language that the model knows. */
    public boolean isWhole(String word) {
        return model.isWhole(word);
    }

    /** The ids of at most that many tokens, with those for the start and the end. */
    public long[] of(String text, int most) {
        Stream<Integer> pieces = preTokenizer
                .apply(normalizer.apply(text))
                .flatMap(word -> model.split(word).stream())
                .limit(most - before.size() - after.size());
        return Streams.concat(before.stream(), pieces, after.stream())
                .mapToLong(Integer::longValue)
                .toArray();
    }

    static IllegalArgumentException unsupported(String step, JsonNode described) {
        return new IllegalArgumentException(
                "tokenizer.json has the " + step + " " + described.path("type").asText() + ", which is not supported");
    }

    private void readSpecialTokens(JsonNode processor) {
        switch (processor.path("type").asText()) {
            case "" -> {}
            case "Sequence" -> processor.path("processors").forEach(this::readSpecialTokens);
            case "BertProcessing", "RobertaProcessing" -> {
                before.add(processor.at("/cls/1").asInt());
                after.add(processor.at("/sep/1").asInt());
            }
            case "TemplateProcessing" -> {
                List<Integer> side = before;
                for (JsonNode item : processor.path("single")) {
                    side = item.has("Sequence") ? after : side;
                    String name = item.at("/SpecialToken/id").asText();
                    for (JsonNode id :
                            processor.path("special_tokens").path(name).path("ids")) {
                        side.add(id.asInt());
                    }
                }
            }
            default -> throw unsupported("post-processor", processor);
        }
    }
}
