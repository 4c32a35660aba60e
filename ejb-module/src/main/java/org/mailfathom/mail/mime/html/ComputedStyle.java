package org.mailfathom.mail.mime.html;

import static org.mailfathom.mail.mime.html.CssProperty.DISPLAY;
import static org.mailfathom.mail.mime.html.CssProperty.FILTER;
import static org.mailfathom.mail.mime.html.CssProperty.FONT_SIZE;
import static org.mailfathom.mail.mime.html.CssProperty.MSO_HIDE;
import static org.mailfathom.mail.mime.html.CssProperty.OPACITY;
import static org.mailfathom.mail.mime.html.CssProperty.VISIBILITY;

import org.htmlunit.cssparser.parser.LexicalUnit;
import org.jsoup.nodes.Element;

/** How an element looks on one screen, with what it inherits. */
record ComputedStyle(
        DeclaredStyle declared,
        Display display,
        boolean visible,
        double opacity,
        double fontSize,
        TextColors colors,
        BoxPosition position) {
    private static final double MEDIUM = CssValue.MEDIUM_FONT_PIXELS;

    static final ComputedStyle PAGE =
            new ComputedStyle(DeclaredStyle.NONE, Display.BLOCK, true, 1, MEDIUM, TextColors.PAGE, BoxPosition.PAGE);

    private static final double MIN_LEGIBLE_PIXELS = 3;
    private static final double MAX_INVISIBLE_OPACITY = 0.05;

    /** Whether nothing in the element can be seen, whatever its children say. */
    boolean isGone() {
        return position.reach() == BoxPosition.Reach.GONE;
    }

    boolean showsPictures() {
        return visible && opacity > MAX_INVISIBLE_OPACITY && position.isOnScreen();
    }

    /** Whether text is drawn at a legible size, in whatever colour. */
    boolean drawsText() {
        return showsPictures() && !isTooSmall();
    }

    boolean showsText() {
        return drawsText() && colors.contrast();
    }

    /** Whether text that cannot be read still parts the words around it. */
    boolean takesUpSpace() {
        return !isTooSmall() && position.isOnScreen();
    }

    private boolean isTooSmall() {
        return fontSize * position.scale() < MIN_LEGIBLE_PIXELS;
    }

    /** The style of a child with these declared values. */
    ComputedStyle inside(Element child, DeclaredStyle style, Client client) {
        Display own = display(child, style, client);
        double size = fontSize(child, style.get(FONT_SIZE), client);
        boolean shown = switch (style.get(VISIBILITY).keyword()) {
            case "hidden", "collapse" -> false;
            case "visible", "initial" -> true;
            default -> visible;
        };
        return new ComputedStyle(
                style,
                own,
                shown,
                style.isEmpty() ? opacity : opacity * opacity(style),
                size,
                colors.inside(child, style, size, client),
                position.inside(child, style, own, display, size));
    }

    private Display display(Element child, DeclaredStyle style, Client client) {
        if (client.strict() && style.get(MSO_HIDE).is("all")) {
            return Display.NONE;
        }
        CssValue value = style.get(DISPLAY);
        Display own = value.isAbsent() ? null : value.is("inherit") ? display : Display.of(value);
        if (own == null) {
            boolean hidden = child.hasAttr("hidden") || (child.nameIs("dialog") && !child.hasAttr("open"));
            return hidden ? Display.NONE : Display.ofTag(child.normalName());
        }
        return own;
    }

    private static double opacity(DeclaredStyle style) {
        double own = style.get(OPACITY).fraction();
        double opacity = own < 1 ? Math.max(0, own) : 1;
        for (LexicalUnit filter : style.get(FILTER).terms()) {
            if (CssValue.functionName(filter).equals("opacity")) {
                double filtered = CssValue.of(CssValue.arguments(filter)).fraction();
                opacity *= filtered < 1 ? filtered : 1;
            }
        }
        return opacity;
    }

    private double fontSize(Element child, CssValue value, Client client) {
        if (value.isAbsent()) {
            boolean afresh = child.nameIs("font")
                    ? child.hasAttr("size")
                    : TextColors.isControl(child) || client.resetsText(child);
            return afresh ? MEDIUM : fontSize;
        }
        return switch (value.keyword()) {
            case "inherit", "unset", "revert" -> fontSize;
            case "smaller" -> fontSize / 1.2;
            case "larger" -> fontSize * 1.2;
            default -> {
                double pixels = value.pixels(fontSize, fontSize);
                if (pixels > 0
                        && !client.quirks()
                        && CssValue.isNumber(value.terms().getFirst())) {
                    yield fontSize; // a size without a unit is invalid
                }
                yield pixels >= 0 ? pixels : MEDIUM;
            }
        };
    }
}
