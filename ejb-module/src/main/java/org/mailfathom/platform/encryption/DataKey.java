package org.mailfathom.platform.encryption;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteSink;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import com.google.crypto.tink.Aead;
import com.google.crypto.tink.StreamingAead;
import com.google.crypto.tink.subtle.AesGcmHkdfStreaming;
import com.google.crypto.tink.subtle.AesGcmJce;
import com.google.crypto.tink.subtle.Hkdf;
import com.google.crypto.tink.subtle.Random;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Optional;

/**
 * The random key under which a home's data is encrypted. HKDF derives one key from it for each cipher: Tink's AES-256-GCM for
 * what is read whole, Tink's streaming AES-256-GCM for streams and files, and H2's own. The names and sizes here are part of the
 * stored format.
 */
public final class DataKey implements Encryption {
    /** A stream is authenticated in segments of this many plain bytes, each of which can be read alone. */
    public static final int SEGMENT_BYTES = 4_096;

    /** The first segment is shorter by this, which is the size of the stream's header. */
    public static final int HEADER_BYTES = 40;

    static final int KEY_BYTES = 32;
    private static final int TAG_BYTES = 16;
    private static final int BUFFER_BYTES = 1 << 16;
    private static final String HASH = "HmacSha256";
    private static final String FILE = "file";
    private static final byte[] NO_CONTEXT = {};

    private final byte[] key;
    private final Aead whole;
    private final StreamingAead streams;
    private final String databasePassword;

    DataKey(byte[] key) {
        this.key = key.clone();
        try {
            this.whole = new AesGcmJce(derive("whole"));
            this.streams = new AesGcmHkdfStreaming(derive("streams"), HASH, KEY_BYTES, SEGMENT_BYTES + TAG_BYTES, 0);
            this.databasePassword = HexFormat.of().formatHex(derive("database"));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public static DataKey random() {
        return new DataKey(Random.randBytes(KEY_BYTES));
    }

    /** The plain size of a stream that takes so many bytes. Only reading its end proves that. */
    public static long plainSize(long storedBytes) {
        return Math.max(
                0, storedBytes - HEADER_BYTES - TAG_BYTES * Math.ceilDiv(storedBytes, SEGMENT_BYTES + TAG_BYTES));
    }

    /** The password of H2's file. */
    public String databasePassword() {
        return databasePassword;
    }

    @Override
    public byte[] encrypt(byte[] plain) {
        try {
            return whole.encrypt(plain, NO_CONTEXT);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public Optional<byte[]> decrypt(byte[] stored) {
        try {
            return Optional.of(whole.decrypt(stored, NO_CONTEXT));
        } catch (GeneralSecurityException changed) {
            return Optional.empty();
        }
    }

    @Override
    public OutputStream encrypt(OutputStream stored, String context) throws IOException {
        var buffered = new BufferedOutputStream(stored, BUFFER_BYTES);
        try {
            return new FilterOutputStream(streams.newEncryptingStream(buffered, context.getBytes(UTF_8))) {
                @Override
                public void write(byte[] bytes, int offset, int length) throws IOException {
                    out.write(bytes, offset, length);
                }

                // Tink leaves the stream open if its last write fails, as on a full disk.
                @Override
                public void close() throws IOException {
                    try (buffered) {
                        out.close();
                    }
                }
            };
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Writes what {@link #decryptFile} and {@link #source} read. */
    public OutputStream encryptFile(OutputStream stored) throws IOException {
        return encrypt(stored, FILE);
    }

    @Override
    public ByteSource decrypt(ByteSource stored, String context) {
        return new ByteSource() {
            @Override
            public InputStream openStream() throws IOException {
                try {
                    return new Verified(streams.newDecryptingStream(
                            new BufferedInputStream(stored.openStream(), BUFFER_BYTES), context.getBytes(UTF_8)));
                } catch (GeneralSecurityException e) {
                    throw new IllegalStateException(e);
                }
            }
        };
    }

    /** Reads a file at any position. */
    public SeekableByteChannel decryptFile(SeekableByteChannel stored) throws IOException {
        try {
            return streams.newSeekableDecryptingChannel(stored, FILE.getBytes(UTF_8));
        } catch (GeneralSecurityException | IOException cutShort) {
            stored.close();
            throw new DecryptionException(cutShort);
        }
    }

    @Override
    public ByteSink sink(Path file) {
        return new ByteSink() {
            @Override
            public OutputStream openStream() throws IOException {
                return encryptFile(Files.newOutputStream(file));
            }
        };
    }

    @Override
    public ByteSource source(Path file) {
        return new ByteSource() {
            @Override
            public InputStream openStream() throws IOException {
                return new Verified(Channels.newInputStream(decryptFile(Files.newByteChannel(file))));
            }

            @Override
            public com.google.common.base.Optional<Long> sizeIfKnown() {
                return MoreFiles.asByteSource(file).sizeIfKnown().transform(DataKey::plainSize);
            }
        };
    }

    byte[] bytes() {
        return key.clone();
    }

    private byte[] derive(String use) throws GeneralSecurityException {
        return Hkdf.computeHkdf(HASH, key, new byte[0], ("mailfathom " + use).getBytes(UTF_8), KEY_BYTES);
    }

    /** Tells a failed check apart from a failed read, for which Tink throws the same class. */
    private static final class Verified extends FilterInputStream {
        Verified(InputStream plain) {
            super(plain);
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            try {
                return in.read(bytes, offset, length);
            } catch (IOException e) {
                throw e.getCause() instanceof GeneralSecurityException ? new DecryptionException(e) : e;
            }
        }
    }
}
