package org.mailfathom.mail;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mailfathom.platform.core.ShortIds;

/**
 * One file of an email: an attachment or an inline image by its index, or a file within an attachment.
 *
 * @param path for an inner file, its index among the files of its container, for each level
 */
public record AttachmentId(EmailId email, int index, List<Integer> path) {
    private static final Pattern SHAPE =
            Pattern.compile("a(" + ShortIds.PATTERN + ")-([1-9]\\d{0,3}(?:-[1-9]\\d{0,4}){0,5})");

    public AttachmentId(EmailId email, int index) {
        this(email, index, List.of());
    }

    public static Optional<AttachmentId> parse(String text) {
        Matcher parts = SHAPE.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        List<Integer> indexes = Splitter.on('-')
                .splitToStream(parts.group(2))
                .map(number -> Integer.parseInt(number) - 1)
                .toList();
        return Optional.of(new AttachmentId(
                new EmailId("e" + parts.group(1)), indexes.getFirst(), indexes.subList(1, indexes.size())));
    }

    /** The attachment that this is, or lies within. */
    public AttachmentId outermost() {
        return new AttachmentId(email, index);
    }

    @JsonValue
    public String value() {
        var value = new StringBuilder("a")
                .append(email.value().substring(1))
                .append('-')
                .append(index + 1);
        path.forEach(inner -> value.append('-').append(inner + 1));
        return value.toString();
    }
}
