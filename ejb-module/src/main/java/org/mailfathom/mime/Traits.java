package org.mailfathom.mime;

import org.jspecify.annotations.Nullable;
import org.mailfathom.query.Category;

/**
 * What the headers say of the kind of a mail.
 *
 * @param spamMark what a filter on its way has written, if any did
 * @param report it may be a bounce or a complaint
 */
public record Traits(
        Category category,
        Unsubscription unsubscription,
        @Nullable SpamMark spamMark,
        boolean report) {
    static Traits read(Headers headers, Envelope envelope) {
        return new Traits(
                Categories.of(headers, envelope),
                Unsubscription.read(headers),
                SpamMark.read(headers).orElse(null),
                ReportReader.mayBeReport(headers, envelope));
    }
}
