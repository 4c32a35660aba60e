package org.mailfathom.mail.mime.html;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/**
 * Parses as much CSS as decides whether text is visible. HtmlUnit's CSS parser takes over 20 times as long for the
 * style attributes of real mail, and overflows the stack on deeply nested rules.
 */
final class CssSyntax {
    private static final int MAX_VALUE_LENGTH = 300;
    private static final Set<String> RELEVANT_PROPERTIES = Set.of(words("""
            display visibility content-visibility opacity color -webkit-text-fill-color text-shadow font font-size \
            background background-color background-image width height max-width max-height min-height overflow \
            overflow-x overflow-y position left right top bottom margin margin-left margin-top text-indent clip \
            clip-path transform scale filter padding padding-top padding-bottom""").toArray(String[]::new));
    private static final Set<String> DISPLAYS = Set.of(
            "none",
            "block",
            "inline",
            "flex",
            "grid",
            "table",
            "list",
            "flow",
            "contents",
            "initial",
            "unset",
            "inherit",
            "revert");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:([0-9a-fA-F]{1,6}+)\\s?|(.))");
    private static final Pattern IMPORTANT = Pattern.compile("!\\s*+important$");
    private static final Pattern NUMBER = Pattern.compile("[+-]?(?:\\d++(?:\\.\\d++)?|\\.\\d++)(?:e[+-]?\\d{1,3})?");

    /** Property and value are in lower case. */
    record Declaration(String property, String value, boolean important) {}

    private CssSyntax() {}

    /** The declarations of a block or a style attribute that can hide or show text. */
    static List<Declaration> declarations(String block) {
        var declarations = new ArrayList<Declaration>();
        for (String declaration : split(withoutComments(block), ';')) {
            int colon = declaration.indexOf(':');
            String property = colon < 0 ? "" : normalize(declaration.substring(0, colon));
            if (!RELEVANT_PROPERTIES.contains(property) && !property.startsWith("--")) {
                continue;
            }
            String value = normalize(declaration.substring(colon + 1));
            Matcher important = IMPORTANT.matcher(value);
            boolean isImportant = value.indexOf('!') >= 0 && important.find();
            value = UntrustedTextCleaner.cut(
                    isImportant ? value.substring(0, important.start()).strip() : value, MAX_VALUE_LENGTH);
            if (isValid(property, value)) {
                declarations.add(longhand(property, value, isImportant));
            }
        }
        return declarations;
    }

    /** A browser ignores an invalid value, so one must not undo the valid one before it. */
    private static boolean isValid(String property, String value) {
        if (value.isEmpty() || value.contains("var(")) {
            return !value.isEmpty();
        }
        return switch (property) {
            case "display" ->
                DISPLAYS.contains(split(value.replace(' ', '-'), '-').getFirst()) || value.startsWith("-");
            case "visibility" ->
                Set.of("visible", "hidden", "collapse", "initial", "inherit").contains(value);
            case "opacity" -> !Double.isNaN(number(value.replace("%", ""))) || value.contains("(");
            default -> true;
        };
    }

    private static Declaration longhand(String property, String value, boolean important) {
        if (property.equals("font")) {
            for (String word : words(value)) {
                String size = split(word, '/').getFirst();
                // A bare number is a weight, unless it is zero.
                boolean sized = Double.isNaN(number(size)) ? !Double.isNaN(pixels(size, 16, 16)) : number(size) == 0;
                if (sized) {
                    return new Declaration("font-size", size, important);
                }
            }
            return new Declaration("font-size", value.equals("inherit") ? value : "medium", important);
        }
        return new Declaration(property, value, important);
    }

    private static String normalize(String text) {
        String unescaped = text.indexOf('\\') < 0
                ? text
                : ESCAPE.matcher(text)
                        .replaceAll(escape -> Matcher.quoteReplacement(
                                escape.group(1) == null
                                        ? escape.group(2)
                                        : Character.toString(Math.min(Integer.parseInt(escape.group(1), 16), 0xFFFD))));
        return unescaped.strip().toLowerCase(Locale.ROOT);
    }

    static String withoutComments(String css) {
        if (!css.contains("/*")) {
            return css;
        }
        var kept = new StringBuilder();
        int at = 0;
        while (at < css.length()) {
            if (css.startsWith("/*", at)) {
                int end = css.indexOf("*/", at + 2);
                at = end < 0 ? css.length() : end + 2;
                kept.append(' ');
            } else {
                int next = next(css, at);
                kept.append(css, at, next);
                at = next;
            }
        }
        return kept.toString();
    }

    /** The index after the character, escape or string at this one. A string ends at the end of its line. */
    static int next(String css, int at) {
        char first = css.charAt(at);
        int end = at + (first == '\\' ? 2 : 1);
        if (first == '"' || first == '\'') {
            while (end < css.length() && css.charAt(end) != first && css.charAt(end) != '\n') {
                end += css.charAt(end) == '\\' ? 2 : 1;
            }
            end++;
        }
        return Math.min(end, css.length());
    }

    /** Splits outside strings and brackets. A space stands for any blank. */
    static List<String> split(String css, char separator) {
        var pieces = new ArrayList<String>();
        int start = 0;
        int depth = 0;
        for (int at = 0; at < css.length(); at = next(css, at)) {
            char c = css.charAt(at);
            if (c == '(' || c == '[') {
                depth++;
            } else if ((c == ')' || c == ']') && depth > 0) {
                depth--;
            } else if (depth == 0 && (c == separator || (separator == ' ' && c < ' '))) {
                if (at > start || pieces.isEmpty()) {
                    pieces.add(css.substring(start, at));
                }
                start = at + 1;
            }
        }
        pieces.add(css.substring(start));
        return pieces;
    }

    static List<String> words(String value) {
        List<String> words = split(value, ' ');
        words.removeIf(String::isEmpty);
        return words;
    }

    /** NaN for what is no number, so that every comparison with it is false. */
    static double number(String value) {
        return !value.isEmpty() && NUMBER.matcher(value).matches() ? Double.parseDouble(value) : Double.NaN;
    }

    /** A length in pixels, or NaN. {@code whole} is what 100% comes to. */
    static double pixels(String value, double fontSize, double whole) {
        if (value.isEmpty()) {
            return Double.NaN;
        }
        String length = value.startsWith("calc(") && value.endsWith(")")
                ? value.substring(5, value.length() - 1).strip()
                : value;
        Matcher number = NUMBER.matcher(length);
        if (!number.lookingAt()) {
            return Double.NaN;
        }
        return Double.parseDouble(number.group())
                * switch (length.substring(number.end())) {
                    case "", "px" -> 1;
                    case "pt" -> 96.0 / 72;
                    case "pc", "rem" -> 16;
                    case "in" -> 96;
                    case "cm" -> 96 / 2.54;
                    case "mm" -> 96 / 25.4;
                    case "em" -> fontSize;
                    case "ex", "ch" -> fontSize / 2;
                    case "%" -> whole / 100;
                    case "vw", "vh", "vmin", "vmax" -> 10;
                    default -> Double.NaN;
                };
    }
}
