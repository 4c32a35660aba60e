package org.mailfathom.mail.mime.html;

import static org.mailfathom.mail.mime.html.CssProperty.ANIMATION_DELAY;
import static org.mailfathom.mail.mime.html.CssProperty.ANIMATION_DURATION;
import static org.mailfathom.mail.mime.html.CssProperty.BACKGROUND_COLOR;
import static org.mailfathom.mail.mime.html.CssProperty.BACKGROUND_IMAGE;
import static org.mailfathom.mail.mime.html.CssProperty.DISPLAY;
import static org.mailfathom.mail.mime.html.CssProperty.OPACITY;
import static org.mailfathom.mail.mime.html.CssProperty.VISIBILITY;

import com.google.common.base.Ascii;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.htmlunit.cssparser.parser.LexicalUnit;
import org.htmlunit.cssparser.parser.LexicalUnit.LexicalUnitType;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/**
 * One declaration, with a shorthand taken apart.
 *
 * @param value as it is written, for variables and what uses them
 * @param longhands empty if the value is invalid, sets a variable, or uses one
 */
record CssDeclaration(String name, String value, boolean important, Map<CssProperty, CssValue> longhands) {
    static final int MAX_LENGTH = 2_000;

    private static final CssCache<CssDeclaration> CACHE = new CssCache<>(150_000, CssDeclaration::read);
    private static final Pattern IMPORTANT = Pattern.compile("(?i)!\\s*+important$");
    private static final Set<String> FONT_SIZES =
            Set.of("xx-small", "x-small", "small", "medium", "large", "x-large", "xx-large", "smaller", "larger");

    /** Empty for text that is no declaration, or one that bears on nothing here. */
    static Optional<CssDeclaration> parse(String css, HtmlBudget budget) {
        String name = writtenName(css);
        // Only the parser can tell what a name with escapes is.
        if (CssProperty.setBy(name).isEmpty() && !name.startsWith("--") && name.indexOf('\\') < 0) {
            return Optional.empty();
        }
        return Optional.of(
                budget.parseOnce(UntrustedTextCleaner.cut(css.strip(), MAX_LENGTH + name.length()), CACHE::get));
    }

    boolean setsVariable() {
        return name.startsWith("--");
    }

    static boolean usesVariable(String value) {
        return Ascii.toLowerCase(value).contains("var(");
    }

    private static String writtenName(String css) {
        String name = css.substring(0, Math.max(0, css.indexOf(':'))).strip();
        if (name.length() > 100) {
            return "";
        }
        return name.startsWith("--") ? name : Ascii.toLowerCase(name);
    }

    private static CssDeclaration read(String css) {
        String escaped = writtenName(css);
        String name = escaped.startsWith("--") ? escaped : CssParser.unescape(escaped);
        String written = css.substring(css.indexOf(':') + 1);
        Matcher mark = IMPORTANT.matcher(written);
        boolean important = mark.find();
        String value = (important ? written.substring(0, mark.start()) : written).strip();
        var longhands = new EnumMap<CssProperty, CssValue>(CssProperty.class);
        if (!name.startsWith("--") && !value.isEmpty() && !usesVariable(value)) {
            List<LexicalUnit> terms = CssParser.value(value);
            CssValue whole = terms.isEmpty() ? CssValue.UNKNOWN : CssValue.of(terms);
            List<CssProperty> properties = CssProperty.setBy(name);
            for (int i = 0; i < properties.size(); i++) {
                CssProperty property = properties.get(i);
                CssValue part = terms.isEmpty() || whole.isGlobal() ? whole : partOf(name, whole, property, i);
                if (whole.isGlobal() || (!name.equals("all") && isValid(property, part))) {
                    longhands.put(property, part);
                }
            }
        }
        return new CssDeclaration(name, value, important, Map.copyOf(longhands));
    }

    /** What a shorthand gives to one of its longhands, which is at this index among them. */
    private static CssValue partOf(String name, CssValue whole, CssProperty property, int index) {
        List<LexicalUnit> terms = whole.terms();
        return switch (CssProperty.withoutPrefix(name)) {
            case "margin", "padding", "inset", "margin-inline", "padding-inline", "overflow" -> {
                // A side that is left out is like the opposite one, or else like the first.
                int opposite = index >= 2 && index - 2 < terms.size() ? index - 2 : 0;
                yield CssValue.of(List.of(terms.get(index < terms.size() ? index : opposite)));
            }
            case "font" -> pick(terms, CssDeclaration::isFontSize, 0);
            case "background" ->
                switch (property) {
                    case BACKGROUND_IMAGE ->
                        terms.stream().anyMatch(CssDeclaration::isImage)
                                ? CssValue.of(terms.stream()
                                        .filter(CssDeclaration::isImage)
                                        .toList())
                                : CssValue.INITIAL;
                    case BACKGROUND_COLOR ->
                        whole.color() == null && terms.stream().anyMatch(CssDeclaration::isImage)
                                ? CssValue.INITIAL
                                : whole;
                    default -> whole;
                };
            case "list-style" ->
                pick(terms, term -> !isImage(term) && !CssValue.word(term).endsWith("side"), 0);
            case "animation" ->
                switch (property) {
                    case ANIMATION_DURATION -> pick(terms, term -> !Double.isNaN(CssValue.seconds(term)), 0);
                    case ANIMATION_DELAY -> pick(terms, term -> !Double.isNaN(CssValue.seconds(term)), 1);
                    default -> whole;
                };
            default -> whole;
        };
    }

    private static CssValue pick(List<LexicalUnit> terms, Predicate<LexicalUnit> wanted, int skipped) {
        return terms.stream()
                .filter(wanted)
                .skip(skipped)
                .findFirst()
                .map(term -> CssValue.of(List.of(term)))
                .orElse(CssValue.INITIAL);
    }

    private static boolean isFontSize(LexicalUnit term) {
        double pixels = CssValue.pixels(term, 1, 1);
        // A bare number is a weight, unless it is zero.
        return CssValue.isNumber(term)
                ? pixels == 0
                : !Double.isNaN(pixels) || FONT_SIZES.contains(CssValue.word(term));
    }

    private static boolean isImage(LexicalUnit term) {
        String function = CssValue.functionName(term);
        return term.getLexicalUnitType() == LexicalUnitType.URI
                || function.contains("gradient")
                || function.contains("image");
    }

    /** A browser ignores an invalid value, so one must not undo the valid one before it. */
    private static boolean isValid(CssProperty property, CssValue value) {
        return switch (property) {
            case DISPLAY -> Display.of(value) != null;
            case VISIBILITY -> value.is("visible") || value.is("hidden") || value.is("collapse");
            case OPACITY -> value.keyword().isEmpty() || value.is("?");
            default -> true;
        };
    }
}
