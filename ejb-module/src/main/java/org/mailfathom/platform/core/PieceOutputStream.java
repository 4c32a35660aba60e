package org.mailfathom.platform.core;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Cuts what is written into pieces of one size. After a piece has failed, closing it does nothing. */
public abstract class PieceOutputStream extends OutputStream {
    private final int pieceBytes;
    private final ByteArrayOutputStream piece = new ByteArrayOutputStream();
    private int number;
    private boolean ended;

    protected PieceOutputStream(int pieceBytes) {
        this.pieceBytes = pieceBytes;
    }

    /** Takes each piece, numbered from 0. The last may be shorter, and is empty only if nothing was written. */
    protected abstract void take(int number, byte[] bytes, boolean last) throws IOException;

    @Override
    public void write(int octet) throws IOException {
        write(new byte[] {(byte) octet}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (ended) {
            throw new IOException("The stream is closed, or has failed");
        }
        for (int done = 0; done < length; ) {
            if (piece.size() == pieceBytes) {
                handOver(false);
            }
            int taken = Math.min(length - done, pieceBytes - piece.size());
            piece.write(bytes, offset + done, taken);
            done += taken;
        }
    }

    @Override
    public void close() throws IOException {
        if (!ended) {
            handOver(true);
        }
    }

    private void handOver(boolean last) throws IOException {
        ended = true;
        take(number++, piece.toByteArray(), last);
        piece.reset();
        ended = last;
    }
}
