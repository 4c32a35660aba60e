package org.mailfathom.platform.embedding;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.util.BytesRef;
import org.mailfathom.platform.models.LocalEmbeddingModel;

/**
 * The vectors of a run of documents, cut down to the sign of each dimension. They are an eighth of the stored size, and a few bit counts
 * estimate a similarity from them. So a search reads only the vectors of the documents that may come near.
 */
public final class VectorSketches {
    /** About what a document of two passages takes. */
    public static final int BYTES_PER_DOCUMENT = 128;

    /** Three times the standard error of an estimate, in 384 dimensions. */
    private static final float MARGIN = 0.12f;

    private static final int DIMENSION = LocalEmbeddingModel.DIMENSION;
    private static final int BLOCK_PASSAGES = 512;
    private static final int WORDS = DIMENSION / Long.SIZE;

    /** A query's vector with three bits to a dimension: its sign, and a weight of 1, 3, 5 or 7. */
    public static final class Probe {
        /** The step that loses the least of a normal distribution, in standard deviations. */
        private static final double STEP = 0.586;

        private final long[] signs = new long[WORDS];
        private final long[] twos = new long[WORDS];
        private final long[] fours = new long[WORDS];
        private final int totalWeight;
        private final float scale;

        public Probe(VectorCodec.QueryVector vector) {
            int total = 0;
            double product = 0;
            List<Byte> values = vector.values();
            for (int at = 0; at < DIMENSION; at++) {
                double size = Math.abs(values.get(at) * vector.scale());
                long level = Math.min(3, (long) (size * Math.sqrt(DIMENSION) / STEP));
                int bit = at % Long.SIZE;
                signs[at / Long.SIZE] |= (values.get(at) < 0 ? 1L : 0L) << bit;
                twos[at / Long.SIZE] |= (level & 1) << bit;
                fours[at / Long.SIZE] |= (level >> 1) << bit;
                total += (int) (2 * level + 1);
                product += size * (double) (2 * level + 1);
            }
            totalWeight = total;
            // The root is the usual product of a unit vector and its own signs.
            scale = (float) (1 / (product * Math.sqrt(2 * DIMENSION / Math.PI)));
        }

        /** For each passage, the sum of the weights of the dimensions in which it has another sign. */
        private void writeWeightsAgainst(Block block, int[] against) {
            Arrays.fill(against, 0);
            for (int word = 0; word < WORDS; word++) {
                addWeights(block.signs[word], signs[word], twos[word], fours[word], against);
            }
        }

        /** A loop this plain is compiled to vector instructions. */
        private static void addWeights(long[] words, long sign, long two, long four, int[] against) {
            for (int at = 0; at < against.length; at++) {
                long differing = words[at] ^ sign;
                against[at] += Long.bitCount(differing)
                        + 2 * Long.bitCount(differing & two)
                        + 4 * Long.bitCount(differing & four);
            }
        }
    }

    /** Some documents, each with all its passages. A block's sums stay in the processor's nearest cache. */
    private static final class Block {
        /** By each 64 dimensions, and then by passage. */
        private final long[][] signs = new long[WORDS][BLOCK_PASSAGES];

        private final int[] documentOfPassage = new int[BLOCK_PASSAGES];
        private int passages;
    }

    private final List<Block> blocks = new ArrayList<>();
    private long latest;

    /** Takes what {@link SketchCodec} has packed of a document, without the passages that were embedded after a time. The documents' numbers must rise. */
    public void add(int document, BytesRef sketch, long until) {
        int passages = SketchCodec.passagesUntil(sketch, until);
        if (blocks.isEmpty() || blocks.getLast().passages + passages > BLOCK_PASSAGES) {
            blocks.add(new Block());
        }
        Block block = blocks.getLast();
        for (int passage = 0; passage < passages; passage++) {
            for (int word = 0; word < WORDS; word++) {
                block.signs[word][block.passages] = SketchCodec.signs(sketch, passage, word);
            }
            block.documentOfPassage[block.passages++] = document;
        }
        latest = Math.max(latest, Math.min(until, SketchCodec.madeAt(sketch)));
    }

    /** When the latest of the vectors was made. */
    public long latest() {
        return latest;
    }

    /** Writes what {@link VectorCodec.QueryVector#similarityTo} almost never exceeds, for each document that has vectors. */
    public void writeCeilings(Probe probe, float[] ceilings, int offset) {
        int[] against = new int[BLOCK_PASSAGES];
        for (Block block : blocks) {
            probe.writeWeightsAgainst(block, against);
            writeCeilings(probe, block, against, ceilings, offset);
        }
    }

    /** It is one loop over all passages with no branch, since a short loop for each document takes three times as long. */
    private static void writeCeilings(Probe probe, Block block, int[] against, float[] ceilings, int offset) {
        float same = probe.totalWeight * probe.scale;
        float step = 2 * probe.scale;
        int penalty = Math.round(VectorCodec.LATER_PASSAGE_PENALTY / step);
        int previous = -1;
        int least = 0;
        int sum = 0;
        int count = 0;
        for (int passage = 0; passage < block.passages; passage++) {
            int document = block.documentOfPassage[passage];
            // All bits are set at a document's first passage, and none at a later one.
            int first = (previous - document) >> (Integer.SIZE - 1);
            previous = document;
            least = Math.min(least | (first >>> 1), against[passage] + (penalty & ~first));
            sum = (sum & ~first) + against[passage];
            count = (count & ~first) + 1;
            ceilings[offset + document] =
                    VectorCodec.combined(same - step * least, same * count - step * sum, count) + MARGIN;
        }
    }
}
