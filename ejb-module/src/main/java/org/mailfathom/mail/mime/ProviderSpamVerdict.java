package org.mailfathom.mail.mime;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A provider's verdict, from the topmost header of its kind.
 *
 * @param header the one that decided
 */
public record ProviderSpamVerdict(
        boolean spam,
        String header,
        @Nullable Double score,
        @Nullable Double threshold) {
    /** The headers of SpamAssassin and Rspamd, in order of precedence. */
    private static final List<String> VERDICT_HEADERS = List.of("x-spam-flag", "x-spam-status", "x-spam");

    private static final String SCL_HEADER = "x-ms-exchange-organization-scl";
    private static final double MIN_SPAM_SCL = 5;
    private static final Pattern ANSWER = Pattern.compile("(?i)\\s*+(?:(yes|true)|no|false)\\b");
    private static final Pattern SCORE = Pattern.compile("(?i)\\b(?:score|hits)=(-?\\d{1,6}(?:\\.\\d{1,6})?)");
    private static final Pattern REQUIRED = Pattern.compile("(?i)\\brequired=(-?\\d{1,6}(?:\\.\\d{1,6})?)");

    private static final Pattern LEVEL = Pattern.compile("-?\\d");

    static Optional<ProviderSpamVerdict> read(MimeHeaders headers) {
        String status = headers.first("x-spam-status");
        for (String name : VERDICT_HEADERS) {
            Matcher answer = ANSWER.matcher(headers.first(name));
            if (answer.lookingAt()) {
                return Optional.of(new ProviderSpamVerdict(
                        answer.group(1) != null, name, number(SCORE, status), number(REQUIRED, status)));
            }
        }
        return Optional.of(headers.first(SCL_HEADER).strip())
                .filter(level -> LEVEL.matcher(level).matches())
                .map(Double::valueOf)
                .map(level -> new ProviderSpamVerdict(level >= MIN_SPAM_SCL, SCL_HEADER, level, MIN_SPAM_SCL));
    }

    private static @Nullable Double number(Pattern pattern, String header) {
        Matcher found = pattern.matcher(header);
        return found.find() ? Double.valueOf(found.group(1)) : null;
    }
}
