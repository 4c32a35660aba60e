package org.mailfathom.mail.mime.html;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.htmlunit.cssparser.parser.LexicalUnit;
import org.htmlunit.cssparser.parser.LexicalUnit.LexicalUnitType;
import org.jspecify.annotations.Nullable;

/**
 * The value of one property. A length or a colour that is not understood is NaN or null, and hides nothing.
 *
 * @param keyword in lower case, if the value is one word, and otherwise empty
 * @param color the first colour among the terms
 */
record CssValue(
        List<LexicalUnit> terms, String keyword, @Nullable CssColor color) {
    /** The value of a property that is not declared. */
    static final CssValue ABSENT = new CssValue(List.of(), "", null);

    /** What the parser rejects and a browser may take. */
    static final CssValue UNKNOWN = ofKeyword("?");

    static final CssValue INITIAL = ofKeyword("initial");
    static final double MEDIUM_FONT_PIXELS = 16;
    static final double SCREEN_PIXELS = 1_000;

    static CssValue of(List<LexicalUnit> terms) {
        CssColor color = terms.stream()
                .map(CssColor::of)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        return new CssValue(terms, terms.size() == 1 ? word(terms.getFirst()) : "", color);
    }

    static CssValue ofKeyword(String keyword) {
        return new CssValue(List.of(), keyword, null);
    }

    boolean isAbsent() {
        return terms.isEmpty() && keyword.isEmpty();
    }

    /** Whether it is one of the keywords that every property takes. */
    boolean isGlobal() {
        return switch (keyword) {
            case "inherit", "initial", "unset", "revert", "revert-layer" -> true;
            default -> false;
        };
    }

    /** Whether it turns on an effect that is off by default, such as a shadow. */
    boolean isOn() {
        return !isAbsent() && !is("none") && !is("normal") && !isGlobal();
    }

    boolean is(String word) {
        return keyword.equals(word);
    }

    boolean has(String word) {
        for (int i = 0; i < terms.size(); i++) {
            if (word(terms.get(i)).equals(word)) {
                return true;
            }
        }
        return false;
    }

    /** The first term as a length or a number. {@code whole} is what 100% comes to. */
    double pixels(double fontSize, double whole) {
        return terms.isEmpty() ? Double.NaN : pixels(terms.getFirst(), fontSize, whole);
    }

    /** The first term as a number, where 100% is 1. */
    double fraction() {
        return pixels(Double.NaN, 1);
    }

    /** The term and those after it. */
    static List<LexicalUnit> chain(@Nullable LexicalUnit first) {
        var terms = new ArrayList<LexicalUnit>();
        for (LexicalUnit term = first; term != null; term = term.getNextLexicalUnit()) {
            terms.add(term);
        }
        return List.copyOf(terms);
    }

    /** A function's arguments, without the commas and slashes between them. */
    static List<LexicalUnit> arguments(LexicalUnit function) {
        return chain(function.getParameters()).stream()
                .filter(term -> term.getLexicalUnitType() != LexicalUnitType.OPERATOR_COMMA
                        && term.getLexicalUnitType() != LexicalUnitType.OPERATOR_SLASH)
                .toList();
    }

    /** In lower case, and empty if the term is no function. */
    static String functionName(LexicalUnit term) {
        return Ascii.toLowerCase(requireNonNullElse(term.getFunctionName(), ""));
    }

    /** In lower case, and empty if the term is no word. */
    static String word(LexicalUnit term) {
        return switch (term.getLexicalUnitType()) {
            case IDENT -> Ascii.toLowerCase(term.getStringValue());
            case INHERIT -> "inherit";
            case NONE -> "none";
            default -> "";
        };
    }

    static boolean isNumber(LexicalUnit term) {
        return term.getLexicalUnitType() == LexicalUnitType.INTEGER
                || term.getLexicalUnitType() == LexicalUnitType.REAL;
    }

    static double seconds(LexicalUnit term) {
        return switch (term.getLexicalUnitType()) {
            case SECOND -> term.getDoubleValue();
            case MILLISECOND -> term.getDoubleValue() / 1_000;
            default -> Double.NaN;
        };
    }

    static double degrees(LexicalUnit term) {
        return switch (term.getLexicalUnitType()) {
            case DEGREE -> term.getDoubleValue();
            case TURN -> term.getDoubleValue() * 360;
            default -> pixels(term, Double.NaN, Double.NaN);
        };
    }

    static double pixels(LexicalUnit term, double fontSize, double whole) {
        double number = term.getDoubleValue();
        return switch (term.getLexicalUnitType()) {
            case INTEGER -> term.getIntegerValue();
            case REAL, PIXEL -> number;
            case POINT -> number * 96 / 72;
            case PICA, REM -> number * MEDIUM_FONT_PIXELS;
            case INCH -> number * 96;
            case CENTIMETER -> number * 96 / 2.54;
            case MILLIMETER -> number * 96 / 25.4;
            case EM -> number * fontSize;
            case EX, CH -> number * fontSize / 2;
            case PERCENTAGE -> number * whole / 100;
            case VW, VH, VMIN, VMAX -> number * SCREEN_PIXELS / 100;
            case FUNCTION_CALC, FUNCTION_MIN, FUNCTION_MAX, FUNCTION_CLAMP -> calculate(term, fontSize, whole);
            // Brackets in a calculation are a function with no name.
            case FUNCTION -> functionName(term).isEmpty() ? calculate(term, fontSize, whole) : Double.NaN;
            default -> Double.NaN;
        };
    }

    private static double calculate(LexicalUnit function, double fontSize, double whole) {
        var results = new ArrayList<Double>();
        double sum = 0;
        double product = 1;
        boolean divides = false;
        for (LexicalUnit term : chain(function.getParameters())) {
            switch (term.getLexicalUnitType()) {
                case OPERATOR_COMMA -> {
                    results.add(sum + product);
                    sum = 0;
                    product = 1;
                }
                case OPERATOR_PLUS, OPERATOR_MINUS -> {
                    sum += product;
                    product = term.getLexicalUnitType() == LexicalUnitType.OPERATOR_PLUS ? 1 : -1;
                }
                case OPERATOR_MULTIPLY -> {}
                case OPERATOR_SLASH -> divides = true;
                default -> {
                    double operand = pixels(term, fontSize, whole);
                    product = divides ? product / operand : product * operand;
                    divides = false;
                }
            }
        }
        results.add(sum + product);
        return switch (function.getLexicalUnitType()) {
            case FUNCTION_MIN -> results.stream().reduce(Double.POSITIVE_INFINITY, Math::min);
            case FUNCTION_MAX -> results.stream().reduce(Double.NEGATIVE_INFINITY, Math::max);
            default ->
                results.size() == 3
                        ? Math.max(results.get(0), Math.min(results.get(1), results.get(2)))
                        : results.getFirst();
        };
    }
}
