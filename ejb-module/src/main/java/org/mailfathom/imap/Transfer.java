package org.mailfathom.imap;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the server said to a COPY or a MOVE. Some mails may have gone over before a refusal.
 *
 * @param newUids by the old ones, where the server names them (RFC 4315 §3)
 * @param uidValidity of the new ones
 */
public record Transfer(
        Map<Long, Long> newUids, long uidValidity, @Nullable ImapFault refusal) {
    private static final Pattern COPYUID = Pattern.compile("(?i)\\s*\\[COPYUID (\\d{1,10}) ([\\d:,]+) ([\\d:,]+)]");

    static final Transfer NONE = new Transfer(Map.of(), 0, null);

    /** With what the text of an OK adds. */
    Transfer hearing(String text, int mostUids) {
        Matcher code = COPYUID.matcher(text);
        if (!code.lookingAt()) {
            return this;
        }
        List<Long> before = UidSets.parse(code.group(2), mostUids);
        List<Long> after = UidSets.parse(code.group(3), mostUids);
        Map<Long, Long> all = new HashMap<>(newUids);
        for (int at = 0; at < before.size() && before.size() == after.size(); at++) {
            all.put(before.get(at), after.get(at));
        }
        return new Transfer(all, Long.parseLong(code.group(1)), refusal);
    }
}
