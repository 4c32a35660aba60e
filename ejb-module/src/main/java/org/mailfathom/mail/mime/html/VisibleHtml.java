package org.mailfathom.mail.mime.html;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.jsoup.parser.StreamParser;

/** An HTML part, parsed within limits, that holds only what a person would see. */
public final class VisibleHtml {
    /** The tag of an element that was emptied. It makes no box and counts for nothing. */
    static final String UNSEEN = "unseen";

    private static final int MAX_TAGS = 100_000;
    private static final int MAX_DEPTH = 256;

    private static final int MAX_ATTRIBUTE_WEIGHT = 5_000_000;
    private static final int MAX_WEIGHT_OF_ONE = 500;

    private final Map<Element, Box> boxes = new HashMap<>();
    private final HtmlBudget budget;
    private final Document document;
    private final boolean hiddenRemoved;
    private boolean tooComplex;
    private boolean damaged;

    private VisibleHtml(String markup, HtmlBudget budget, boolean strict) {
        this.budget = budget;
        budget.beginPart(markup.length());
        var head = new ArrayList<Element>();
        document = read(markup, head);
        HiddenContentRemover.Result result = HiddenContentRemover.remove(document, head, budget, strict, boxes);
        hiddenRemoved = result.wordsRemoved();
        tooComplex |= result.exhausted();
    }

    /** Keeps what a reader sees on any screen. */
    public static VisibleHtml parse(String markup, HtmlBudget budget) {
        return new VisibleHtml(markup, budget, false);
    }

    /** Whether the markup has words that some reader may not see: on some screen, in some client, or at some moment. */
    public static boolean hidesTextFromSomebody(String markup) {
        var html = new VisibleHtml(markup, new HtmlBudget(), true);
        return html.hiddenRemoved || html.tooComplex;
    }

    public boolean hiddenRemoved() {
        return hiddenRemoved;
    }

    /** Whether a limit was reached, so that the end of the document is missing. */
    public boolean tooComplex() {
        return tooComplex;
    }

    /** Whether the parser failed, so that the document is empty. */
    public boolean damaged() {
        return damaged;
    }

    HtmlBudget budget() {
        return budget;
    }

    Document document() {
        return document;
    }

    Box box(Element element) {
        Box box = boxes.isEmpty() ? null : boxes.get(element);
        return box == null || element.nameIs(UNSEEN) ? Box.ofTag(element.normalName()) : box;
    }

    /** Adds the style and meta elements to {@code head}, wherever they stand. */
    private Document read(String markup, List<Element> head) {
        try (var parser = new StreamParser(Parser.htmlParser().setMaxDepth(MAX_DEPTH))) {
            String kept = firstTags(markup);
            parser.parse(kept, "");
            // Nodes are counted as they are made: repairing misnested tags clones them, so few tags can make many
            // nodes.
            boolean withinBudget = true;
            Iterator<Element> elements = parser.iterator();
            while (withinBudget && elements.hasNext()) {
                Element element = elements.next();
                withinBudget = budget.addNodes(weight(element));
                if ((element.nameIs("style") || element.nameIs("meta"))
                        && !(element.parent() instanceof Element parent && parent.nameIs("template"))) {
                    head.add(element);
                }
            }
            tooComplex = !withinBudget || kept.length() < markup.length();
            return parser.document();
        } catch (RuntimeException e) {
            damaged = true;
            return Document.createShell("");
        }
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
        // So short a part cannot have too many tags, and the parser itself limits the attributes of each.
        if (markup.length() <= 2 * MAX_TAGS) {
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
