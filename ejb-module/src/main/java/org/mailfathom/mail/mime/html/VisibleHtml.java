package org.mailfathom.mail.mime.html;

import java.util.Iterator;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.jsoup.parser.StreamParser;

/**
 * An HTML part, parsed within limits, that holds only what a person would see.
 *
 * @param tooComplex a limit was reached, so the end of the document is missing
 * @param damaged the parser failed, so the document is empty
 */
public record VisibleHtml(Document document, boolean hiddenRemoved, boolean tooComplex, boolean damaged) {
    private static final int MAX_TAGS = 100_000;
    private static final int MAX_DEPTH = 256;

    /** Elements and their attributes, including those that the parser adds to repair the markup. */
    private static final int MAX_NODES = 200_000;

    private static final int MAX_ATTRIBUTE_WEIGHT = 5_000_000;
    private static final int MAX_WEIGHT_OF_ONE = 500;

    public static VisibleHtml parse(String markup) {
        Document document;
        boolean tooComplex = false;
        boolean damaged = false;
        try (var parser = new StreamParser(Parser.htmlParser().setMaxDepth(MAX_DEPTH))) {
            String kept = firstTags(markup);
            parser.parse(kept, "");
            document = parser.document();
            // Nodes are counted as they are made: repairing misnested tags clones them, so few tags can make many
            // nodes.
            long nodes = 0;
            long allowed = Math.min(MAX_NODES, 1_000L + markup.length());
            Iterator<Element> elements = parser.iterator();
            while (nodes <= allowed && elements.hasNext()) {
                nodes += weight(elements.next());
            }
            tooComplex = nodes > allowed || kept.length() < markup.length();
        } catch (RuntimeException e) {
            damaged = true;
            document = Document.createShell("");
        }
        var sheet = new StyleSheet(document, markup);
        boolean hiddenRemoved = HiddenContentRemover.remove(document, sheet);
        return new VisibleHtml(document, hiddenRemoved, tooComplex || sheet.isExhausted(), damaged);
    }

    private static long weight(Element element) {
        long weight = 1;
        if (element.attributesSize() > 0) {
            for (Attribute attribute : element.attributes()) {
                weight += 1 + attribute.getValue().length() / 100;
            }
        }
        return weight;
    }

    /**
     * The markup up to the tag that passes the limits. The parser compares the attributes of a tag with each other,
     * so each weighs more than the one before.
     */
    private static String firstTags(String markup) {
        if (markup.length() <= MAX_ATTRIBUTE_WEIGHT / MAX_WEIGHT_OF_ONE) {
            return markup;
        }
        int tags = 0;
        long weight = 0;
        int attributes = 0;
        boolean inTag = false;
        char quote = 0;
        char c = markup.charAt(0);
        for (int at = 1; at < markup.length(); at++) {
            char before = c;
            c = markup.charAt(at);
            // Most characters are letters after letters, which change nothing.
            if (before > '>' && c > '>') {
                continue;
            }
            if (before == '<' && (Character.isLetter(c) || c == '!' || c == '?' || c == '/')) {
                if (++tags > MAX_TAGS || weight > MAX_ATTRIBUTE_WEIGHT) {
                    return markup.substring(0, at - 1);
                }
                inTag = Character.isLetter(c);
                attributes = 0;
                quote = 0;
            } else if (quote != 0) {
                quote = c == quote ? 0 : quote;
            } else if (c == '>') {
                inTag = false;
            } else if (inTag && before == '=' && (c == '"' || c == '\'')) {
                quote = c;
            } else if (inTag && c > ' ' && (before <= ' ' || before == '/' || before == '"' || before == '\'')) {
                weight += Math.min(++attributes, MAX_WEIGHT_OF_ONE);
            }
        }
        return markup;
    }
}
