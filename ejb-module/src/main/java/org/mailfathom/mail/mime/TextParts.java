package org.mailfathom.mail.mime;

import java.util.List;

/** The text parts of a mail, decoded, in the structure that decides which of them a person is shown. */
sealed interface TextParts {

    record Plain(String text) implements TextParts {}

    record Html(String markup) implements TextParts {}

    /** Shown one after the other. */
    record Sequence(List<TextParts> parts) implements TextParts {}

    /** Only one is shown; the sender's favourite is last (RFC 2046 §5.1.4). */
    record Alternatives(List<TextParts> parts) implements TextParts {}

    /** The content of a text part. */
    static TextParts of(MimePartInfo part, byte[] bytes) {
        if (part.mediaType().equals("text/html")) {
            return HtmlSniffer.ofHtml(CharsetDecoding.decodeHtml(bytes, part.charset()));
        }
        String text = CharsetDecoding.decode(bytes, part.charset());
        // The label is no guide: gateways call RTF plain text, and plain text RTF.
        if (text.startsWith("{\\rtf1") || (part.isRtf() && text.stripLeading().startsWith("{\\rtf"))) {
            return RtfText.read(bytes);
        }
        if (part.mediaType().equals("text/enriched") || part.mediaType().equals("text/richtext")) {
            return new Plain(EnrichedText.toPlain(text));
        }
        if (part.contentType().token("format").equals("flowed")) {
            text = FlowedText.unwrap(text, part.contentType().token("delsp").equals("yes"));
        }
        return part.mediaType().equals("text/plain") ? HtmlSniffer.ofPlain(text) : new Plain(text);
    }

    default boolean hasHtml() {
        return switch (this) {
            case Plain plain -> false;
            case Html html -> true;
            case Sequence sequence -> sequence.parts().stream().anyMatch(TextParts::hasHtml);
            case Alternatives alternatives -> alternatives.parts().stream().anyMatch(TextParts::hasHtml);
        };
    }
}
