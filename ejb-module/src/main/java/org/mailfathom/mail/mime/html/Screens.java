package org.mailfathom.mail.mime.html;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.htmlunit.cssparser.dom.Property;
import org.htmlunit.cssparser.parser.media.MediaQuery;

/**
 * The screens that mail is read on: each of some widths from a phone's to a desktop's, light and dark, with and without
 * the features that only some clients have. A screen is one bit of a {@code long}, and a set of them is the whole.
 */
final class Screens {
    private static final int[] WIDTHS = {1024, 320, 360, 390, 430, 500, 560, 620, 700, 768, 900, 1280, 1440, 1920};

    /** The four bits of a width are light, dark, and both again with the features. */
    private static final int PER_WIDTH = 4;

    static final long ALL = (1L << (PER_WIDTH * WIDTHS.length)) - 1;
    static final long DARK = ALL & 0xAAAA_AAAA_AAAA_AAAAL;

    /** Where a condition holds that depends on the client, or is not understood. */
    static final long SOME = ALL & 0xCCCC_CCCC_CCCC_CCCCL;

    private static final int MIN_HEIGHT_PIXELS = 300;
    private static final int MAX_HEIGHT_PIXELS = 1_500;
    private static final int MAX_QUERY_LENGTH = 500;
    private static final Pattern RANGE = Pattern.compile(
            "\\( ?(?:([\\w.]++) ?([<>])=? ?)?((?:device-)?(?:width|height)) ?(?:([<>])=? ?([\\w.]++) ?)?\\)");

    private Screens() {}

    /** One screen for each way in which the sets differ. The first is a light desktop. */
    static long[] representatives(Set<Long> sets) {
        List<Long> groups = List.of(ALL);
        for (long set : sets) {
            groups = groups.stream()
                    .flatMap(group -> Stream.of(group & set, group & ~set))
                    .filter(group -> group != 0)
                    .toList();
        }
        return groups.stream().mapToLong(Long::lowestOneBit).sorted().toArray();
    }

    /** Where a list of media queries holds. */
    static long ofMedia(String list) {
        String css = Ascii.toLowerCase(list).strip();
        if (css.isEmpty() || css.equals("all") || css.equals("screen")) {
            return ALL;
        }
        if (css.length() > MAX_QUERY_LENGTH) {
            return SOME;
        }
        // The parser knows Media Queries 3, so the ranges and the "or" of level 4 are put in its terms.
        String level3 = RANGE.matcher(css).replaceAll(Screens::bounds).replace(" or ", ",");
        return CssParser.mediaQueries(level3)
                .map(queries -> queries.stream().mapToLong(Screens::ofQuery).reduce(0, (a, b) -> a | b))
                .orElse(SOME);
    }

    /** Mail asks for a vendor's property to pick out a client. Any other is taken to be supported. */
    static long ofSupports(String condition) {
        if (condition.contains("(-") || condition.contains(" -")) {
            return SOME;
        }
        return condition.strip().startsWith("not") ? 0 : ALL;
    }

    private static String bounds(MatchResult range) {
        var bounds = new StringJoiner(" and ").setEmptyValue(range.group());
        if (range.group(1) != null) {
            bounds.add(("<".equals(range.group(2)) ? "(min-" : "(max-") + range.group(3) + ":" + range.group(1) + ")");
        }
        if (range.group(5) != null) {
            bounds.add((">".equals(range.group(4)) ? "(min-" : "(max-") + range.group(3) + ":" + range.group(5) + ")");
        }
        return bounds.toString();
    }

    private static long ofQuery(MediaQuery query) {
        String type = requireNonNullElse(query.getMedia(), "all");
        long screens = type.equals("all") || type.equals("screen") ? ALL : 0;
        for (Property feature : query.getProperties()) {
            String value = feature.getValue() == null ? "" : feature.getValue().getCssText();
            screens &= ofFeature(feature.getName().replace("device-", ""), CssValue.of(CssParser.value(value)));
        }
        return query.isNot() ? ALL & ~screens : screens;
    }

    private static long ofFeature(String name, CssValue value) {
        double pixels = value.pixels(CssValue.MEDIUM_FONT_PIXELS, Double.NaN);
        return switch (name) {
            case "min-width" -> Double.isNaN(pixels) ? SOME : ofWidths(width -> width >= pixels);
            case "max-width" -> Double.isNaN(pixels) ? SOME : ofWidths(width -> width <= pixels);
            case "min-height" -> pixels > MAX_HEIGHT_PIXELS ? 0 : pixels <= MIN_HEIGHT_PIXELS ? ALL : SOME;
            case "max-height" -> pixels < MIN_HEIGHT_PIXELS ? 0 : pixels >= MAX_HEIGHT_PIXELS ? ALL : SOME;
            case "orientation" -> ofWidths(width -> (width < 800) == value.is("portrait"));
            case "prefers-color-scheme" -> value.is("dark") ? DARK : ALL & ~DARK;
            // These are what a plain desktop answers, and exclude the feature's other values.
            default -> value.is("no-preference") || value.is("hover") || value.is("fine") ? ALL & ~SOME : SOME;
        };
    }

    private static long ofWidths(IntPredicate holds) {
        long screens = 0;
        for (int i = 0; i < WIDTHS.length; i++) {
            screens |= holds.test(WIDTHS[i]) ? 0xFL << (PER_WIDTH * i) : 0;
        }
        return screens;
    }
}
