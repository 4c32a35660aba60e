package org.mailfathom.mail.mime.html;

import java.util.Locale;
import java.util.Map;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/**
 * How text looks inside an element: what children inherit and may override. Null is a colour that is not known, and
 * that hides nothing.
 *
 * @param background what lies behind the text, all layers taken together
 */
record InheritedTextStyle(
        boolean visible,
        double fontSize,
        double opacity,
        @Nullable CssColor color,
        @Nullable CssColor background) {
    private static final double MEDIUM = 16;

    /** Mail clients draw on white. */
    static final InheritedTextStyle PAGE = new InheritedTextStyle(true, MEDIUM, 1, null, CssColor.WHITE);

    private static final double MIN_LEGIBLE_PIXELS = 3;
    private static final double MAX_INVISIBLE_OPACITY = 0.05;

    boolean showsPictures() {
        return visible && opacity > MAX_INVISIBLE_OPACITY;
    }

    boolean showsText() {
        if (!showsPictures() || isTooSmall()) {
            return false;
        }
        return color == null
                || (color.alpha() > MAX_INVISIBLE_OPACITY && (background == null || !color.isInvisibleOn(background)));
    }

    boolean isTooSmall() {
        return fontSize < MIN_LEGIBLE_PIXELS;
    }

    /** The appearance inside a child with these declared values. */
    InheritedTextStyle inside(Element child, Map<String, String> style) {
        if (style.isEmpty() && (child.attributesSize() == 0 || !isStyledByAttributes(child))) {
            return this;
        }
        boolean shown = switch (style.getOrDefault("visibility", "")) {
            case "hidden", "collapse" -> false;
            case "visible", "initial" -> true;
            default -> visible;
        };
        double ownOpacity = CssSyntax.pixels(style.getOrDefault("opacity", ""), Double.NaN, 1);
        return new InheritedTextStyle(
                shown,
                fontSize(child, style),
                ownOpacity < 1 ? opacity * Math.max(0, ownOpacity) : opacity,
                color(child, style),
                background(child, style));
    }

    private double fontSize(Element child, Map<String, String> style) {
        String value = style.getOrDefault("font-size", "");
        return switch (value) {
            case "" -> child.nameIs("font") && child.hasAttr("size") ? MEDIUM : fontSize;
            case "inherit", "unset" -> fontSize;
            case "smaller" -> fontSize / 1.2;
            case "larger" -> fontSize * 1.2;
            default -> {
                double pixels = CssSyntax.pixels(value, fontSize, fontSize);
                yield pixels >= 0 ? pixels : MEDIUM;
            }
        };
    }

    private @Nullable CssColor color(Element child, Map<String, String> style) {
        String value = style.getOrDefault("-webkit-text-fill-color", style.getOrDefault("color", ""));
        if (value.equals("inherit") || value.equals("currentcolor") || value.equals("unset")) {
            return color;
        }
        if (!value.isEmpty()) {
            CssColor own = CssColor.parse(value);
            // A heading filled with a gradient: transparent letters over a background that is clipped to them.
            boolean filled = own != null
                    && own.alpha() == 0
                    && child.attr("style").contains("background-clip")
                    && hasPicture(child, style);
            return filled ? null : own;
        }
        String attribute = switch (child.normalName()) {
            case "font" -> attribute(child, "color");
            case "body" -> attribute(child, "text");
            default -> "";
        };
        if (!attribute.isEmpty()) {
            return CssColor.parseAttribute(attribute);
        }
        return child.nameIs("a") && child.hasAttr("href") ? null : color;
    }

    private @Nullable CssColor background(Element child, Map<String, String> style) {
        String position = style.getOrDefault("position", "");
        boolean shadowed = !style.getOrDefault("text-shadow", "none").equals("none");
        if (hasPicture(child, style) || shadowed) {
            return null;
        }
        // Out of the flow, it may lie over anything.
        CssColor behind = position.equals("absolute") || position.equals("fixed") ? null : background;
        String value = style.getOrDefault("background-color", style.getOrDefault("background", ""));
        CssColor own;
        if (value.isEmpty()) {
            String attribute = takesBackground(child) ? attribute(child, "bgcolor") : "";
            if (attribute.isEmpty()) {
                return behind;
            }
            own = CssColor.parseAttribute(attribute);
        } else {
            own = layer(value);
        }
        if (own == null || own.alpha() == 1) {
            return own;
        }
        return behind == null ? null : own.over(behind);
    }

    private static @Nullable CssColor layer(String value) {
        for (String word : CssSyntax.words(value)) {
            CssColor color = CssColor.parse(word);
            if (color != null) {
                return color;
            }
        }
        return switch (value) {
            case "none", "inherit", "initial", "unset" -> CssColor.TRANSPARENT;
            default -> null;
        };
    }

    private static boolean hasPicture(Element element, Map<String, String> style) {
        String image = style.getOrDefault("background-image", style.getOrDefault("background", ""));
        return image.contains("url(")
                || image.contains("gradient(")
                || (takesBackground(element)
                        && !attribute(element, "background").isEmpty())
                || isShape(element);
    }

    private static boolean isStyledByAttributes(Element element) {
        return element.nameIs("font") || element.nameIs("a") || takesBackground(element) || isShape(element);
    }

    /** Outlook fills these. */
    private static boolean isShape(Element element) {
        return element.normalName().startsWith("v:");
    }

    private static boolean takesBackground(Element element) {
        return switch (element.normalName()) {
            case "body", "table", "thead", "tbody", "tfoot", "tr", "td", "th", "marquee" -> true;
            default -> false;
        };
    }

    private static String attribute(Element element, String name) {
        return UntrustedTextCleaner.cut(element.attr(name), 100).strip().toLowerCase(Locale.ROOT);
    }
}
