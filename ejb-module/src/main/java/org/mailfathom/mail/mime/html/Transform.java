package org.mailfathom.mail.mime.html;

import static org.mailfathom.mail.mime.html.CssProperty.SCALE;
import static org.mailfathom.mail.mime.html.CssProperty.TRANSFORM;
import static org.mailfathom.mail.mime.html.CssProperty.TRANSLATE;

import java.util.List;
import org.htmlunit.cssparser.parser.LexicalUnit;

/** How far an element's transform moves it, in pixels, and the factor by which it shrinks in its narrower direction. */
record Transform(double x, double y, double scale) {
    static final Transform NONE = new Transform(0, 0, 1);

    static Transform of(DeclaredStyle style, double fontSize) {
        Transform all = NONE.then("scale", style.get(SCALE).terms(), fontSize)
                .then("translate", style.get(TRANSLATE).terms(), fontSize);
        for (LexicalUnit function : style.get(TRANSFORM).terms()) {
            all = all.then(CssValue.functionName(function), CssValue.arguments(function), fontSize);
        }
        return all;
    }

    private Transform then(String function, List<LexicalUnit> arguments, double fontSize) {
        if (arguments.isEmpty()) {
            return this;
        }
        LexicalUnit first = arguments.getFirst();
        return switch (function) {
            case "translate", "translate3d", "translatex" ->
                new Transform(
                        x + length(first, fontSize),
                        arguments.size() > 1 ? y + length(arguments.get(1), fontSize) : y,
                        scale);
            case "translatey" -> new Transform(x, y + length(first, fontSize), scale);
            case "scale", "scale3d" ->
                scaled(Math.min(factor(first), factor(arguments.get(Math.min(1, arguments.size() - 1)))));
            case "scalex", "scaley" -> scaled(Math.min(1, factor(first)));
            case "rotatex", "rotatey" -> scaled(Math.abs(Math.cos(Math.toRadians(CssValue.degrees(first)))));
            case "matrix" ->
                arguments.size() == 6 && arguments.stream().limit(4).allMatch(term -> factor(term) == 0)
                        ? scaled(0)
                        : this;
            default -> this;
        };
    }

    private Transform scaled(double factor) {
        return Double.isNaN(factor) ? this : new Transform(x, y, scale * factor);
    }

    private static double factor(LexicalUnit term) {
        return Math.abs(CssValue.pixels(term, Double.NaN, 1));
    }

    /** A percentage is one of the box's own size, which is not known. */
    private static double length(LexicalUnit term, double fontSize) {
        double pixels = CssValue.pixels(term, fontSize, 0);
        return Double.isNaN(pixels) ? 0 : pixels;
    }
}
