package org.mailfathom.mail.mime.html;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A colour of CSS or of an HTML attribute. Channels run from 0 to 255, and alpha from 0 to 1. */
record CssColor(double red, double green, double blue, double alpha) {
    static final CssColor WHITE = new CssColor(255, 255, 255, 1);
    static final CssColor TRANSPARENT = new CssColor(0, 0, 0, 0);

    /** The largest difference in any channel at which text cannot be made out. */
    private static final int MAX_INVISIBLE_DIFFERENCE = 12;

    /** The basic names, and those close to white. Under any other name a colour is unknown, and hides nothing. */
    private static final Map<String, String> NAMES =
            Splitter.on(' ').withKeyValueSeparator('=').split("""
            black=000000 silver=c0c0c0 gray=808080 grey=808080 white=ffffff maroon=800000 red=ff0000 purple=800080 \
            fuchsia=ff00ff magenta=ff00ff green=008000 lime=00ff00 olive=808000 yellow=ffff00 navy=000080 \
            blue=0000ff teal=008080 aqua=00ffff cyan=00ffff orange=ffa500 snow=fffafa ghostwhite=f8f8ff \
            whitesmoke=f5f5f5 ivory=fffff0 azure=f0ffff mintcream=f5fffa floralwhite=fffaf0 aliceblue=f0f8ff \
            honeydew=f0fff0 seashell=fff5ee lavenderblush=fff0f5 window=ffffff canvas=ffffff transparent=00000000""");

    private static final CharMatcher HEX_DIGIT = CharMatcher.anyOf("0123456789abcdefABCDEF");

    /** Takes a value in lower case. Null when it is not understood. */
    static @Nullable CssColor parse(String value) {
        if (value.startsWith("#")) {
            return hex(value.substring(1));
        }
        int open = value.indexOf('(');
        if (open > 0 && value.endsWith(")")) {
            return function(value.substring(0, open), value.substring(open + 1, value.length() - 1));
        }
        return hex(NAMES.getOrDefault(value, ""));
    }

    /** Attributes may leave out the number sign. */
    static @Nullable CssColor parseAttribute(String value) {
        CssColor color = parse(value);
        return color == null && value.length() == 6 ? hex(value) : color;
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

    private static @Nullable CssColor function(String name, String arguments) {
        List<String> values = CssSyntax.words(arguments.replace(',', ' ').replace('/', ' '));
        if (values.size() < 3 || values.size() > 4) {
            return null;
        }
        double alpha = values.size() == 4 ? fraction(values.get(3), 1) : 1;
        CssColor color = switch (name) {
            case "rgb", "rgba" ->
                new CssColor(
                        255 * fraction(values.get(0), 255),
                        255 * fraction(values.get(1), 255),
                        255 * fraction(values.get(2), 255),
                        alpha);
            case "hsl", "hsla" -> {
                double hue = CssSyntax.number(values.get(0).replace("deg", ""));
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

    private static double fraction(String value, double full) {
        double fraction = value.endsWith("%")
                ? CssSyntax.number(value.substring(0, value.length() - 1)) / 100
                : CssSyntax.number(value) / full;
        return Math.clamp(fraction, 0.0, 1.0);
    }
}
