package org.mailfathom.mail.mime;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.mailfathom.mail.mime.html.HtmlBudget;
import org.mailfathom.mail.mime.html.HtmlToTextConverter;
import org.mailfathom.mail.mime.html.VisibleHtml;
import org.mailfathom.platform.core.UntrustedTextCleaner;
import org.mailfathom.platform.core.VisibleText;

/**
 * The text that a person sees of some text parts.
 *
 * @param signatures passages that the sender's client marked as a signature
 */
record BodyText(String text, boolean hiddenRemoved, List<String> signatures) {
    private static final BodyText EMPTY = new BodyText("", false, List.of());

    static BodyText of(TextParts textParts, Consumer<ParseLimitation> limitations) {
        return of(textParts, new HtmlBudget(), limitations);
    }

    private static BodyText of(TextParts textParts, HtmlBudget budget, Consumer<ParseLimitation> limitations) {
        return switch (textParts) {
            case TextParts.Plain plain -> plain(plain.text(), limitations);
            case TextParts.Html html -> html(html.markup(), budget, limitations);
            case TextParts.Sequence sequence -> joined(sequence.parts(), budget, limitations);
            case TextParts.Alternatives alternatives -> firstWithText(alternatives, budget, limitations);
        };
    }

    /** HTML comes first, because mail clients show it: nobody sees words that are only in the plain alternative. */
    static List<TextParts> byPreference(TextParts.Alternatives alternatives) {
        return alternatives.parts().reversed().stream()
                .sorted(Comparator.comparing(part -> !part.hasHtml()))
                .toList();
    }

    private static BodyText firstWithText(
            TextParts.Alternatives alternatives, HtmlBudget budget, Consumer<ParseLimitation> limitations) {
        for (TextParts alternative : byPreference(alternatives)) {
            BodyText text = of(alternative, budget, limitations);
            if (!text.text().isEmpty() || text.hiddenRemoved()) {
                return text;
            }
        }
        return EMPTY;
    }

    private static BodyText joined(List<TextParts> parts, HtmlBudget budget, Consumer<ParseLimitation> limitations) {
        var text = new StringBuilder();
        var signatures = new ArrayList<String>();
        boolean hidden = false;
        for (TextParts part : parts) {
            if (text.length() > MimeParserLimits.MAX_TEXT_LENGTH) {
                break;
            }
            BodyText next = of(part, budget, limitations);
            text.append(text.isEmpty() || next.text().isEmpty() ? "" : "\n\n").append(next.text());
            signatures.addAll(next.signatures());
            hidden |= next.hiddenRemoved();
        }
        return new BodyText(limited(text.toString(), limitations), hidden, signatures);
    }

    private static BodyText plain(String raw, Consumer<ParseLimitation> limitations) {
        VisibleText visible = UntrustedTextCleaner.clean(raw);
        return new BodyText(
                limited(UntrustedTextCleaner.tidyLines(visible.text()), limitations),
                visible.hiddenRemoved(),
                List.of());
    }

    private static BodyText html(String markup, HtmlBudget budget, Consumer<ParseLimitation> limitations) {
        VisibleHtml html = VisibleHtml.parse(markup, budget);
        if (html.tooComplex()) {
            limitations.accept(ParseLimitation.TOO_COMPLEX);
        }
        if (html.damaged()) {
            limitations.accept(ParseLimitation.DAMAGED);
        }
        HtmlToTextConverter.Result converted = HtmlToTextConverter.convert(html);
        // The whole text is cleaned again, because tags can split a sequence that is harmful only when joined.
        BodyText text = plain(converted.text(), limitations);
        return new BodyText(text.text(), html.hiddenRemoved() || text.hiddenRemoved(), converted.signatures());
    }

    private static String limited(String text, Consumer<ParseLimitation> limitations) {
        if (text.length() > MimeParserLimits.MAX_TEXT_LENGTH) {
            limitations.accept(ParseLimitation.TEXT_TOO_LONG);
        }
        return UntrustedTextCleaner.cut(text, MimeParserLimits.MAX_TEXT_LENGTH);
    }
}
