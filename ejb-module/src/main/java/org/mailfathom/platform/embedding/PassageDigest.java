package org.mailfathom.platform.embedding;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.List;
import org.mailfathom.platform.core.Json;

/** Names the passages of a document, so that a provider is paid for them once. Two companies never share a digest, since a bill or a delay would tell one what the other holds. */
public final class PassageDigest {
    private PassageDigest() {}

    static long of(EmbeddingProfile profile, EmbeddableDocuments.Passages passages) {
        String ofTexts = Hashing.sha256()
                .hashBytes(Json.store(List.of(profile.id(), passages.texts())))
                .toString();
        return within(passages.company(), ofTexts.substring(0, 32));
    }

    /** {@code ofTexts} is the digest as schema version 10 stored it. */
    public static long within(String company, String ofTexts) {
        return Hashing.sha256().hashString(ofTexts + company, UTF_8).asLong();
    }
}
