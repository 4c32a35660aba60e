package org.mailfathom.mail.mime.html;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.htmlunit.cssparser.parser.condition.AttributeCondition;
import org.htmlunit.cssparser.parser.condition.Condition;
import org.htmlunit.cssparser.parser.condition.HasPseudoClassCondition;
import org.htmlunit.cssparser.parser.condition.IsPseudoClassCondition;
import org.htmlunit.cssparser.parser.condition.NotPseudoClassCondition;
import org.htmlunit.cssparser.parser.condition.NthPseudoClassCondition;
import org.htmlunit.cssparser.parser.condition.WherePseudoClassCondition;
import org.htmlunit.cssparser.parser.selector.ChildSelector;
import org.htmlunit.cssparser.parser.selector.DescendantSelector;
import org.htmlunit.cssparser.parser.selector.DirectAdjacentSelector;
import org.htmlunit.cssparser.parser.selector.ElementSelector;
import org.htmlunit.cssparser.parser.selector.GeneralAdjacentSelector;
import org.htmlunit.cssparser.parser.selector.RelativeSelector;
import org.htmlunit.cssparser.parser.selector.Selector;
import org.htmlunit.cssparser.parser.selector.SelectorList;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/**
 * Matches parsed selectors with the elements of a mail that nobody points at or clicks. jsoup's own matching cannot
 * limit the work that a sender's selector causes.
 */
final class SelectorMatcher {
    private final HtmlBudget budget;

    /** Without a doctype, ids and classes match in any case. */
    private final boolean quirks;

    /** Positions among siblings, by whether they count from the end and whether only their own type. */
    private final Map<List<Boolean>, Map<Element, Integer>> positions = new HashMap<>();

    /** That a selector fails for every ancestor as well ends the search, which would otherwise be exponential. */
    private enum Outcome {
        MATCHES,
        FAILS,
        FAILS_ABOVE_TOO
    }

    SelectorMatcher(HtmlBudget budget, boolean quirks) {
        this.budget = budget;
        this.quirks = quirks;
    }

    static List<Condition> conditions(ElementSelector compound) {
        return requireNonNullElse(compound.getConditions(), List.of());
    }

    boolean matches(Selector selector, Element element) {
        return match(selector, element) == Outcome.MATCHES;
    }

    private Outcome match(Selector selector, @Nullable Element element) {
        if (element == null || element instanceof Document) {
            return Outcome.FAILS_ABOVE_TOO;
        }
        budget.spend(1);
        if (!(selector.getSimpleSelector() instanceof ElementSelector compound) || !isCompound(compound, element)) {
            return Outcome.FAILS;
        }
        return switch (selector) {
            case ChildSelector child -> match(child.getAncestorSelector(), element.parent());
            case DescendantSelector descendant -> matchAbove(descendant.getAncestorSelector(), element);
            case DirectAdjacentSelector next -> matchBefore(next.getSelector(), element, false);
            case GeneralAdjacentSelector later -> matchBefore(later.getSelector(), element, true);
            default -> Outcome.MATCHES;
        };
    }

    private Outcome matchAbove(Selector selector, Element element) {
        Outcome outcome = Outcome.FAILS;
        for (Element above = element.parent(); above != null && outcome == Outcome.FAILS; above = above.parent()) {
            outcome = match(selector, above);
        }
        return outcome == Outcome.MATCHES ? outcome : Outcome.FAILS_ABOVE_TOO;
    }

    private Outcome matchBefore(Selector selector, Element element, boolean any) {
        Element before = sibling(element, false);
        while (before != null) {
            Outcome outcome = match(selector, before);
            if (outcome != Outcome.FAILS || !any) {
                return outcome;
            }
            before = sibling(before, false);
        }
        return Outcome.FAILS;
    }

    private boolean isCompound(ElementSelector compound, Element element) {
        String name = compound.getLocalNameLowerCase();
        if (name != null && !element.nameIs(name)) {
            return false;
        }
        for (Condition condition : conditions(compound)) {
            budget.spend(1 + element.attributesSize() / 8);
            if (!holds(condition, element)) {
                return false;
            }
        }
        return true;
    }

    private boolean holds(Condition condition, Element element) {
        return switch (condition) {
            case NotPseudoClassCondition not -> !matchesAny(not.getSelectors(), element);
            case IsPseudoClassCondition is -> matchesAny(is.getSelectors(), element);
            case WherePseudoClassCondition where -> matchesAny(where.getSelectors(), element);
            case HasPseudoClassCondition has ->
                has.getSelectors().stream().anyMatch(relative -> has(relative, element));
            case NthPseudoClassCondition nth ->
                nth.matches(position(
                        element, nth.getType().isFromEnd(), nth.getType().isOfType()));
            case AttributeCondition attribute -> hasAttribute(attribute, element);
            default ->
                switch (condition.getConditionType()) {
                    case ID_CONDITION ->
                        folded(attribute(element, "id"), quirks).equals(folded(condition.getValue(), quirks));
                    case CLASS_CONDITION ->
                        hasWord(folded(attribute(element, "class"), quirks), folded(condition.getValue(), quirks));
                    case LANG_CONDITION -> isInLanguage(Ascii.toLowerCase(condition.getValue()), element);
                    case PSEUDO_CLASS_CONDITION -> hasPseudoClass(Ascii.toLowerCase(condition.getValue()), element);
                    default -> false;
                };
        };
    }

