package org.mailfathom.platform.encryption;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The {@link DataKey} as it is stored.
 *
 * @param wrapped under the operator's key, and while that is being changed, under the new one too
 */
public record WrappedDataKey(int format, State state, List<String> wrapped) {
    public static final int FORMAT = 1;

    /** Unless it is {@code ENCRYPTED}, only part of the data is, and nothing but the conversion may use the home. */
    public enum State {
        ENCRYPTING,
        ENCRYPTED,
        DECRYPTING
    }

    public WrappedDataKey {
        requireNonNull(state);
        wrapped = List.copyOf(wrapped);
        Preconditions.checkArgument(!wrapped.isEmpty());
    }

    public static WrappedDataKey of(DataKey key, State state, EncryptionKey... under) {
        return new WrappedDataKey(
                FORMAT, state, Stream.of(under).map(each -> each.wrap(key)).toList());
    }

    /** Empty for the wrong key. */
    public Optional<DataKey> unwrap(EncryptionKey key) {
        return wrapped.stream().flatMap(each -> key.unwrap(each).stream()).findFirst();
    }
}
