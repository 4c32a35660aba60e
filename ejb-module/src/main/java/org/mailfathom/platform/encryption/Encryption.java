package org.mailfathom.platform.encryption;

import com.google.common.io.ByteSink;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Optional;

/** How a home's data is stored: under its {@link DataKey}, or as it is. */
public sealed interface Encryption permits DataKey, Encryption.None {
    Encryption NONE = new None();

    /** Encrypts bytes that are always read whole. */
    byte[] encrypt(byte[] plain);

    /** Empty if the bytes have been changed, or were not encrypted under this key. */
    Optional<byte[]> decrypt(byte[] stored);

    /**
     * The result is complete once the stream is closed, which also closes {@code stored}.
     *
     * @param context what the bytes are, which their reader must say too
     */
    OutputStream encrypt(OutputStream stored, String context) throws IOException;

    /** Reading throws {@link DecryptionException} at the first byte that has been changed. */
    ByteSource decrypt(ByteSource stored, String context);

    /** Writes a file from its start. It can be read once the stream has been closed. */
    ByteSink sink(Path file);

    /** Reads a file that {@link #sink} wrote. Its size is known, and a slice costs no more than its own bytes. */
    ByteSource source(Path file);

    /** Stores everything as it is. */
    record None() implements Encryption {
        @Override
        public byte[] encrypt(byte[] plain) {
            return plain;
        }

        @Override
        public Optional<byte[]> decrypt(byte[] stored) {
            return Optional.of(stored);
        }

        @Override
        public OutputStream encrypt(OutputStream stored, String context) {
            return stored;
        }

        @Override
        public ByteSource decrypt(ByteSource stored, String context) {
            return stored;
        }

        @Override
        public ByteSink sink(Path file) {
            return MoreFiles.asByteSink(file);
        }

        @Override
        public ByteSource source(Path file) {
            return MoreFiles.asByteSource(file);
        }
    }
}
