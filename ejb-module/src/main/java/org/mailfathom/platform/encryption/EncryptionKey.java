package org.mailfathom.platform.encryption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.crypto.tink.Aead;
import com.google.crypto.tink.subtle.AesGcmJce;
import com.google.crypto.tink.subtle.Random;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Optional;
import org.mailfathom.platform.config.ConfigurationException;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.SecretReference;

/** The operator's key, which {@code storage.encryptionKey} names. It encrypts nothing but the {@link DataKey}. */
public final class EncryptionKey {
    private static final byte[] CONTEXT = "mailfathom data key".getBytes(UTF_8);
    private static final int DIGITS = 2 * DataKey.KEY_BYTES;

    /** As many as Linux follows. */
    private static final int MAX_LINKS = 40;

    private final Aead cipher;

    private EncryptionKey(byte[] key) {
        try {
            this.cipher = new AesGcmJce(key);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The text of a new key. */
    public static String generate() {
        return HexFormat.of().formatHex(Random.randBytes(DataKey.KEY_BYTES));
    }

    /** Refuses a passphrase, which could be guessed, and a file that a copy of the home would hold. */
    public static EncryptionKey read(SecretReference secret) {
        String text;
        try {
            text = CharMatcher.whitespace().trimFrom(secret.reveal());
        } catch (ConfigurationException | InvalidPathException e) {
            throw new ConfigurationException("The encryption key is unusable: " + e.getMessage());
        }
        secret.file().ifPresent(file -> requireOutside(file, secret.home()));
        if (text.length() != DIGITS || !text.chars().allMatch(HexFormat::isHexDigit)) {
            throw new ConfigurationException("The encryption key " + secret.reference() + " must be " + DIGITS
                    + " hexadecimal digits and nothing else, as mfctl encryption create-key writes them.");
        }
        return new EncryptionKey(HexFormat.of().parseHex(text));
    }

    /** The file need not exist. A link from the home counts too, since a backup follows links. */
    public static void requireOutside(Path file, Home home) {
        try {
            Path real = realPathOf(file);
            if (passesThrough(file.toAbsolutePath(), realPathOf(home.directory()), MAX_LINKS)
                    || isLinkedFrom(home, real)) {
                throw new ConfigurationException(
                        "The encryption key " + file + " is inside the home " + home.directory()
                                + ", or linked from it, so a copy of the home could hold it. Keep it elsewhere.");
            }
        } catch (IOException e) {
            throw new ConfigurationException("The place of the encryption key " + file + " cannot be checked: " + e);
        }
    }

    /** Whether the path, or a link on the way to its file, lies in that directory. */
    private static boolean passesThrough(Path path, Path directory, int linksLeft) throws IOException {
        Path parent = path.getParent();
        if (parent == null) {
            return false;
        }
        Path entry = realPathOf(parent).resolve(path.getFileName()).normalize();
        return entry.startsWith(directory)
                || (linksLeft > 0
                        && Files.isSymbolicLink(entry)
                        && passesThrough(
                                entry.resolveSibling(Files.readSymbolicLink(entry)), directory, linksLeft - 1));
    }

    /** Looks at the top two levels, which is where an operator links secrets, or a directory on another disk. */
    private static boolean isLinkedFrom(Home home, Path real) throws IOException {
        for (File top : entriesOf(home.directory().toFile())) {
            for (File entry : Lists.asList(top, entriesOf(top))) {
                if (Files.isSymbolicLink(entry.toPath()) && real.startsWith(realPathOf(entry.toPath()))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static File[] entriesOf(File directory) {
        return requireNonNullElse(directory.listFiles(), new File[0]);
    }

    private static Path realPathOf(Path path) throws IOException {
        return path.toFile().getCanonicalFile().toPath();
    }

    String wrap(DataKey key) {
        try {
            return HexFormat.of().formatHex(cipher.encrypt(key.bytes(), CONTEXT));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    Optional<DataKey> unwrap(String wrapped) {
        try {
            return Optional.of(new DataKey(cipher.decrypt(HexFormat.of().parseHex(wrapped), CONTEXT)));
        } catch (GeneralSecurityException | IllegalArgumentException anotherKey) {
            return Optional.empty();
        }
    }
}
