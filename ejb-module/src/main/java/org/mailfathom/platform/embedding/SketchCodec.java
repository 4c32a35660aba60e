package org.mailfathom.platform.embedding;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.lucene.util.BytesRef;
import org.mailfathom.platform.models.LocalEmbeddingModel;

/**
 * Packs what Lucene holds of the local model's vectors: the id of their blob, the times at which the first passage and all of them were
 * embedded, and the sign of each dimension of each passage. That is a seventh of the vectors' size.
 */
public final class SketchCodec {
    private static final int HEADER_BYTES = 3 * Long.BYTES;
    private static final int PASSAGE_BYTES = LocalEmbeddingModel.DIMENSION / Byte.SIZE;

    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LITTLE_ENDIAN_LONG =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long SIGN_BITS = 0x8080808080808080L;

    /** Multiplying by this moves the eight sign bits into the highest byte. */
    private static final long GATHER = 0x0002040810204081L;

    private SketchCodec() {}

    public static byte[] pack(DocumentVectors vectors) {
        byte[] stored = vectors.packed();
        int storedPassageBytes = Float.BYTES + LocalEmbeddingModel.DIMENSION;
        ByteBuffer sketch = ByteBuffer.allocate(
                        HEADER_BYTES + (stored.length - Long.BYTES) / storedPassageBytes * PASSAGE_BYTES)
                .putLong(vectors.blobId())
                .putLong(vectors.firstMadeAt())
                .putLong(VectorCodec.madeAt(stored, 0));
        for (int passage = Long.BYTES; passage < stored.length; passage += storedPassageBytes) {
            for (int at = passage + Float.BYTES; at < passage + storedPassageBytes; at += Long.BYTES) {
                sketch.put((byte) ((((long) LITTLE_ENDIAN_LONG.get(stored, at) & SIGN_BITS) * GATHER) >>> 56));
            }
        }
        return sketch.array();
    }

    public static long blobId(BytesRef sketch) {
        return (long) LONG.get(sketch.bytes, sketch.offset);
    }

    /** When the last of its passages was embedded. */
    static long madeAt(BytesRef sketch) {
        return (long) LONG.get(sketch.bytes, sketch.offset + 2 * Long.BYTES);
    }

    /** How many of its passages had been embedded at a time: none, the first, or all. */
    public static int passagesUntil(BytesRef sketch, long time) {
        int all = (sketch.length - HEADER_BYTES) / PASSAGE_BYTES;
        long firstMadeAt = (long) LONG.get(sketch.bytes, sketch.offset + Long.BYTES);
        return madeAt(sketch) <= time ? all : firstMadeAt <= time ? Math.min(1, all) : 0;
    }

    /** One bit for each of 64 dimensions, which is set where the value is negative. The first dimension has the lowest bit. */
    static long signs(BytesRef sketch, int passage, int word) {
        return (long) LITTLE_ENDIAN_LONG.get(
                sketch.bytes, sketch.offset + HEADER_BYTES + passage * PASSAGE_BYTES + word * Long.BYTES);
    }
}
