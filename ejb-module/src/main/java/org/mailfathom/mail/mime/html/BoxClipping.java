package org.mailfathom.mail.mime.html;

import static org.mailfathom.mail.mime.html.CssProperty.CLIP;
import static org.mailfathom.mail.mime.html.CssProperty.CLIP_PATH;
import static org.mailfathom.mail.mime.html.CssProperty.CONTENT_VISIBILITY;
import static org.mailfathom.mail.mime.html.CssProperty.FLEX_GROW;
import static org.mailfathom.mail.mime.html.CssProperty.HEIGHT;
import static org.mailfathom.mail.mime.html.CssProperty.MAX_HEIGHT;
import static org.mailfathom.mail.mime.html.CssProperty.MAX_WIDTH;
import static org.mailfathom.mail.mime.html.CssProperty.MIN_HEIGHT;
import static org.mailfathom.mail.mime.html.CssProperty.MIN_WIDTH;
import static org.mailfathom.mail.mime.html.CssProperty.OVERFLOW_X;
import static org.mailfathom.mail.mime.html.CssProperty.OVERFLOW_Y;
import static org.mailfathom.mail.mime.html.CssProperty.PADDING_BOTTOM;
import static org.mailfathom.mail.mime.html.CssProperty.PADDING_RIGHT;
import static org.mailfathom.mail.mime.html.CssProperty.PADDING_TOP;
import static org.mailfathom.mail.mime.html.CssProperty.TABLE_LAYOUT;
import static org.mailfathom.mail.mime.html.CssProperty.WIDTH;

import java.util.Arrays;
import java.util.List;
import org.htmlunit.cssparser.parser.LexicalUnit;
import org.jsoup.nodes.Element;

/** Detects a box that cuts off all that is in it. */
final class BoxClipping {
    private static final double MAX_COLLAPSED_PIXELS = 2;

    /** Padding is how a box of no height gets its aspect ratio. */
    private static final double MIN_ROOMY_PADDING_PIXELS = 10;

    private BoxClipping() {}

    /** Whether the box has no size, and lets nothing overflow. */
    static boolean isCollapsed(
            Element element, DeclaredStyle style, Display display, Display container, double fontSize) {
        // The overflow of the page goes to the window.
        if (!(clips(style.get(OVERFLOW_X)) || clips(style.get(OVERFLOW_Y)))
                || element.nameIs("html")
                || element.nameIs("body")) {
            return false;
        }
        // Tables and their parts grow to hold their content, whatever size they are given.
        if (display.isOfTable()) {
            return display == Display.TABLE
                    && style.get(TABLE_LAYOUT).is("fixed")
                    && isTiny(style.pixels(WIDTH, fontSize));
        }
        boolean grows = container.hasItems()
                && (style.get(FLEX_GROW).fraction() > 0 || style.get(FLEX_GROW).is("auto"));
        // A percentage of a height that depends on the content is no limit.
        boolean flat = isTiny(style.get(MAX_HEIGHT).pixels(fontSize, Double.NaN))
                || isTiny(style.get(HEIGHT).pixels(fontSize, Double.NaN));
        boolean thin = isTiny(style.pixels(MAX_WIDTH, fontSize)) || (!grows && isTiny(style.pixels(WIDTH, fontSize)));
        return (flat
                        && !hasRoom(style, MIN_HEIGHT, PADDING_BOTTOM, fontSize)
                        && !(style.pixels(PADDING_TOP, fontSize) > 2 * MIN_ROOMY_PADDING_PIXELS))
                || (thin && !hasRoom(style, MIN_WIDTH, PADDING_RIGHT, fontSize));
    }

    /** Whether a clipping shape leaves nothing of the element. */
    static boolean isCutAway(DeclaredStyle style, boolean boxed, double fontSize) {
        return (boxed && style.get(CONTENT_VISIBILITY).is("hidden"))
                || (style.isAbsolute() && isEmptyShape(style.get(CLIP), fontSize))
                || isEmptyShape(style.get(CLIP_PATH), fontSize);
    }

    /** A tracking pixel or a spacer, too small to show its alt text. */
    static boolean isTinyImage(Element image, DeclaredStyle style, double fontSize) {
        return isTiny(size(image, "width", style.get(WIDTH), fontSize))
                || isTiny(size(image, "height", style.get(HEIGHT), fontSize));
    }

    private static double size(Element image, String attribute, CssValue value, double fontSize) {
        if (!value.isAbsent()) {
            return value.pixels(fontSize, CssValue.SCREEN_PIXELS);
        }
        Integer pixels = image.attr(attribute).endsWith("%") ? null : HtmlAttributes.integer(image, attribute);
        return pixels == null ? Double.NaN : pixels;
    }

    private static boolean hasRoom(DeclaredStyle style, CssProperty minimum, CssProperty padding, double fontSize) {
        CssValue least = style.get(minimum);
        return (least.isOn() && !least.is("auto") && !isTiny(style.pixels(minimum, fontSize)))
                || style.pixels(padding, fontSize) > MIN_ROOMY_PADDING_PIXELS;
    }

    private static boolean isEmptyShape(CssValue value, double fontSize) {
        if (value.terms().isEmpty()) {
            return false;
        }
        List<LexicalUnit> arguments = CssValue.arguments(value.terms().getFirst());
        double[] sizes = arguments.stream()
                .mapToDouble(term -> CssValue.pixels(term, fontSize, CssValue.SCREEN_PIXELS))
                .toArray();
        return sizes.length > 0
                && switch (CssValue.functionName(value.terms().getFirst())) {
                    case "rect" -> sizes.length == 4 && (isTiny(sizes[1] - sizes[3]) || isTiny(sizes[2] - sizes[0]));
                    case "circle", "ellipse" -> sizes[0] == 0;
                    case "polygon" -> Arrays.stream(sizes).allMatch(size -> size == 0);
                    case "inset" -> {
                        double right = sizes[sizes.length > 1 ? 1 : 0];
                        yield sizes[0] + sizes[sizes.length > 2 ? 2 : 0] >= CssValue.SCREEN_PIXELS
                                || right + (sizes.length > 3 ? sizes[3] : right) >= CssValue.SCREEN_PIXELS;
                    }
                    default -> false;
                };
    }

    private static boolean clips(CssValue overflow) {
        return overflow.is("hidden") || overflow.is("clip") || overflow.is("auto") || overflow.is("scroll");
    }

    static boolean isTiny(double pixels) {
        return pixels <= MAX_COLLAPSED_PIXELS;
    }
}
