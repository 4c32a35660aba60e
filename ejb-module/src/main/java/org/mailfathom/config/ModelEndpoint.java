package org.mailfathom.config;

import com.google.common.collect.ObjectArrays;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A model behind an OpenAI-compatible API.
 *
 * @param baseUrl with no slash at its end
 */
public record ModelEndpoint(
        URI baseUrl, String model, @Nullable Secret apiKey, Duration timeout) {
    static ModelEndpoint read(Section section, Home home, int usualSeconds, String... moreKeys) {
        section.allow(ObjectArrays.concat(
                new String[] {"baseUrl", "model", "apiKey", "timeoutSeconds", "allowClearText"},
                moreKeys,
                String.class));
        Value url = section.required("baseUrl");
        // People paste the route's own URL too.
        String base = url.text().replaceFirst("(/chat/completions|/embeddings)?/*$", "");
        if (base.matches(".*[@?#].*")) {
            throw url.fault("may hold no login and no query. A key goes under apiKey");
        }
        requirePrivateChannel(section, url, base, "https://api.example.org/v1");
        return new ModelEndpoint(
                URI.create(base),
                section.required("model").text(),
                section.optional("apiKey")
                        .map(key -> CredentialSettings.apiKey(key, home))
                        .orElse(null),
                Duration.ofSeconds(section.optional("timeoutSeconds")
                        .map(seconds -> seconds.number(1, 600))
                        .orElse(usualSeconds)));
    }

    /** For any URL that mail is sent to. */
    static void requirePrivateChannel(Section section, Value url, String base, String example) {
        if (!OAuthSettings.isPrivateChannel(base.replaceFirst("^http:", "https:"))) {
            throw url.refused("is not a URL such as " + example);
        }
        if (!OAuthSettings.isPrivateChannel(base)
                && !section.optional("allowClearText").map(Value::flag).orElse(false)) {
            throw url.refused(
                    "would send mail over the network in the clear. Use https, or set allowClearText: true beside it");
        }
    }
}
