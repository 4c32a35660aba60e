package org.mailfathom.mailbox;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;

/** The compression of all that is stored about a mail. */
final class Zstandard {
    private static final int LEVEL = 3;

    // To set a context up costs as much as to use it for a usual mail.
    private static final Queue<ZstdCompressCtx> COMPRESSORS = new ConcurrentLinkedQueue<>();
    private static final Queue<ZstdDecompressCtx> EXPANDERS = new ConcurrentLinkedQueue<>();

    private Zstandard() {}

    static byte[] compress(byte[] plain) {
        return with(COMPRESSORS, () -> new ZstdCompressCtx().setLevel(LEVEL), context -> context.compress(plain));
    }

    static byte[] expand(byte[] compressed) {
        return with(
                EXPANDERS,
                ZstdDecompressCtx::new,
                context -> context.decompress(compressed, Math.toIntExact(Zstd.getFrameContentSize(compressed))));
    }

    /** Each call starts a frame anew, so a context that has failed is as good as before. */
    private static <C> byte[] with(Queue<C> idle, Supplier<C> fresh, Function<C, byte[]> work) {
        C context = Objects.requireNonNullElseGet(idle.poll(), fresh);
        try {
            return work.apply(context);
        } finally {
            idle.add(context);
        }
    }
}
