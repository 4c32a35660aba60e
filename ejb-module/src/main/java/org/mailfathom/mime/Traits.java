package org.mailfathom.mime;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;
import org.mailfathom.query.Category;

/**
 * What the headers say of the kind of a mail.
 *
 * @param spamMark what a filter on its way has written, if any did
 * @param report it may be a bounce or a complaint
 * @param machineWritten no person wrote it, so it neither asks nor answers anything. It is stored only if true,
 *     so that the rows of other mail stay as they are
 */
public record Traits(
        Category category,
        Unsubscription unsubscription,
        @Nullable SpamMark spamMark,
        boolean report,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean machineWritten) {
    static Traits read(Headers headers, Envelope envelope) {
        return new Traits(
                Categories.of(headers, envelope),
                Unsubscription.read(headers),
                SpamMark.read(headers).orElse(null),
                ReportReader.mayBeReport(headers, envelope),
                Envelopes.isMachineWritten(headers, envelope));
    }
}
