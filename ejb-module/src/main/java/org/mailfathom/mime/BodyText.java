package org.mailfathom.mime;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * The text that a person is shown of some content.
 *
 * @param signatures passages that the sender's client marked as a signature
 */
record BodyText(String text, boolean hiddenRemoved, List<String> signatures) {
    private static final BodyText EMPTY = new BodyText("", false, List.of());

    static BodyText of(Content content, Consumer<Limitation> limitations) {
        return switch (content) {
            case Content.Plain plain -> plain(plain.text(), limitations);
            case Content.Html html -> html(html.markup(), limitations);
            case Content.Sequence sequence -> joined(sequence.parts(), limitations);
            case Content.Alternatives alternatives -> chosen(alternatives, limitations);
        };
    }

    /** HTML first, since that is what mail clients show: words only in the plain twin are words nobody sees. */
    static List<Content> byPreference(Content.Alternatives alternatives) {
        return alternatives.parts().reversed().stream()
                .sorted(Comparator.comparing(part -> !part.hasHtml()))
                .toList();
    }

    private static BodyText chosen(Content.Alternatives alternatives, Consumer<Limitation> limitations) {
        for (Content alternative : byPreference(alternatives)) {
            BodyText text = of(alternative, limitations);
            if (!text.text().isEmpty() || text.hiddenRemoved()) {
                return text;
            }
        }
        return EMPTY;
    }

    private static BodyText joined(List<Content> parts, Consumer<Limitation> limitations) {
        var text = new StringBuilder();
        var signatures = new ArrayList<String>();
        boolean hidden = false;
        for (Content part : parts) {
            if (text.length() > Limits.TEXT) {
                break;
            }
            BodyText next = of(part, limitations);
            text.append(text.isEmpty() || next.text().isEmpty() ? "" : "\n\n").append(next.text());
            signatures.addAll(next.signatures());
            hidden |= next.hiddenRemoved();
        }
        return new BodyText(limited(text.toString(), limitations), hidden, signatures);
    }

    private static BodyText plain(String raw, Consumer<Limitation> limitations) {
        Visible visible = PlainText.clean(raw);
        return new BodyText(limited(tidy(visible.text()), limitations), visible.hiddenRemoved(), List.of());
    }

    private static BodyText html(String markup, Consumer<Limitation> limitations) {
        VisibleHtml html = VisibleHtml.parse(markup, limitations);
        BodyText written = HtmlText.of(html.document());
        // Once more over the whole, because markup can divide a sequence that is only harmful when joined.
        BodyText text = plain(written.text(), limitations);
        return new BodyText(text.text(), html.hiddenRemoved() || text.hiddenRemoved(), written.signatures());
    }

    /** Drops blanks at line ends, but for that of a signature separator, and all but two blank lines in a row. */
    private static String tidy(String text) {
        var tidy = new StringBuilder(text.length());
        int lineEnds = 0;
        int start = 0;
        while (start < text.length()) {
            int lineEnd = text.indexOf('\n', start);
            int next = lineEnd < 0 ? text.length() : lineEnd;
            int end = next;
            while (end > start && (text.charAt(end - 1) == '\t' || Character.isSpaceChar(text.charAt(end - 1)))) {
                end--;
            }
            if (end > start) {
                tidy.repeat('\n', tidy.isEmpty() ? 0 : Math.min(lineEnds, 3)).append(text, start, end);
                if (end - start == 2 && end < next && text.startsWith("--", start)) {
                    tidy.append(' ');
                }
                lineEnds = 0;
            }
            lineEnds++;
            start = next + 1;
        }
        return tidy.toString();
    }

    private static String limited(String text, Consumer<Limitation> limitations) {
        if (text.length() > Limits.TEXT) {
            limitations.accept(Limitation.TEXT_TOO_LONG);
        }
        return PlainText.cut(text, Limits.TEXT);
    }
}
