package org.mailfathom.platform.documents;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Texts;

/**
 * What was read from a file. A damaged one may have given some text before it broke off.
 *
 * @param files those within it, whose texts are part of {@code text}, each under its name
 */
public record ExtractedText(ExtractionStatus legibility, String text, List<InnerFile> files) {
    public static final int MAX_LENGTH = 1_000_000;

    public ExtractedText(ExtractionStatus legibility, String text) {
        this(legibility, text, List.of());
    }

    public static ExtractedText none(ExtractionStatus why) {
        return new ExtractedText(why, "");
    }

    /** Cuts the text to {@link #MAX_LENGTH}. */
    public static ExtractedText of(String text) {
        return text.isBlank()
                ? none(ExtractionStatus.EMPTY)
                : new ExtractedText(ExtractionStatus.READ, text).cutTo(MAX_LENGTH);
    }

    /** The part of this that is the text of one of its {@link #files}. */
    public ExtractedText partOf(InnerFile file) {
        return new ExtractedText(
                file.status(), text.substring(file.start(), file.start() + file.length()), file.files());
    }

    /**
     * The text as a reader is shown it: the name of each inner file is followed by its attachmentId, and by why its text is not
     * all there. These notes are not stored, since a search would find their words.
     *
     * @param attachmentId of this file, or null where its inner files have none
     */
    public ExtractedText withNotes(@Nullable String attachmentId) {
        var noted = new StringBuilder();
        int copied = 0;
        for (int index = 0; index < files.size(); index++) {
            InnerFile file = files.get(index);
            String id = attachmentId != null && file.unpacked() ? attachmentId + "-" + (index + 1) : null;
            noted.append(text, copied, file.start());
            if (id != null) {
                noted.append("[attachmentId: ").append(id).append("]\n");
            }
            if (file.status() != ExtractionStatus.READ && file.files().isEmpty()) {
                noted.append('[').append(file.status().explanation()).append("]\n");
            }
            noted.append(partOf(file).withNotes(id).text());
            copied = file.start() + file.length();
        }
        return files.isEmpty()
                ? this
                : new ExtractedText(
                        legibility, noted.append(text, copied, text.length()).toString());
    }

    ExtractedText cutTo(int length) {
        return text.length() <= length
                ? this
                : new ExtractedText(ExtractionStatus.CUT, text.substring(0, Texts.boundary(text, length)));
    }
}
