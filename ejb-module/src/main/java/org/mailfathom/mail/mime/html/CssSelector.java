package org.mailfathom.mail.mime.html;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.htmlunit.cssparser.parser.condition.Condition;
import org.htmlunit.cssparser.parser.selector.ChildSelector;
import org.htmlunit.cssparser.parser.selector.DescendantSelector;
import org.htmlunit.cssparser.parser.selector.ElementSelector;
import org.htmlunit.cssparser.parser.selector.Selector;
import org.jspecify.annotations.Nullable;

/**
 * One complex selector.
 *
 * @param subject null if it does not parse
 * @param key the id, class or tag that the element must have, in lower case, or "*"
 * @param ancestorKey an id or class that one of its ancestors must have, or "*". It rules out most selectors at once
 */
record CssSelector(@Nullable Selector subject, Target target, String key, String ancestorKey) {
    /** A longer one is not understood. */
    static final int MAX_LENGTH = 500;

    private static final CssSelector INVALID = new CssSelector(null, Target.ELEMENT, "*", "*");
    private static final CssCache<CssSelector> CACHE = new CssCache<>(75_000, CssSelector::read);
    private static final Pattern GENERATED = Pattern.compile("(?i)::?(before|after|marker)$");

    /** What of the element is styled. */
    enum Target {
        ELEMENT,
        BEFORE,
        AFTER,
        MARKER
    }

    static CssSelector parse(String css) {
        return css.length() > MAX_LENGTH ? INVALID : CACHE.get(css);
    }

    private static CssSelector read(String css) {
        Matcher generated = GENERATED.matcher(css);
        if (!generated.find()) {
            return read(css, Target.ELEMENT);
        }
        String element = css.substring(0, generated.start());
        return read(
                element.isEmpty() || element.endsWith(" ") || element.endsWith(">") ? element + "*" : element,
                Target.valueOf(Ascii.toUpperCase(generated.group().replace(":", ""))));
    }

    private static CssSelector read(String css, Target target) {
        // A vendor's pseudo-class is invalid in the clients of other vendors.
        return CssParser.selector(css)
                .filter(subject -> !css.contains(":-"))
                .map(subject -> new CssSelector(subject, target, keyOf(subject), ancestorKeyOf(subject)))
                .orElse(INVALID);
    }

    private static String ancestorKeyOf(Selector selector) {
        Selector above = switch (selector) {
            case ChildSelector child -> child.getAncestorSelector();
            case DescendantSelector descendant -> descendant.getAncestorSelector();
            default -> null;
        };
        if (above == null) {
            return "*";
        }
        String key = keyOf(above);
        return key.startsWith(".") || key.startsWith("#") ? key : ancestorKeyOf(above);
    }

    private static String keyOf(Selector subject) {
        if (!(subject.getSimpleSelector() instanceof ElementSelector compound)) {
            return "::";
        }
        for (Condition condition : SelectorMatcher.conditions(compound)) {
            if (condition.getConditionType() == Condition.ConditionType.ID_CONDITION) {
                return "#" + Ascii.toLowerCase(condition.getValue());
            }
            if (condition.getConditionType() == Condition.ConditionType.CLASS_CONDITION) {
                return "." + Ascii.toLowerCase(condition.getValue());
            }
        }
        return requireNonNullElse(compound.getLocalNameLowerCase(), "*");
    }
}
