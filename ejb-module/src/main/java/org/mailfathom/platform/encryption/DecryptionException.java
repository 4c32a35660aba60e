package org.mailfathom.platform.encryption;

import java.io.IOException;

/** Stored bytes have been changed or cut short, or were not encrypted under this key. */
public final class DecryptionException extends IOException {
    private static final long serialVersionUID = 1;

    public DecryptionException(Throwable cause) {
        super("Encrypted data is damaged", cause);
    }
}