    private boolean matchesAny(SelectorList selectors, Element element) {
        return selectors.stream().anyMatch(selector -> matches(selector, element));
    }

    /** Where the relative selector has combinators of its own, its first element may lie outside this one. */
    private boolean has(Selector relative, Element element) {
        if (!(relative instanceof RelativeSelector to)) {
            return false;
        }
        Stream<Element> later = Stream.iterate(sibling(element, true), Objects::nonNull, next -> sibling(next, true));
        budget.spend(element.childNodeSize());
        Stream<Element> candidates = switch (to.getCombinator()) {
            case DESCENDANT_COMBINATOR -> element.stream().skip(1);
            case CHILD_COMBINATOR -> element.children().stream();
            case NEXT_SIBLING_COMBINATOR -> later.limit(1);
            case SUBSEQUENT_SIBLING_COMBINATOR -> later;
        };
        return candidates.anyMatch(candidate -> matches(to.getSelector(), candidate));
    }

    private boolean hasAttribute(AttributeCondition condition, Element element) {
        if (!element.hasAttr(condition.getLocalName())) {
            return false;
        }
        if (condition.getValue() == null) {
            return true;
        }
        boolean anyCase =
                condition.isCaseInSensitive() || condition.getLocalName().equals("type");
        String value = folded(attribute(element, condition.getLocalName()), anyCase);
        String wanted = folded(condition.getValue(), anyCase);
        return switch (condition.getConditionType()) {
            case ONE_OF_ATTRIBUTE_CONDITION -> hasWord(value, wanted);
            case BEGIN_HYPHEN_ATTRIBUTE_CONDITION -> value.equals(wanted) || value.startsWith(wanted + "-");
            case PREFIX_ATTRIBUTE_CONDITION -> !wanted.isEmpty() && value.startsWith(wanted);
            case SUFFIX_ATTRIBUTE_CONDITION -> !wanted.isEmpty() && value.endsWith(wanted);
            case SUBSTRING_ATTRIBUTE_CONDITION -> !wanted.isEmpty() && value.contains(wanted);
            default -> value.equals(wanted);
        };
    }

    private boolean isInLanguage(String language, Element element) {
        for (Element above = element; above != null; above = above.parent()) {
            budget.spend(1);
            if (above.hasAttr("lang")) {
                return (Ascii.toLowerCase(attribute(above, "lang")) + "-").startsWith(language + "-");
            }
        }
        return false;
    }

    private boolean hasPseudoClass(String name, Element element) {
        return switch (name) {
            case "root" -> element.parent() instanceof Document;
            case "link", "any-link" -> element.nameIs("a") && element.hasAttr("href");
            case "checked" -> element.hasAttr("checked");
            case "empty" -> element.childNodeSize() == 0;
            case "first-child" -> sibling(element, false) == null;
            case "last-child" -> sibling(element, true) == null;
            case "only-child" -> sibling(element, false) == null && sibling(element, true) == null;
            case "first-of-type" -> siblingOfType(element, false) == null;
            case "last-of-type" -> siblingOfType(element, true) == null;
            case "only-of-type" -> siblingOfType(element, false) == null && siblingOfType(element, true) == null;
            default -> false;
        };
    }

    /** Counts from 1. Each position is kept, or the striped rows of a long table would take quadratic time. */
    private int position(Element element, boolean fromEnd, boolean ofType) {
        Map<Element, Integer> known = positions.computeIfAbsent(List.of(fromEnd, ofType), kind -> new HashMap<>());
        var uncounted = new ArrayDeque<Element>();
        Element other = element;
        while (other != null && !known.containsKey(other)) {
            uncounted.push(other);
            other = ofType ? siblingOfType(other, fromEnd) : sibling(other, fromEnd);
        }
        int position = known.getOrDefault(other, 0);
        for (Element next : uncounted) {
            known.put(next, ++position);
        }
        return position;
    }

    private @Nullable Element siblingOfType(Element element, boolean next) {
        Element other = sibling(element, next);
        while (other != null && !other.nameIs(element.normalName())) {
            other = sibling(other, next);
        }
        return other;
    }

    private @Nullable Element sibling(Element element, boolean next) {
        Node other = element;
        do {
            budget.spend(1);
            other = next ? other.nextSibling() : other.previousSibling();
        } while (other != null && !(other instanceof Element));
        return (Element) other;
    }

    private String attribute(Element element, String name) {
        String value = element.attr(name);
        budget.spend(value.length() / 32);
        return value;
    }

    private static String folded(String text, boolean anyCase) {
        return anyCase ? Ascii.toLowerCase(text) : text;
    }

    private static boolean hasWord(String words, String word) {
        for (int at = words.indexOf(word); at >= 0 && !word.isEmpty(); at = words.indexOf(word, at + word.length())) {
            int end = at + word.length();
            if ((at == 0 || words.charAt(at - 1) <= ' ') && (end == words.length() || words.charAt(end) <= ' ')) {
                return true;
            }
        }
        return false;
    }
}
