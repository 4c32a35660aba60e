package org.mailfathom.mail.mime.html;

import static org.mailfathom.mail.mime.html.CssProperty.GRID_AREA;
import static org.mailfathom.mail.mime.html.CssProperty.HEIGHT;
import static org.mailfathom.mail.mime.html.CssProperty.MARGIN_BOTTOM;
import static org.mailfathom.mail.mime.html.CssProperty.MAX_HEIGHT;

import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * An element with its style on each screen. Only the first screen's is worked out at once: the others matter only where
 * that one hides something.
 */
final class StyledElement {
    private final Cascade cascade;
    private final Element element;
    private final @Nullable StyledElement parent;
    private final List<StyleSheet.Rule> rules;
    private final List<CssDeclaration> own;
    private final ComputedStyle first;
    private @Nullable ComputedStyle @Nullable [] others;

    /** The ancestor whose other content this element may lie under, if it is out of the flow. */
    private final @Nullable StyledElement underlies;

    private boolean hasBackdrop;
    private boolean pastFirstLine;
    private @Nullable Boolean hasOwnText;

    /** The document, which stands for the page. */
    StyledElement(Cascade cascade, Document document) {
        this.cascade = cascade;
        element = document;
        parent = null;
        rules = List.of();
        own = List.of();
        first = ComputedStyle.PAGE;
        underlies = null;
    }

    StyledElement(StyledElement parent, Element element, List<StyleSheet.Rule> rules) {
        cascade = parent.cascade;
        this.element = element;
        this.parent = parent;
        this.rules = rules;
        own = cascade.declarationsOf(element);
        first = cascade.compute(element, parent.first, rules, own, 0);
        underlies =
                parent.underlies == null && !first.declared().isEmpty() ? underlain(parent, first) : parent.underlies;
    }

    private static @Nullable StyledElement underlain(StyledElement parent, ComputedStyle style) {
        DeclaredStyle declared = style.declared();
        if (declared.isAbsolute()) {
            StyledElement positioned =
                    parent.closest(above -> above.first.declared().isPositioned());
            return positioned == null ? parent : positioned;
        }
        // A box of no height lets what follows it be drawn over its content.
        boolean overlapped = declared.get(GRID_AREA).isOn()
                || declared.pixels(MARGIN_BOTTOM, style.fontSize()) < -style.fontSize()
                || (style.display() == Display.BLOCK
                        && (declared.pixels(MAX_HEIGHT, 1) == 0 || declared.pixels(HEIGHT, 1) == 0));
        return overlapped ? parent : null;
    }

    Element element() {
        return element;
    }

    @Nullable
    StyledElement parent() {
        return parent;
    }

    ComputedStyle on(int screen) {
        if (screen == 0 || parent == null) {
            return first;
        }
        if (others == null) {
            others = new ComputedStyle[cascade.screenCount()];
        }
        ComputedStyle style = others[screen];
        if (style == null) {
            style = cascade.compute(element, parent.on(screen), rules, own, screen);
            others[screen] = style;
        }
        return style;
    }

    /** The first screen on which the style is as wanted, or -1. */
    int firstScreen(Predicate<ComputedStyle> wanted) {
        for (int screen = 0; screen < cascade.screenCount(); screen++) {
            if (wanted.test(on(screen))) {
                return screen;
            }
        }
        return -1;
    }

    /** Whether the text that comes next is where it would be seen, if its size and colour allow. */
    boolean placesText(ComputedStyle style) {
        if (!style.position().indentsOffScreen()) {
            return true;
        }
        StyledElement block = block();
        return block != null && block.pastFirstLine;
    }

    void breakLine() {
        StyledElement block = block();
        if (block != null) {
            block.pastFirstLine = true;
        }
    }

    /** Notes that the element draws something, on which the text of others may lie. */
    void paint() {
        StyledElement over = element.nameIs("col") || element.nameIs("colgroup")
                ? closest(above -> above.element.nameIs("table"))
                : underlies;
        if (over != null) {
            over.addBackdrop();
        }
    }

    void addBackdrop() {
        hasBackdrop = true;
    }

    /** Whether something is drawn between the element's text and the background that it is known to have. */
    boolean hasBackdrop() {
        CssColor background = first.colors().background();
        StyledElement nearest = closest(above ->
                above.hasBackdrop || !Objects.equals(above.first.colors().background(), background));
        return nearest != null && Objects.equals(nearest.first.colors().background(), background);
    }

    /** Whether words stand directly in the element. */
    boolean hasOwnText() {
        if (hasOwnText == null) {
            hasOwnText = element.textNodes().stream().anyMatch(text -> !text.isBlank());
        }
        return hasOwnText;
    }

    private @Nullable StyledElement block() {
        return closest(above -> above.first.display() != Display.INLINE);
    }

    /** This element or its nearest ancestor that is as wanted. */
    @Nullable
    StyledElement closest(Predicate<StyledElement> wanted) {
        StyledElement above = this;
        while (above != null && !wanted.test(above)) {
            above = above.parent;
        }
        return above;
    }
}
