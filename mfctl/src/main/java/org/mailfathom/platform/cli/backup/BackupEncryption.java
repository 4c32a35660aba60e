package org.mailfathom.platform.cli.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import com.google.crypto.tink.subtle.AesGcmHkdfStreaming;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Optional;
import org.bouncycastle.crypto.generators.SCrypt;
import org.jspecify.annotations.Nullable;

/** Encrypts an archive under a passphrase. The format is a first line, a salt for scrypt, and Tink's streaming AES-256-GCM. */
public final class BackupEncryption {
    private static final byte[] FIRST_LINE = "MailFathom encrypted backup 1\n".getBytes(US_ASCII);
    private static final String ANY_VERSION = "MailFathom encrypted backup ";
    private static final int SALT_BYTES = 16;
    private static final int KEY_BYTES = 32;
    private static final int SEGMENT_BYTES = 1 << 20;

    /** 128 MB and about a second for each guess. */
    private static final int SCRYPT_COST = 1 << 17;

    private final String passphrase;
    private byte[] salt = new byte[SALT_BYTES];
    private @Nullable AesGcmHkdfStreaming cipher;

    public BackupEncryption(String passphrase) {
        this.passphrase = passphrase;
        new SecureRandom().nextBytes(salt);
    }

    /** Takes the salt of the archive that was read last, so that a whole chain costs one run of scrypt. Tink gives each stream its own key. */
    OutputStream encrypt(OutputStream out) throws IOException {
        out.write(FIRST_LINE);
        out.write(salt);
        try {
            return cipherFor(salt).newEncryptingStream(out, FIRST_LINE);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static boolean isEncrypted(Path archive) throws IOException {
        try (InputStream in = Files.newInputStream(archive)) {
            return new String(in.readNBytes(ANY_VERSION.length()), US_ASCII).equals(ANY_VERSION);
        }
    }

    /** Empty if the passphrase is wrong, or the archive's start is damaged. */
    Optional<InputStream> decrypt(InputStream in) throws IOException {
        if (!Arrays.equals(in.readNBytes(FIRST_LINE.length), FIRST_LINE)) {
            throw BackupManifest.fromNewerRelease();
        }
        try {
            byte[] stored = new byte[SALT_BYTES];
            ByteStreams.readFully(in, stored);
            var plain = new PushbackInputStream(cipherFor(stored).newDecryptingStream(in, FIRST_LINE));
            plain.unread(plain.read());
            return Optional.of(plain);
        } catch (GeneralSecurityException | IOException e) {
            return Optional.empty();
        }
    }

    private AesGcmHkdfStreaming cipherFor(byte[] wanted) throws GeneralSecurityException {
        if (cipher == null || !Arrays.equals(salt, wanted)) {
            byte[] key = SCrypt.generate(
                    Normalizer.normalize(passphrase, Normalizer.Form.NFC).getBytes(UTF_8),
                    wanted,
                    SCRYPT_COST,
                    8,
                    1,
                    KEY_BYTES);
            cipher = new AesGcmHkdfStreaming(key, "HmacSha256", KEY_BYTES, SEGMENT_BYTES, 0);
            salt = wanted;
        }
        return cipher;
    }
}
