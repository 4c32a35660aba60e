package org.mailfathom.mail.mime.html;

import static org.mailfathom.mail.mime.html.CssProperty.BACKDROP_FILTER;
import static org.mailfathom.mail.mime.html.CssProperty.BACKGROUND_CLIP;
import static org.mailfathom.mail.mime.html.CssProperty.BACKGROUND_COLOR;
import static org.mailfathom.mail.mime.html.CssProperty.BACKGROUND_IMAGE;
import static org.mailfathom.mail.mime.html.CssProperty.BORDER_IMAGE;
import static org.mailfathom.mail.mime.html.CssProperty.BOTTOM;
import static org.mailfathom.mail.mime.html.CssProperty.BOX_SHADOW;
import static org.mailfathom.mail.mime.html.CssProperty.COLOR;
import static org.mailfathom.mail.mime.html.CssProperty.COLOR_SCHEME;
import static org.mailfathom.mail.mime.html.CssProperty.FILTER;
import static org.mailfathom.mail.mime.html.CssProperty.LEFT;
import static org.mailfathom.mail.mime.html.CssProperty.MARGIN_LEFT;
import static org.mailfathom.mail.mime.html.CssProperty.MARGIN_TOP;
import static org.mailfathom.mail.mime.html.CssProperty.MIX_BLEND_MODE;
import static org.mailfathom.mail.mime.html.CssProperty.RIGHT;
import static org.mailfathom.mail.mime.html.CssProperty.TEXT_FILL_COLOR;
import static org.mailfathom.mail.mime.html.CssProperty.TEXT_SHADOW;
import static org.mailfathom.mail.mime.html.CssProperty.TEXT_STROKE;
import static org.mailfathom.mail.mime.html.CssProperty.TOP;
import static org.mailfathom.mail.mime.html.CssProperty.TRANSFORM;

import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * The colours of text and of what lies behind it. Null is a colour that is not known, and that hides nothing.
 *
 * @param ofBody the colour is the body's own
 * @param background all layers taken together
 * @param outlined a shadow, a stroke, a filter or a fill draws the letters, whatever their colour
 * @param displaced the text was moved out of its place, and may lie over anything
 */
