package org.mailfathom.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.mailfathom.platform.core.Json;

/**
 * Writes a model's folder as Hugging Face exports it, with a Unigram tokenizer. The model only looks up a vector for each token, and the words
 * of one concept share theirs.
 */
public final class TinyModelFolder {
    private static final int FLOAT = 1;
    private static final int INT64 = 7;

    private TinyModelFolder() {}

    /** Each concept is its words, with a space between them. */
    public static void write(Path folder, int dimension, String... concepts) throws IOException {
        var random = new Random(1);
        Map<String, double[]> vectors = new LinkedHashMap<>();
        Stream.concat(
                        Stream.of("<unk>", "<s>", "</s>", "▁"),
                        "abcdefghijklmnopqrstuvwxyz".chars().mapToObj(Character::toString))
                .forEach(piece ->
                        vectors.put(piece, random.doubles(dimension, -1, 1).toArray()));
        for (String concept : concepts) {
            double[] shared = random.doubles(dimension, -500, 500).toArray();
            Splitter.on(' ').split(concept).forEach(word -> vectors.put("▁" + word, shared));
        }
        Files.writeString(Files.createDirectories(folder).resolve("tokenizer.json"), """
                {"normalizer": {"type": "Lowercase"},
                 "pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}, {"type": "Metaspace"}]},
                 "post_processor": {"type": "RobertaProcessing", "cls": ["<s>", 1], "sep": ["</s>", 2]},
                 "model": {"type": "Unigram", "unk_id": 0, "vocab": %s}}""".formatted(Json.of(
                vectors.keySet().stream().map(piece -> List.of(piece, -1)).toList())));
        Files.write(
                Files.createDirectories(folder.resolve("onnx")).resolve("model.onnx"),
                model(vectors.values(), dimension));
    }

    /** The numbers are those of the fields in onnx.proto. */
    private static byte[] model(Collection<double[]> vectors, int dimension) {
        ByteBuffer table =
                ByteBuffer.allocate(vectors.size() * dimension * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        vectors.stream().flatMapToDouble(Arrays::stream).forEach(value -> table.putFloat((float) value));
        byte[] graph = field(
                7,
                field(1, text(1, "table"), text(1, "input_ids"), text(2, "last_hidden_state"), text(4, "Gather")),
                text(2, "tiny"),
                field(
                        5,
                        number(1, vectors.size()),
                        number(1, dimension),
                        number(2, FLOAT),
                        text(8, "table"),
                        field(9, table.array())),
                tensor(11, "input_ids", INT64),
                tensor(11, "attention_mask", INT64),
                tensor(12, "last_hidden_state", FLOAT));
        return Bytes.concat(number(1, 8), graph, field(8, number(2, 13)));
    }

    private static byte[] tensor(int field, String name, int type) {
        return field(field, text(1, name), field(2, field(1, number(1, type))));
    }

    private static byte[] text(int field, String value) {
        return field(field, value.getBytes(UTF_8));
    }

    private static byte[] field(int field, byte[]... parts) {
        byte[] content = Bytes.concat(parts);
        return Bytes.concat(varint((field << 3) | 2), varint(content.length), content);
    }

    private static byte[] number(int field, int value) {
        return Bytes.concat(varint(field << 3), varint(value));
    }

    private static byte[] varint(int value) {
        return value < 0x80
                ? new byte[] {(byte) value}
                : Bytes.concat(new byte[] {(byte) (value | 0x80)}, varint(value >>> 7));
    }
}
