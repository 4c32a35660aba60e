package org.mailfathom.mail.mime.html;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.htmlunit.cssparser.parser.LexicalUnit;
import org.jspecify.annotations.Nullable;

/** A colour of CSS or of an HTML attribute. Channels run from 0 to 255, and alpha from 0 to 1. */
record CssColor(double red, double green, double blue, double alpha) {
    static final CssColor WHITE = new CssColor(255, 255, 255, 1);
    static final CssColor TRANSPARENT = new CssColor(0, 0, 0, 0);

    /** The largest difference in any channel at which text cannot be made out. */
    private static final int MAX_INVISIBLE_DIFFERENCE = 12;

    /** The names of CSS Color 4 §6.1. Under any other name a colour is unknown, and hides nothing. */
    private static final Map<String, String> NAMES =
            Splitter.on(' ').withKeyValueSeparator('=').split("""
            aliceblue=f0f8ff antiquewhite=faebd7 aqua=00ffff aquamarine=7fffd4 azure=f0ffff beige=f5f5dc \
            bisque=ffe4c4 black=000000 blanchedalmond=ffebcd blue=0000ff blueviolet=8a2be2 brown=a52a2a \
            burlywood=deb887 cadetblue=5f9ea0 chartreuse=7fff00 chocolate=d2691e coral=ff7f50 cornflowerblue=6495ed \
            cornsilk=fff8dc crimson=dc143c cyan=00ffff darkblue=00008b darkcyan=008b8b darkgoldenrod=b8860b \
            darkgray=a9a9a9 darkgreen=006400 darkgrey=a9a9a9 darkkhaki=bdb76b darkmagenta=8b008b \
            darkolivegreen=556b2f darkorange=ff8c00 darkorchid=9932cc darkred=8b0000 darksalmon=e9967a \
            darkseagreen=8fbc8f darkslateblue=483d8b darkslategray=2f4f4f darkslategrey=2f4f4f darkturquoise=00ced1 \
            darkviolet=9400d3 deeppink=ff1493 deepskyblue=00bfff dimgray=696969 dimgrey=696969 dodgerblue=1e90ff \
            firebrick=b22222 floralwhite=fffaf0 forestgreen=228b22 fuchsia=ff00ff gainsboro=dcdcdc ghostwhite=f8f8ff \
            gold=ffd700 goldenrod=daa520 gray=808080 green=008000 greenyellow=adff2f grey=808080 honeydew=f0fff0 \
            hotpink=ff69b4 indianred=cd5c5c indigo=4b0082 ivory=fffff0 khaki=f0e68c lavender=e6e6fa \
            lavenderblush=fff0f5 lawngreen=7cfc00 lemonchiffon=fffacd lightblue=add8e6 lightcoral=f08080 \
            lightcyan=e0ffff lightgoldenrodyellow=fafad2 lightgray=d3d3d3 lightgreen=90ee90 lightgrey=d3d3d3 \
            lightpink=ffb6c1 lightsalmon=ffa07a lightseagreen=20b2aa lightskyblue=87cefa lightslategray=778899 \
            lightslategrey=778899 lightsteelblue=b0c4de lightyellow=ffffe0 lime=00ff00 limegreen=32cd32 linen=faf0e6 \
            magenta=ff00ff maroon=800000 mediumaquamarine=66cdaa mediumblue=0000cd mediumorchid=ba55d3 \
            mediumpurple=9370db mediumseagreen=3cb371 mediumslateblue=7b68ee mediumspringgreen=00fa9a \
            mediumturquoise=48d1cc mediumvioletred=c71585 midnightblue=191970 mintcream=f5fffa mistyrose=ffe4e1 \
            moccasin=ffe4b5 navajowhite=ffdead navy=000080 oldlace=fdf5e6 olive=808000 olivedrab=6b8e23 orange=ffa500 \
            orangered=ff4500 orchid=da70d6 palegoldenrod=eee8aa palegreen=98fb98 paleturquoise=afeeee \
            palevioletred=db7093 papayawhip=ffefd5 peachpuff=ffdab9 peru=cd853f pink=ffc0cb plum=dda0dd \
            powderblue=b0e0e6 purple=800080 rebeccapurple=663399 red=ff0000 rosybrown=bc8f8f royalblue=4169e1 \
            saddlebrown=8b4513 salmon=fa8072 sandybrown=f4a460 seagreen=2e8b57 seashell=fff5ee sienna=a0522d \
            silver=c0c0c0 skyblue=87ceeb slateblue=6a5acd slategray=708090 slategrey=708090 snow=fffafa \
            springgreen=00ff7f steelblue=4682b4 tan=d2b48c teal=008080 thistle=d8bfd8 tomato=ff6347 turquoise=40e0d0 \
            violet=ee82ee wheat=f5deb3 white=ffffff whitesmoke=f5f5f5 yellow=ffff00 yellowgreen=9acd32 window=ffffff \
            canvas=ffffff transparent=00000000""");

