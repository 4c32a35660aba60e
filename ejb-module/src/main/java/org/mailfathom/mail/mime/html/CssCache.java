package org.mailfathom.mail.mime.html;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * Keeps what was parsed of recent CSS. Senders repeat their styles from mail to mail, and looking one up takes a small
 * part of the time that parsing it does.
 */
final class CssCache<V> {
    private static final int ENTRY_OVERHEAD = 50;

    private final Cache<String, V> parsed;
    private final Function<String, V> parser;

    /** @param maxLength the characters of CSS that are kept in all */
    CssCache(int maxLength, Function<String, V> parser) {
        this(maxLength, parser, value -> 0);
    }

    /** {@code expandedLength} counts in place of the length of the CSS, where it is more. */
    CssCache(int maxLength, Function<String, V> parser, ToIntFunction<V> expandedLength) {
        this.parser = parser;
        parsed = CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(maxLength)
                .<String, V>weigher(
                        (css, value) -> ENTRY_OVERHEAD + Math.max(css.length(), expandedLength.applyAsInt(value)))
                .build();
    }

    V get(String css) {
        V value = parsed.getIfPresent(css);
        if (value == null) {
            value = parser.apply(css);
            parsed.put(css, value);
        }
        return value;
    }
}
