package org.mailfathom.testing;

import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.Base64;

/** Keys for a credential's entry. */
public final class Keys {
    private Keys() {}

    /** In PEM. */
    public static String newPublicKey() throws GeneralSecurityException {
        byte[] encoded =
                KeyPairGenerator.getInstance("EC").generateKeyPair().getPublic().getEncoded();
        return "-----BEGIN PUBLIC KEY-----\n" + Base64.getEncoder().encodeToString(encoded)
                + "\n-----END PUBLIC KEY-----";
    }
}
