package org.mailfathom.mime;

import java.util.List;

/** The text parts of a mail, decoded, in the structure that decides which of them a person is shown. */
sealed interface Content {

    record Plain(String text) implements Content {}

    record Html(String markup) implements Content {}

    /** Shown one after the other. */
    record Sequence(List<Content> parts) implements Content {}

    /** Only one is shown; the sender's favourite is last (RFC 2046 §5.1.4). */
    record Alternatives(List<Content> parts) implements Content {}

    /** The content of a text part. */
    static Content of(Part part, byte[] bytes) {
        if (part.mediaType().equals("text/html")) {
            return MislabelledText.ofHtml(Charsets.decodeHtml(bytes, part.charset()));
        }
        String text = Charsets.decode(bytes, part.charset());
        if (part.mediaType().equals("text/enriched") || part.mediaType().equals("text/richtext")) {
            return new Plain(EnrichedText.toPlain(text));
        }
        if (part.contentType().token("format").equals("flowed")) {
            text = FlowedText.unwrap(text, part.contentType().token("delsp").equals("yes"));
        }
        return part.mediaType().equals("text/plain") ? MislabelledText.ofPlain(text) : new Plain(text);
    }

    default boolean hasHtml() {
        return switch (this) {
            case Plain plain -> false;
            case Html html -> true;
            case Sequence sequence -> sequence.parts().stream().anyMatch(Content::hasHtml);
            case Alternatives alternatives -> alternatives.parts().stream().anyMatch(Content::hasHtml);
        };
    }
}
