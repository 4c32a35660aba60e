package org.mailfathom.platform.embedding;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.lucene.util.VectorUtil;

/**
 * Packs a document's vectors as bytes: the time at which they were made, and for each passage a scale and one byte for each
 * dimension. That is a quarter of the size, and moves a cosine by about a thousandth.
 */
public final class VectorCodec {
    private static final VarHandle FLOAT = MethodHandles.byteArrayViewVarHandle(float[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    public static final float SHARE_OF_THE_MEAN = 0.3f;

    /** A document's start says most of what it is about. */
    public static final float LATER_PASSAGE_PENALTY = 0.03f;

    /** A query's vector, ready to be compared with stored ones. It is not thread-safe. */
    public static final class QueryVector {
        private final byte[] values;
        private final byte[] other;
        private final float scale;

        public QueryVector(float[] vector) {
            float largest = 0;
            double squares = 0;
            for (float value : vector) {
                largest = Math.max(largest, Math.abs(value));
                squares += value * value;
            }
            values = new byte[vector.length];
            other = new byte[vector.length];
            for (int at = 0; at < vector.length; at++) {
                values[at] = (byte) Math.round(vector[at] / largest * Byte.MAX_VALUE);
            }
            scale = (float) (largest / Byte.MAX_VALUE / Math.sqrt(squares));
        }

        /** Mostly the cosine of the nearest passage. A long document has more chances to come near by luck, so the others count too. */
        public float similarityTo(byte[] stored, int offset, int length) {
            float best = -1;
            float sum = 0;
            int count = 0;
            for (int at = offset + Long.BYTES; at < offset + length; at += Float.BYTES + values.length) {
                float cosine = cosine(stored, at);
                best = Math.max(best, count++ == 0 ? cosine : cosine - LATER_PASSAGE_PENALTY);
                sum += cosine;
            }
            return combined(best, sum, count);
        }

        /** The same for no more than that many of the first passages. */
        public float similarityToFirst(int passages, byte[] stored) {
            return similarityTo(
                    stored, 0, Math.min(stored.length, Long.BYTES + passages * (Float.BYTES + values.length)));
        }

        /** The number of the passage that {@link #similarityTo} goes by, from 0. */
        public int nearestPassageIn(byte[] stored) {
            int nearest = 0;
            float best = -1;
            for (int at = Long.BYTES, passage = 0; at < stored.length; at += Float.BYTES + values.length, passage++) {
                float cosine = cosine(stored, at) - (passage == 0 ? 0 : LATER_PASSAGE_PENALTY);
                nearest = cosine > best ? passage : nearest;
                best = Math.max(best, cosine);
            }
            return nearest;
        }

        /** One for each dimension, to be multiplied by the scale. */
        public List<Byte> values() {
            return Bytes.asList(values);
        }

        public float scale() {
            return scale;
        }

        private float cosine(byte[] stored, int passageAt) {
            System.arraycopy(stored, passageAt + Float.BYTES, other, 0, other.length);
            return VectorUtil.dotProduct(values, other) * scale * (float) FLOAT.get(stored, passageAt);
        }
    }

    private VectorCodec() {}

    public static long madeAt(byte[] stored, int offset) {
        return (long) LONG.get(stored, offset);
    }

    static float combined(float best, float sum, int passages) {
        return best * (1 - SHARE_OF_THE_MEAN) + SHARE_OF_THE_MEAN * sum / passages;
    }

    public static byte[] pack(List<float[]> passages) {
        ByteBuffer packed = ByteBuffer.allocate(Long.BYTES
                        + passages.stream()
                                .mapToInt(vector -> Float.BYTES + vector.length)
                                .sum())
                .position(Long.BYTES);
        passages.stream()
                .map(QueryVector::new)
                .forEach(vector -> packed.putFloat(vector.scale).put(vector.values));
        return packed.array();
    }

    /** Joins what has been packed apart, in that order. */
    static byte[] joined(List<byte[]> parts) {
        var joined = new ByteArrayOutputStream();
        joined.writeBytes(new byte[Long.BYTES]);
        parts.forEach(part -> joined.write(part, Long.BYTES, part.length - Long.BYTES));
        return joined.toByteArray();
    }

    static byte[] stamped(byte[] stored, long madeAt) {
        return ByteBuffer.wrap(stored.clone()).putLong(madeAt).array();
    }
}
