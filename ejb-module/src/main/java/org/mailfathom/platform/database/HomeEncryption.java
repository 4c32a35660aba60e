package org.mailfathom.platform.database;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.config.ConfigurationException;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.config.SecretReference;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.config.SettingsFile;
import org.mailfathom.platform.encryption.DataKey;
import org.mailfathom.platform.encryption.Encryption;
import org.mailfathom.platform.encryption.EncryptionKey;
import org.mailfathom.platform.encryption.WrappedDataKey;

/** Finds out whether a home is encrypted, and opens its data key. It changes nothing. */
public final class HomeEncryption {
    private static final Map<Settings, Encryption> BY_SETTINGS =
            new MapMaker().weakKeys().makeMap();

    /** By their wrapped forms. The container makes its data sources itself, so they cannot be handed a key. */
    private static final Map<String, DataKey> OPENED = new ConcurrentHashMap<>();

    private HomeEncryption() {}

    /** Throws {@link ConfigurationException} unless the configured key, or the lack of one, fits the data. */
    @CanIgnoreReturnValue
    public static Encryption of(Settings settings) {
        return BY_SETTINGS.computeIfAbsent(
                settings,
                unused -> unlock(new DataKeyStore(settings), settings.storage().encryptionKey()));
    }

    /** The same from the sections {@code database} and {@code storage} alone. */
    @CanIgnoreReturnValue
    public static Encryption of(Home home) {
        return unlock(
                new DataKeyStore(home, SettingsFile.databaseOf(home)),
                SettingsFile.storageOf(home).encryptionKey());
    }

    /** For a client of the server, which needs no login to PostgreSQL unless it has a key to use. */
    public static Encryption forClient(Home home) {
        return SettingsFile.storageOf(home).encryptionKey() == null
                ? unlock(new DataKeyStore(home, null), null)
                : of(home);
    }

    /** Checks a key of the caller's choice, as for a backup that is being restored. */
    @CanIgnoreReturnValue
    public static Encryption unlock(DataKeyStore store, @Nullable SecretReference key) {
        WrappedDataKey stored = store.read().orElse(null);
        if (stored == null) {
            if (key != null) {
                throw new ConfigurationException(
                        "storage.encryptionKey is set, but the data is not encrypted: it has no data key in " + store
                                + ". Run mfctl encryption enable, or remove storage.encryptionKey.");
            }
            return Encryption.NONE;
        }
        if (stored.state() != WrappedDataKey.State.ENCRYPTED) {
            String command = stored.state() == WrappedDataKey.State.ENCRYPTING ? "enable" : "disable";
            throw new ConfigurationException("mfctl encryption " + command
                    + " has not finished, so only part of the data is encrypted. Run it again.");
        }
        return open(stored, key);
    }

    /** Opens the data key in any state. */
    public static DataKey open(WrappedDataKey stored, @Nullable SecretReference key) {
        if (key == null) {
            throw new ConfigurationException(
                    "The data is encrypted, and storage.encryptionKey is not set. Set it to where the key is kept.");
        }
        DataKey opened = stored.unwrap(EncryptionKey.read(key))
                .orElseThrow(() -> new ConfigurationException("The encryption key " + key.reference()
                        + " is not the one that the data is encrypted with. Set storage.encryptionKey to that one."));
        stored.wrapped().forEach(form -> OPENED.put(form, opened));
        return opened;
    }

    /** The password of the home's H2 file, if that is encrypted. */
    static Optional<String> databasePassword(Home home) {
        var store = new DataKeyStore(home, null);
        return store.read().map(stored -> {
            String form = stored.wrapped().getFirst();
            if (!OPENED.containsKey(form)) {
                unlock(store, SettingsFile.storageOf(home).encryptionKey());
            }
            return requireNonNull(OPENED.get(form)).databasePassword();
        });
    }
}
