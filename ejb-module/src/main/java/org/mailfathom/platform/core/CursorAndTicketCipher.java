package org.mailfathom.platform.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.RecordComponent;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Makes cursors and tickets that a client can neither read nor forge (AES-256-GCM). A token opens only for the
 * purpose that it was sealed for.
 */
public final class CursorAndTicketCipher {
    public static final int KEY_BYTES = 32;

    private static final String ALGORITHM = "AES/GCM/NoPadding";
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final SecretKeySpec key;

    /** Nearly every page has a cursor, and to make a cipher costs more than to use it. */
    private @Nullable Cipher sealing;

    public CursorAndTicketCipher(byte[] key) {
        this.key = new SecretKeySpec(key, "AES");
    }

    /** Seals a record. Its components go in by position, which keeps the token short. */
    public String seal(String purpose, Record content) {
        var values = Json.EXACT.createArrayNode();
        Json.EXACT.valueToTree(content).forEach(values::add);
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        try {
            byte[] sealed = encrypt(nonce, purpose, Json.store(values));
            return Base64.getUrlEncoder()
                    .withoutPadding()
                    .encodeToString(com.google.common.primitives.Bytes.concat(nonce, sealed));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public <T extends Record> Optional<T> open(String purpose, String token, Class<T> type) {
        try {
            byte[] bytes = Base64.getUrlDecoder().decode(token);
            if (bytes.length < NONCE_BYTES + TAG_BYTES) {
                return Optional.empty();
            }
            byte[] content = prepared(
                            Cipher.getInstance(ALGORITHM),
                            Cipher.DECRYPT_MODE,
                            Arrays.copyOf(bytes, NONCE_BYTES),
                            purpose)
                    .doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES);
            JsonNode values = Json.load(content, JsonNode.class);
            ObjectNode fields = Json.EXACT.createObjectNode();
            for (RecordComponent component : type.getRecordComponents()) {
                fields.set(component.getName(), values.get(fields.size()));
            }
            return Optional.of(Json.EXACT.convertValue(fields, type));
        } catch (GeneralSecurityException | IllegalArgumentException notOurs) {
            return Optional.empty();
        }
    }

    private synchronized byte[] encrypt(byte[] nonce, String purpose, byte[] plain) throws GeneralSecurityException {
        if (sealing == null) {
            sealing = Cipher.getInstance(ALGORITHM);
        }
        return prepared(sealing, Cipher.ENCRYPT_MODE, nonce, purpose).doFinal(plain);
    }

    private Cipher prepared(Cipher cipher, int mode, byte[] nonce, String purpose) throws GeneralSecurityException {
        cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
        cipher.updateAAD(purpose.getBytes(UTF_8));
        return cipher;
    }
}
