package org.mailfathom.config;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Json;

/**
 * How arriving mail is judged.
 *
 * @param accounts those whose mail is; none while it is turned off
 */
public record SpamSettings(
        List<String> accounts,
        boolean moveToJunk,
        boolean markRead,
        @Nullable Spamd spamd) {
    /** SpamAssassin's daemon. Larger mail is not given to it. */
    public record Spamd(String host, int port, long largestBytes, Duration timeout) {}

    static SpamSettings read(Section root, List<String> accountIds) {
        Section spam = root.section("spam").allow("enabled", "accounts", "moveToJunk", "markRead", "spamd");
        List<String> accounts = AccountSettings.namedIn(spam, accountIds);
        return new SpamSettings(
                spam.optional("enabled").map(Value::flag).orElse(root.has("spam")) ? accounts : List.of(),
                spam.optional("moveToJunk").map(Value::flag).orElse(false),
                spam.optional("markRead").map(Value::flag).orElse(false),
                spam.optional("spamd").map(block -> spamd(block.section())).orElse(null));
    }

    private static Spamd spamd(Section spamd) {
        spamd.allow("host", "port", "largestMail", "timeoutSeconds");
        return new Spamd(
                spamd.optional("host").map(Value::text).orElse("127.0.0.1"),
                spamd.optional("port").map(Value::port).orElse(783),
                spamd.optional("largestMail")
                        .map(Value::bytes)
                        .map(bytes -> bytes == 0 ? Long.MAX_VALUE : bytes)
                        .orElse(512_000L),
                Duration.ofSeconds(spamd.optional("timeoutSeconds")
                        .map(seconds -> seconds.number(1, 600))
                        .orElse(30)));
    }

    /** Changes with what decides a verdict. */
    public String profile() {
        return spamd == null ? "headers" : "headers+spamd-" + Json.revisionOf(spamd);
    }
}
