package org.mailfathom.platform.models.subwords;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Base64;

/**
 * SentencePiece's compiled rules of normalization. They are the size of a trie, that trie over UTF-8 in the double array of Darts-clone, and
 * the replacements, each ended by a zero byte. The longest rule that matches is taken.
 */
final class CharacterMap {
    private static final int HAS_LEAF = 1 << 8;
    private static final int HAS_FAR_OFFSET = 1 << 9;

    /** A leaf has the highest bit set, so no byte equals its label. */
    private static final int LABEL = Integer.MIN_VALUE | 0xFF;

    private final int[] units;
    private final byte[] replacements;

    CharacterMap(String base64) {
        ByteBuffer packed = ByteBuffer.wrap(Base64.getDecoder().decode(base64)).order(ByteOrder.LITTLE_ENDIAN);
        int size = packed.remaining() < Integer.BYTES ? 0 : packed.getInt();
        if (size < Integer.BYTES || size > packed.remaining()) {
            throw new IllegalArgumentException("tokenizer.json has a damaged precompiled_charsmap");
        }
        units = new int[size / Integer.BYTES];
        packed.asIntBuffer().get(units);
        replacements = Arrays.copyOfRange(packed.array(), Integer.BYTES + size, packed.limit());
    }

    String apply(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        var normalized = new ByteArrayOutputStream(bytes.length);
        for (int from = 0; from < bytes.length; ) {
            from = replaceAt(bytes, from, normalized);
        }
        return normalized.toString(UTF_8);
    }

    /** Writes the replacement of what begins there, or else that one byte, and says where to go on. */
    private int replaceAt(byte[] bytes, int from, ByteArrayOutputStream normalized) {
        int end = from + 1;
        int replacement = -1;
        int node = offsetOf(units[0]);
        for (int at = from; at < bytes.length; at++) {
            int label = Byte.toUnsignedInt(bytes[at]);
            int unit = units[node ^ label];
            if (label == 0 || (unit & LABEL) != label) {
                break;
            }
            node ^= label ^ offsetOf(unit);
            if ((unit & HAS_LEAF) != 0) {
                replacement = units[node] & Integer.MAX_VALUE;
                end = at + 1;
            }
        }
        if (replacement < 0) {
            normalized.write(bytes[from]);
        } else {
            for (int at = replacement; replacements[at] != 0; at++) {
                normalized.write(replacements[at]);
            }
        }
        return end;
    }

    private static int offsetOf(int unit) {
        return (unit >>> 10) << ((unit & HAS_FAR_OFFSET) == 0 ? 0 : 8);
    }
}
