package org.mailfathom.platform.console;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.regex.Pattern;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;
import org.jsoup.safety.Cleaner;
import org.jsoup.safety.Safelist;
import org.mailfathom.platform.markdown.Markdown;

/** Prepares text and HTML from an agent for a page, so that all of it is visible and none of it loads or runs. */
final class UntrustedContentSanitizer {
    /** Joiners, direction marks and variation selectors belong in text, though not many in a row. */
    private static final Pattern INVISIBLE = Pattern.compile(
            "[\\p{Cf}\\u115F\\u1160\\u3164\\uFFA0\\x{E0100}-\\x{E01EF}&&[^\\u200C-\\u200F]]|[\\u200C-\\u200F\\uFE00-\\uFE0F]{3,}+");

    /** A short cell with a digit in it, such as a sum or a date, which a line break would falsify. */
    private static final Pattern FIGURE = Pattern.compile("(?=.{1,20}$).*\\d.*");

    /** It allows no attribute but the first number of a list, so nothing can load an address or hide text. */
    private static final Safelist STRUCTURE = new Safelist()
            .addTags(
                    "b",
                    "blockquote",
                    "br",
                    "caption",
                    "code",
                    "dd",
                    "del",
                    "div",
                    "dl",
                    "dt",
                    "em",
                    "h1",
                    "h2",
                    "h3",
                    "h4",
                    "h5",
                    "h6",
                    "hr",
                    "i",
                    "ins",
                    "li",
                    "ol",
                    "p",
                    "pre",
                    "s",
                    "samp",
                    "span",
                    "strike",
                    "strong",
                    "sub",
                    "sup",
                    "table",
                    "tbody",
                    "td",
                    "tfoot",
                    "th",
                    "thead",
                    "tr",
                    "u",
                    "ul")
            .addAttributes("ol", "start");

    private UntrustedContentSanitizer() {}

    static String text(String text) {
        return INVISIBLE
                .matcher(text)
                .replaceAll(found -> found.group()
                        .codePoints()
                        .mapToObj("‹U+%04X›"::formatted)
                        .collect(joining()));
    }

    /** Renders Markdown as {@link #html} shows HTML. Its invisible characters are made visible first, since rendering drops some. */
    static String markdown(String text) {
        Document document = Jsoup.parseBodyFragment(Markdown.toHtml(text(text)));
        document.select("input").forEach(box -> box.replaceWith(new TextNode(box.hasAttr("checked") ? "[x]" : "[ ]")));
        document.select(".footnote-backref").remove();
        document.select(".footnote-ref a").unwrap();
        return inert(document, STRUCTURE);
    }

    /**
     * Each link becomes its text, followed by its target. A picture is shown whole, whatever size the markup gives it, and with its alternative text.
     *
     * @param pictures the path on this server for each {@code cid:} URL that may be shown
     */
    static String html(String markup, Map<String, String> pictures) {
        Document document = Jsoup.parseBodyFragment(markup);
        for (Element image : document.select("img")) {
            image.after(new Element("samp")
                    .text(image.attr("alt").isBlank() ? "Picture" : "Picture: " + image.attr("alt")));
            if (pictures.get(image.attr("src")) instanceof String path) {
                image.attr("src", path).attr("alt", "");
            } else {
                image.remove();
            }
        }
        return inert(document, new Safelist(STRUCTURE).addAttributes("img", "src", "alt"));
    }

    private static String inert(Document document, Safelist allowed) {
        for (Element link : document.select("a[href]")) {
            if (!link.text().equals(link.attr("href"))) {
                link.after(new Element("samp").text(link.attr("href")));
            }
            link.tagName("u");
        }
        // Quoted text keeps its lines by this style.
        document.select("div[style*=pre-wrap]").tagName("pre");
        Document clean = new Cleaner(allowed).clean(document);
        clean.getAllElements()
                .forEach(element -> element.textNodes().forEach(node -> node.text(text(node.getWholeText()))));
        clean.select("td, th").stream()
                .filter(cell -> FIGURE.matcher(cell.text()).matches())
                .forEach(cell -> cell.addClass("figure"));
        clean.outputSettings().prettyPrint(false);
        return clean.body().html();
    }
}
