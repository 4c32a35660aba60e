package org.mailfathom.mail.mime.html;

import java.util.function.Function;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** How much a cell holds. It stops at what no row of data has, so that nested tables are not measured over and over. */
final class CellContent implements NodeFilter {
    private static final int MAX_SHORT_LENGTH = 200;
    private static final int MAX_ROOMY_LENGTH = 1_000;
    private static final int MAX_ROOMY_LINES = 12;
    private static final int MAX_LENGTH = 10_000;
    private static final int MAX_NESTED_PICTURES = 3;
    private static final int MAX_NESTED_TABLES = 2;

    private final Function<Element, Box> boxes;
    private boolean unfit;
    private boolean structured;
    private boolean lineEnded = true;
    private boolean labelled;
    private int characters;
    private int lines;
    private int pictures;
    private int cellDepth;

    CellContent(Element cell, Function<Element, Box> boxes) {
        this.boxes = boxes;
        traverse(cell);
    }

    boolean hasText() {
        return characters > 0;
    }

    /** Whether anything of it is written: words, or a picture's alt text or link. */
    boolean isFilled() {
        return hasText() || labelled || unfit;
    }

    boolean hasPicture() {
        return pictures > 0;
    }

    /** Whether it looks like data in any table. */
    boolean isShort() {
        return !unfit
                && characters <= MAX_SHORT_LENGTH
                && (structured ? lines <= 1 && pictures <= MAX_NESTED_PICTURES : lines <= 2);
    }

    /** Whether it looks like data in a table whose other rows do. */
    boolean isModerate() {
        return !unfit && characters <= MAX_ROOMY_LENGTH && lines <= MAX_ROOMY_LINES;
    }

    /** A heading may take several lines. The headings that some mail is laid out with hold tables. */
    boolean isLikeAHeading() {
        return isShort() || (!structured && isModerate());
    }

    /** Whether it can be data at all, which it is under headings. */
    boolean fitsInALine() {
        return !unfit;
    }

    @Override
    public FilterResult head(Node node, int depth) {
        if (node instanceof TextNode text && !UntrustedTextCleaner.isBlank(text.getWholeText())) {
            characters += PlainTextLineBuilder.lengthOf(text.getWholeText());
            lines += lineEnded ? 1 : 0;
            lineEnded = false;
        } else if (node instanceof Element element) {
            Display display = boxes.apply(element).display();
            cellDepth += display == Display.CELL ? 1 : 0;
            lineEnded |= !display.isInline() || element.nameIs("br");
            switch (element.normalName()) {
                case "blockquote" -> unfit = true;
                case "table", "ul", "ol", "pre", "hr", "h1", "h2", "h3" -> structured = true;
                case "a" -> labelled |= element.childNodeSize() > 0 && element.hasAttr("href");
                case "img" -> {
                    pictures++;
                    labelled |= !element.attr("alt").isBlank();
                }
                default -> {}
            }
        }
        unfit |= characters > MAX_LENGTH || cellDepth > 1 + MAX_NESTED_TABLES;
        return unfit ? FilterResult.STOP : FilterResult.CONTINUE;
    }

    @Override
    public FilterResult tail(Node node, int depth) {
        if (node instanceof Element element) {
            Display display = boxes.apply(element).display();
            cellDepth -= display == Display.CELL ? 1 : 0;
            lineEnded |= !display.isInline();
        }
        return FilterResult.CONTINUE;
    }
}
