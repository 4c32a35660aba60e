package org.mailfathom.mail.mime;

import org.jsoup.nodes.Entities;
import org.mailfathom.mail.mime.html.HtmlBudget;
import org.mailfathom.mail.mime.html.HtmlSanitizer;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Joins the text parts that a person is shown into one piece of sanitized HTML. */
final class BodyHtmlAssembler {
    private BodyHtmlAssembler() {}

    static String of(TextParts parts) {
        var html = new StringBuilder();
        append(parts, new HtmlBudget(), html);
        // NFC would fuse this overlay with the end of a tag into one character, and so reopen the tag.
        return html.toString().replace(">\u0338", "> \u0338").strip();
    }

    private static void append(TextParts parts, HtmlBudget budget, StringBuilder html) {
        if (html.length() > MimeParserLimits.MAX_TEXT_LENGTH) {
            return;
        }
        switch (parts) {
            case TextParts.Html part -> html.append(HtmlSanitizer.sanitize(part.markup(), budget));
            case TextParts.Plain part -> {
                if (!part.text().isBlank()) {
                    String text = UntrustedTextCleaner.cut(
                            UntrustedTextCleaner.clean(part.text()).text(), MimeParserLimits.MAX_TEXT_LENGTH);
                    html.append("<pre>").append(Entities.escape(text)).append("</pre>");
                }
            }
            case TextParts.Sequence sequence -> sequence.parts().forEach(part -> append(part, budget, html));
            case TextParts.Alternatives alternatives ->
                BodyText.byPreference(alternatives).stream().limit(1).forEach(part -> append(part, budget, html));
        }
    }
}
