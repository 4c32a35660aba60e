package org.mailfathom.mail.mime;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The ways to leave a list that List-Unsubscribe offers (RFC 2369 §3.2).
 *
 * @param link HTTPS where there is a choice
 * @param oneClick the link takes a POST (RFC 8058 §3.1)
 */
public record ListUnsubscribeOptions(
        @Nullable String link, @Nullable String mailto, boolean oneClick) {
    static final String HEADER = "list-unsubscribe";
    static final String POST_HEADER = "list-unsubscribe-post";

    /** What a signature must cover before the link may be posted to (RFC 8058 §4). */
    public static final List<String> SIGNED_HEADERS = List.of(HEADER, POST_HEADER);

    private static final Pattern TARGET = Pattern.compile("<((?i:https?://|mailto:))([!-;=?-~]{1,4000}+)>");
    private static final CharMatcher BLANKS = CharMatcher.inRange('\t', '\r').or(CharMatcher.is(' '));

    static ListUnsubscribeOptions read(MimeHeaders headers) {
        String link = null;
        String mailto = null;
        Matcher targets = TARGET.matcher(BLANKS.removeFrom(EncodedWordDecoder.decode(headers.first(HEADER), "")));
        while (targets.find()) {
            String target = Ascii.toLowerCase(targets.group(1)) + targets.group(2);
            if (target.startsWith("mailto")) {
                mailto = mailto == null ? target : mailto;
            } else if (link == null || (target.startsWith("https") && !link.startsWith("https"))) {
                link = target;
            }
        }
        // A signature covers a header from the bottom up (RFC 6376 §5.4.2), so anybody could have put a second on top.
        boolean single = headers.complete()
                && headers.all(HEADER).size() == 1
                && headers.all(POST_HEADER).size() == 1;
        return new ListUnsubscribeOptions(
                link,
                mailto,
                single
                        && link != null
                        && link.startsWith("https")
                        && CharMatcher.whitespace()
                                .removeFrom(headers.first(POST_HEADER))
                                .equalsIgnoreCase("List-Unsubscribe=One-Click"));
    }
}