record TextColors(
        @Nullable CssColor color, boolean ofBody, @Nullable CssColor background, boolean outlined, boolean displaced) {
    /** Mail clients draw on white. */
    static final TextColors PAGE = new TextColors(null, true, CssColor.WHITE, false, false);

    private static final double MAX_INVISIBLE_ALPHA = 0.05;
    private static final double MIN_DISPLACEMENT_PIXELS = 10;
    private static final Set<String> GRADIENT_DIRECTIONS = Set.of("to", "top", "right", "bottom", "left");
    private static final Set<String> RECOLORING_FILTERS = Set.of("invert", "brightness", "contrast", "drop-shadow");

    boolean contrast() {
        return color == null
                || outlined
                || (!isTransparent() && (background == null || !color.isInvisibleOn(background)));
    }

    boolean isTransparent() {
        return color != null && color.alpha() <= MAX_INVISIBLE_ALPHA;
    }

    /** The colours inside a child with these declared values. */
    TextColors inside(Element child, DeclaredStyle style, double fontSize, Client client) {
        if (style.isEmpty() && !isColoredByTag(child)) {
            return this;
        }
        CssColor own = color(child, style.get(COLOR), client);
        CssValue fill = style.get(TEXT_FILL_COLOR);
        CssColor letters = fill.isOn() && !fill.is("currentcolor") ? fill.color() : own;
        CssColor plain = backgroundColor(child, style, own, client);
        CssColor behind = hasPicture(child, style, plain) ? null : plain;
        return new TextColors(
                letters,
                child.nameIs("body") || (ofBody && Objects.equals(letters, color)),
                behind,
                style.isEmpty() ? outlined : isOutlined(style, behind),
                (displaced || (!style.isEmpty() && isDisplaced(style, fontSize))) && !paints(child, style));
    }

    /** Whether the element draws a background of its own. */
    static boolean paints(Element element, DeclaredStyle style) {
        if (style.isEmpty() && element.attributesSize() == 0) {
            return false;
        }
        CssValue value = style.get(BACKGROUND_COLOR);
        CssColor color = value.color();
        boolean colored = value.isAbsent()
                ? !attribute(element, "bgcolor").isEmpty()
                : value.isOn() && (color == null || color.alpha() > 0);
        return colored || hasPicture(element, style, null);
    }

    /** Controls have a font and colours of their own. */
    static boolean isControl(Element element) {
        return switch (element.normalName()) {
            case "button", "input", "select", "textarea" -> true;
            default -> false;
        };
    }

    private @Nullable CssColor color(Element child, CssValue value, Client client) {
        if (child.nameIs("svg")) {
            return null; // its text has a fill instead
        }
        if (value.is("inherit") || value.is("currentcolor") || value.is("unset")) {
            return color;
        }
        if (!value.isAbsent()) {
            return value.color();
        }
        return switch (child.normalName()) {
            case "font" -> child.attr("color").isEmpty() ? color : CssColor.ofAttribute(child.attr("color"));
            case "body" -> child.attr("text").isEmpty() ? color : CssColor.ofAttribute(child.attr("text"));
            case "a" -> child.hasAttr("href") ? null : color;
            case "mark" -> null;
            default -> isControl(child) || (!ofBody && client.resetsText(child)) ? null : color;
        };
    }

    private @Nullable CssColor backgroundColor(
            Element child, DeclaredStyle style, @Nullable CssColor current, Client client) {
        CssValue scheme = style.get(COLOR_SCHEME);
        boolean darkPage = child.nameIs("html")
                && (client.darkPage() || (scheme.has("dark") && (client.dark() || !scheme.has("light"))));
        CssColor behind = darkPage ? null : background;
        CssValue value = style.get(BACKGROUND_COLOR);
        CssColor own;
        if (value.isAbsent()) {
            String attribute = attribute(child, "bgcolor");
            if (attribute.isEmpty()) {
                return isControl(child) || child.nameIs("mark") ? null : behind;
            }
            own = CssColor.ofAttribute(attribute);
        } else if (value.isOn()) {
            own = value.has("currentcolor") ? current : value.color();
        } else {
            return behind;
        }
        if (own == null || own.alpha() == 1) {
            return own;
        }
        return behind == null ? null : own.over(behind);
    }

    private boolean isOutlined(DeclaredStyle style, @Nullable CssColor behind) {
        CssValue stroke = style.get(TEXT_STROKE);
        CssValue shadow = style.get(TEXT_SHADOW);
        boolean recolored = style.get(MIX_BLEND_MODE).isOn()
                || style.get(BACKGROUND_CLIP).has("text")
                || (style.get(FILTER).isOn()
                        && style.get(FILTER).terms().stream()
                                .map(CssValue::functionName)
                                .anyMatch(RECOLORING_FILTERS::contains));
        return recolored
                || (shadow.isOn() && shows(shadow, behind))
                || (stroke.isOn() && stroke.fraction() != 0 && shows(stroke, behind))
                || (outlined && !shadow.is("none"));
    }

    /** An effect may have several colours, and one that names none is not judged. */
    private static boolean shows(CssValue effect, @Nullable CssColor behind) {
        return behind == null
                || effect.color() == null
                || effect.terms().stream()
                        .map(CssColor::of)
                        .anyMatch(color -> color != null && !color.isInvisibleOn(behind));
    }

    private static boolean isDisplaced(DeclaredStyle style, double fontSize) {
        return style.isAbsolute()
                || style.pixels(MARGIN_TOP, fontSize) <= -MIN_DISPLACEMENT_PIXELS
                || style.pixels(MARGIN_LEFT, fontSize) <= -MIN_DISPLACEMENT_PIXELS
                || style.get(TRANSFORM).isOn()
                || (style.isPositioned()
                        && Stream.of(TOP, RIGHT, BOTTOM, LEFT)
                                .anyMatch(side -> Math.abs(style.pixels(side, fontSize)) >= MIN_DISPLACEMENT_PIXELS));
    }

    /** Whether something other than one colour is drawn behind the text. Outlook fills the shapes of VML. */
    private static boolean hasPicture(Element element, DeclaredStyle style, @Nullable CssColor behind) {
        return (!style.isEmpty()
                        && ((style.get(BACKGROUND_IMAGE).isOn() && !blendsIn(style.get(BACKGROUND_IMAGE), behind))
                                || style.get(BOX_SHADOW).has("inset")
                                || style.get(BORDER_IMAGE).has("fill")
                                || style.get(BACKDROP_FILTER).isOn()))
                || !attribute(element, "background").isEmpty()
                || element.normalName().startsWith("v:");
    }

    /** Whether the only image is a gradient in the colour behind them, by which mail keeps dark mode from changing it. */
    private static boolean blendsIn(CssValue images, @Nullable CssColor behind) {
        return behind != null
                && images.terms().size() == 1
                && CssValue.functionName(images.terms().getFirst()).endsWith("gradient")
                && CssValue.arguments(images.terms().getFirst()).stream()
                        .allMatch(term -> CssColor.of(term) instanceof CssColor stop
                                ? stop.isInvisibleOn(behind)
                                : GRADIENT_DIRECTIONS.contains(CssValue.word(term))
                                        || !Double.isNaN(CssValue.pixels(term, 1, 1))
                                        || !Double.isNaN(CssValue.degrees(term)));
    }

    private static boolean isColoredByTag(Element element) {
        return switch (element.normalName()) {
            case "html", "body", "table", "svg", "mark" -> true;
            case "font" -> element.hasAttr("color");
            case "a" -> element.hasAttr("href");
            default -> isControl(element) || paints(element, DeclaredStyle.NONE);
        };
    }

    /** An attribute that sets the background, which only some elements take. */
    private static String attribute(Element element, String name) {
        return switch (element.normalName()) {
            case "body", "table", "thead", "tbody", "tfoot", "tr", "td", "th", "col", "colgroup", "marquee" ->
                element.attr(name);
            default -> "";
        };
    }
}
