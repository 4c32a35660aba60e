package org.mailfathom.mail.mime.html;

import static java.util.Objects.requireNonNullElse;
import static org.mailfathom.mail.mime.html.CssProperty.FLOAT;
import static org.mailfathom.mail.mime.html.CssProperty.POSITION;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The value that wins for each property that is set on an element, and the variables in scope there. */
final class DeclaredStyle {
    static final DeclaredStyle NONE = new DeclaredStyle(new EnumMap<>(CssProperty.class), null);

    private static final int MAX_SUBSTITUTIONS = 10;

    /** The steps that it takes to parse a value anew. */
    private static final int PARSING_COST = 20;

    private static final Pattern VARIABLE =
            Pattern.compile("(?i)var\\(\\s*+(--[^\\s,()]++)\\s*+(?:,((?:[^()]++|\\([^()]*+\\))*+))?\\)");

    private final Map<CssProperty, CssValue> values;
    private final @Nullable Variables variables;

    private record Variables(
            Map<String, String> own, @Nullable Variables outer) {}

    private DeclaredStyle(Map<CssProperty, CssValue> values, @Nullable Variables variables) {
        this.values = values;
        this.variables = variables;
    }

    /** The style of a child with these declarations, of which a later one wins. */
    DeclaredStyle inside(List<CssDeclaration> declarations, HtmlBudget budget) {
        if (declarations.isEmpty()) {
            return variables == null ? NONE : new DeclaredStyle(NONE.values, variables);
        }
        budget.spend(declarations.size());
        var own = new HashMap<String, String>();
        for (CssDeclaration declaration : declarations) {
            if (declaration.setsVariable()) {
                own.put(declaration.name(), declaration.value());
            }
        }
        var child = new DeclaredStyle(
                new EnumMap<>(CssProperty.class), own.isEmpty() ? variables : new Variables(own, variables));
        for (CssDeclaration declaration : declarations) {
            if (!declaration.longhands().isEmpty()) {
                child.values.putAll(declaration.longhands());
            } else if (!declaration.setsVariable() && CssDeclaration.usesVariable(declaration.value())) {
                child.values.putAll(child.resolve(declaration, budget));
            }
        }
        return child;
    }

    boolean isEmpty() {
        return values.isEmpty();
    }

    CssValue get(CssProperty property) {
        return requireNonNullElse(values.get(property), CssValue.ABSENT);
    }

    /** A length, or NaN. A percentage counts as one of the screen. */
    double pixels(CssProperty property, double fontSize) {
        return get(property).pixels(fontSize, CssValue.SCREEN_PIXELS);
    }

    /** A margin, a padding or a size, which is 0 if it is not known. {@code whole} is what 100% comes to. */
    double room(CssProperty property, double fontSize, double whole) {
        double pixels = get(property).pixels(fontSize, whole);
        return Double.isNaN(pixels) ? 0 : pixels;
    }

    /** Whether the element is taken out of the flow by its position. */
    boolean isAbsolute() {
        return get(POSITION).is("absolute") || get(POSITION).is("fixed");
    }

    boolean isPositioned() {
        return isAbsolute() || get(POSITION).is("relative");
    }

    boolean floats() {
        return get(FLOAT).isOn();
    }

    private Map<CssProperty, CssValue> resolve(CssDeclaration declaration, HtmlBudget budget) {
        String value = declaration.value();
        for (int round = 0; CssDeclaration.usesVariable(value); round++) {
            String substituted = round < MAX_SUBSTITUTIONS ? substitute(value, budget) : null;
            value = requireNonNullElse(substituted, "unset");
        }
        budget.spend(PARSING_COST);
        return CssDeclaration.parse(declaration.name() + ":" + (value.isBlank() ? "unset" : value), budget)
                .map(CssDeclaration::longhands)
                .orElse(Map.of());
    }

    /** Null if a variable is not defined, which leaves the property unset. */
    private @Nullable String substitute(String value, HtmlBudget budget) {
        var substituted = new StringBuilder();
        Matcher use = VARIABLE.matcher(value);
        while (use.find()) {
            String replacement = use.group(2);
            for (Variables scope = variables; scope != null; scope = scope.outer()) {
                budget.spend(1);
                if (scope.own().containsKey(use.group(1))) {
                    replacement = scope.own().get(use.group(1));
                    break;
                }
            }
            if (replacement == null || substituted.length() > CssDeclaration.MAX_LENGTH) {
                return null;
            }
            use.appendReplacement(substituted, Matcher.quoteReplacement(replacement));
        }
        use.appendTail(substituted);
        budget.spend(substituted.length());
        return substituted.toString();
    }
}
