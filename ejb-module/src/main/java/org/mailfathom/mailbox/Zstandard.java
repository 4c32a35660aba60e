package org.mailfathom.mailbox;

import com.github.luben.zstd.Zstd;

/** The compression of all that is stored about a mail. */
final class Zstandard {
    private static final int LEVEL = 3;

    private Zstandard() {}

    static byte[] compress(byte[] plain) {
        return Zstd.compress(plain, LEVEL);
    }

    static byte[] expand(byte[] compressed) {
        return Zstd.decompress(compressed, Math.toIntExact(Zstd.getFrameContentSize(compressed)));
    }
}
