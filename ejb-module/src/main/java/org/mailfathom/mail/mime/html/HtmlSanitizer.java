package org.mailfathom.mail.mime.html;

import java.util.List;
import java.util.regex.Pattern;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.safety.Cleaner;
import org.jsoup.safety.Safelist;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Reduces HTML to its visible text and structure: nothing in the result runs, loads, submits or links. */
public final class HtmlSanitizer {
    private static final List<String> TEXT_ATTRIBUTES = List.of("alt", "title");
    private static final List<String> NUMBER_ATTRIBUTES = List.of("start", "value", "colspan", "rowspan");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,6}");
    private static final Safelist STRUCTURE = new Safelist()
            .addTags(
                    "a",
                    "abbr",
                    "address",
                    "article",
                    "aside",
                    "b",
                    "blockquote",
                    "br",
                    "caption",
                    "center",
                    "cite",
                    "code",
                    "dd",
                    "del",
                    "details",
                    "div",
                    "dl",
                    "dt",
                    "em",
                    "figcaption",
                    "figure",
                    "footer",
                    "h1",
                    "h2",
                    "h3",
                    "h4",
                    "h5",
                    "h6",
                    "header",
                    "hr",
                    "i",
                    "img",
                    "ins",
                    "kbd",
                    "li",
                    "main",
                    "mark",
                    "nav",
                    "ol",
                    "p",
                    "pre",
                    "q",
                    "s",
                    "section",
                    "small",
                    "span",
                    "strike",
                    "strong",
                    "sub",
                    "summary",
                    "sup",
                    "table",
                    "tbody",
                    "td",
                    "tfoot",
                    "th",
                    "thead",
                    "tr",
                    "tt",
                    "u",
                    "ul")
            .addAttributes(":all", "title")
            .addAttributes("img", "alt")
            .addAttributes("ol", "start", "type", "reversed")
            .addAttributes("ul", "type")
            .addAttributes("li", "value", "type")
            .addAttributes("td", "colspan", "rowspan")
            .addAttributes("th", "colspan", "rowspan");

    private HtmlSanitizer() {}

    public static String sanitize(String markup, HtmlBudget budget) {
        VisibleHtml html = VisibleHtml.parse(markup, budget);
        html.document().getAllElements().forEach(element -> keepLayout(element, html.box(element)));
        Document clean = new Cleaner(STRUCTURE).clean(html.document());
        // Repairing misnested tags copies their attributes, so the size of the input does not limit the output.
        int remainingLength = UntrustedTextCleaner.MAX_LENGTH;
        for (Element element : clean.getAllElements()) {
            element.textNodes()
                    .forEach(text -> text.text(
                            UntrustedTextCleaner.clean(text.getWholeText()).text()));
            for (String name : NUMBER_ATTRIBUTES) {
                if (element.hasAttr(name) && !NUMBER.matcher(element.attr(name)).matches()) {
                    element.removeAttr(name);
                }
            }
            for (String name : TEXT_ATTRIBUTES) {
                if (element.hasAttr(name)) {
                    remainingLength =
                            Math.max(0, remainingLength - element.attr(name).length());
                    element.attr(name, remainingLength == 0 ? "" : UntrustedTextCleaner.line(element.attr(name)));
                }
            }
        }
        clean.outputSettings().prettyPrint(false);
        return clean.body().html();
    }

    /** Styles are removed, so what they did to words and lists is put into spaces and attributes. */
    private static void keepLayout(Element element, Box box) {
        boolean madeBlock =
                !box.display().isInline() && Display.ofTag(element.normalName()).isInline();
        if (element.childNodeSize() > 0 && (madeBlock || box.has(Box.Trait.GAP_BEFORE))) {
            element.prependText(" ");
        }
        if (element.childNodeSize() > 0 && (madeBlock || box.has(Box.Trait.GAP_AFTER))) {
            element.appendText(" ");
        }
        String type = ListNumbering.typeOf(ListNumbering.styleOf(element, box, ""));
        element.removeAttr("type");
        if (!type.isEmpty()) {
            element.attr("type", type);
        }
        if (element.hasAttr("reversed")) {
            element.attr("reversed", true);
        }
    }
}
