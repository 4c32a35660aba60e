package org.mailfathom.mail.mime.html;

import static java.util.Objects.requireNonNullElse;
import static org.mailfathom.mail.mime.html.CssProperty.COUNTER_INCREMENT;
import static org.mailfathom.mail.mime.html.CssProperty.COUNTER_RESET;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import org.htmlunit.cssparser.parser.LexicalUnit;
import org.htmlunit.cssparser.parser.LexicalUnit.LexicalUnitType;
import org.jsoup.nodes.Element;

/** The text that {@code ::before} and {@code ::after} add, with the counters by which it numbers lists. */
final class GeneratedContent {
    private static final int MAX_COUNTERS = 100;
    private static final int STEPS_PER_CHARACTER = 10;

    /** Icon fonts draw these, and they spell nothing. */
    private static final CharMatcher PRIVATE_USE = CharMatcher.inRange('\uE000', '\uF8FF');

    private final HtmlBudget budget;

    /** The innermost comes last. */
    private final List<Counter> counters = new ArrayList<>();

    /** It lasts to the end of {@code scope}, the parent of the element that made it. */
    private static final class Counter {
        private final String name;
        private final StyledElement scope;
        private long value;

        Counter(String name, StyledElement scope) {
            this.name = name;
            this.scope = scope;
        }
    }

    GeneratedContent(HtmlBudget budget) {
        this.budget = budget;
    }

    /** Applies what a child of {@code parent} does to the counters. */
    void count(Element element, ComputedStyle style, StyledElement parent) {
        if (element.nameIs("ol") || element.nameIs("ul")) {
            reset("list-item", parent).value = requireNonNullElse(HtmlAttributes.integer(element, "start"), 1) - 1L;
        } else if (style.display() == Display.LIST_ITEM) {
            innermost("list-item", parent).value++;
        }
        forEachName(style.declared().get(COUNTER_RESET), 0, (name, number) -> reset(name, parent).value = number);
        forEachName(
                style.declared().get(COUNTER_INCREMENT), 1, (name, number) -> innermost(name, parent).value += number);
    }

    void leave(StyledElement element) {
        while (!counters.isEmpty() && counters.getLast().scope.equals(element)) {
            counters.removeLast();
        }
    }

    String text(CssValue content, StyledElement owner) {
        var text = new StringBuilder();
        for (LexicalUnit term : content.terms()) {
            if (term.getLexicalUnitType() == LexicalUnitType.OPERATOR_SLASH) {
                break; // what follows is for screen readers
            }
            String piece = switch (term.getLexicalUnitType()) {
                case STRING_VALUE -> term.getStringValue();
                case ATTR -> owner.element().attr(term.getStringValue());
                case COUNTER_FUNCTION, COUNTERS_FUNCTION -> numerals(term, owner);
                default -> "";
            };
            budget.spend(1 + STEPS_PER_CHARACTER * piece.length());
            text.append(piece);
        }
        return PRIVATE_USE.removeFrom(text);
    }

    private String numerals(LexicalUnit function, StyledElement owner) {
        List<LexicalUnit> arguments = CssValue.arguments(function);
        if (arguments.isEmpty()) {
            return "";
        }
        String name = CssValue.word(arguments.getFirst());
        String style = arguments.size() > 1 ? CssValue.word(arguments.getLast()) : "";
        long value = innermost(name, owner).value;
        if (function.getLexicalUnitType() == LexicalUnitType.COUNTER_FUNCTION || arguments.size() < 2) {
            return Numerals.of(value, style);
        }
        return counters.stream()
                .filter(counter -> counter.name.equals(name))
                .map(counter -> Numerals.of(counter.value, style))
                .collect(Collectors.joining(requireNonNullElse(arguments.get(1).getStringValue(), "")));
    }

    private void forEachName(CssValue value, int byDefault, ObjIntConsumer<String> action) {
        for (LexicalUnit term : value.isOn() ? value.terms() : List.<LexicalUnit>of()) {
            budget.spend(1 + counters.size());
            LexicalUnit next = term.getNextLexicalUnit();
            if (!CssValue.isNumber(term)) {
                action.accept(
                        CssValue.word(term),
                        next != null && CssValue.isNumber(next) ? next.getIntegerValue() : byDefault);
            }
        }
    }

    /** A counter replaces the one that a sibling made. */
    private Counter reset(String name, StyledElement scope) {
        Counter counter = innermost(name, scope);
        return counter.scope.equals(scope) ? counter : add(name, scope);
    }

    private Counter innermost(String name, StyledElement scope) {
        for (Counter counter : counters.reversed()) {
            if (counter.name.equals(name)) {
                return counter;
            }
        }
        return add(name, scope);
    }

    private Counter add(String name, StyledElement scope) {
        var counter = new Counter(name, scope);
        if (counters.size() < MAX_COUNTERS) {
            counters.add(counter);
        }
        return counter;
    }
}