    private static final CharMatcher HEX_DIGIT = CharMatcher.anyOf("0123456789abcdefABCDEF");

    /** Null for a term that is no colour, or one that is not understood. */
    static @Nullable CssColor of(LexicalUnit term) {
        return switch (term.getLexicalUnitType()) {
            case IDENT -> hex(NAMES.getOrDefault(CssValue.word(term), ""));
            case RGBCOLOR, HSLCOLOR, HWBCOLOR, LABCOLOR, LCHCOLOR -> function(term);
            default -> null;
        };
    }

    /** Attributes may leave out the number sign. */
    static @Nullable CssColor ofAttribute(String attribute) {
        String value = attribute.length() > 100 ? "" : attribute.strip();
        if (value.startsWith("#")) {
            return value.length() == 4 || value.length() == 7 ? hex(value.substring(1)) : null;
        }
        return hex(NAMES.getOrDefault(Ascii.toLowerCase(value), value.length() == 6 ? value : ""));
    }

    /** This colour as it looks on an opaque one. */
    CssColor over(CssColor background) {
        return new CssColor(
                red * alpha + background.red * (1 - alpha),
                green * alpha + background.green * (1 - alpha),
                blue * alpha + background.blue * (1 - alpha),
                1);
    }

    boolean isInvisibleOn(CssColor background) {
        CssColor seen = over(background);
        return Math.abs(seen.red - background.red) <= MAX_INVISIBLE_DIFFERENCE
                && Math.abs(seen.green - background.green) <= MAX_INVISIBLE_DIFFERENCE
                && Math.abs(seen.blue - background.blue) <= MAX_INVISIBLE_DIFFERENCE;
    }

    private static @Nullable CssColor hex(String digits) {
        int length = digits.length();
        if ((length != 3 && length != 4 && length != 6 && length != 8) || !HEX_DIGIT.matchesAllOf(digits)) {
            return null;
        }
        int width = length <= 4 ? 1 : 2;
        double[] channels = {0, 0, 0, 255};
        for (int i = 0; i * width < length; i++) {
            channels[i] = HexFormat.fromHexDigits(digits, i * width, (i + 1) * width) * (width == 1 ? 17 : 1);
        }
        return new CssColor(channels[0], channels[1], channels[2], channels[3] / 255);
    }

    private static @Nullable CssColor function(LexicalUnit function) {
        List<LexicalUnit> values = CssValue.arguments(function);
        if (values.size() < 3 || values.size() > 4) {
            return null;
        }
        double alpha = values.size() == 4 ? fraction(values.get(3), 1) : 1;
        CssColor color = switch (function.getLexicalUnitType()) {
            case RGBCOLOR ->
                new CssColor(
                        255 * fraction(values.get(0), 255),
                        255 * fraction(values.get(1), 255),
                        255 * fraction(values.get(2), 255),
                        alpha);
            case HSLCOLOR -> {
                double hue = CssValue.degrees(values.get(0));
                double light = fraction(values.get(2), 100);
                double chroma = fraction(values.get(1), 100) * Math.min(light, 1 - light);
                yield new CssColor(
                        channel(hue, 0, light, chroma),
                        channel(hue, 120, light, chroma),
                        channel(hue, 240, light, chroma),
                        alpha);
            }
            default -> alpha == 0 ? TRANSPARENT : null;
        };
        return color == null || Double.isNaN(color.red + color.green + color.blue + color.alpha) ? null : color;
    }

    /** A channel is full within 60 degrees of its own hue, and empty beyond 120. */
    private static double channel(double hue, double ownHue, double light, double chroma) {
        double distance = Math.abs(Math.IEEEremainder(hue - ownHue, 360));
        return 255 * (light + chroma * Math.clamp((90 - distance) / 30, -1.0, 1.0));
    }

    private static double fraction(LexicalUnit term, double full) {
        return Math.clamp(CssValue.pixels(term, Double.NaN, full) / full, 0.0, 1.0);
    }
}
