package org.mailfathom.platform.models;

import ai.onnxruntime.OrtException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a first run shows of the operator's model.
 *
 * @param minSimilarity below this cosine, two texts have nothing to do with each other
 */
record ModelCalibration(int dimension, float minSimilarity) {
    static final ModelCalibration BUNDLED = new ModelCalibration(LocalEmbeddingModel.DIMENSION, 0.28f);

    private static final int MAX_DIMENSION = 8_192;

    private static final List<String> UNRELATED = List.of(
            "The invoice for March is attached, and is due in thirty days.",
            "Our flight lands in Lisbon shortly after noon.",
            "The dog has had its second vaccination.",
            "Please restart the database after the upgrade.",
            "Knead the dough, and let it rise overnight.",
            "The orchestra rehearses the symphony on stage.");

    /** Embeds a text. */
    interface Embedder {
        float[] embed(String text) throws OrtException;
    }

    /**
     * Unrelated texts have a cosine near 0 in some models, and of 0.75 in others. The minimum lies as far between theirs and 1 as that of the
     * bundled model does.
     */
    static ModelCalibration of(Embedder model) throws OrtException {
        List<float[]> vectors = new ArrayList<>();
        for (String text : UNRELATED) {
            vectors.add(model.embed(text));
        }
        int dimension = vectors.getFirst().length;
        if (dimension > MAX_DIMENSION || vectors.stream().anyMatch(vector -> vector.length != dimension)) {
            throw new IllegalArgumentException(
                    "the model's first output is no embedding of up to " + MAX_DIMENSION + " dimensions");
        }
        double usual = IntStream.range(0, vectors.size())
                .mapToDouble(at -> cosine(vectors.get(at), vectors.get((at + 1) % vectors.size())))
                .average()
                .orElseThrow();
        if (Double.isNaN(usual) || usual > 0.99) {
            throw new IllegalArgumentException(
                    "the model gives all texts the same vector. Check search.local.pooling, and that tokenizer.json belongs to it");
        }
        return new ModelCalibration(dimension, (float) (usual + BUNDLED.minSimilarity * (1 - usual)));
    }

    private static double cosine(float[] one, float[] other) {
        return dot(one, other) / Math.sqrt(dot(one, one) * dot(other, other));
    }

    private static double dot(float[] one, float[] other) {
        return IntStream.range(0, one.length)
                .mapToDouble(at -> one[at] * other[at])
                .sum();
    }
}
