package org.mailfathom.mail.mime.html;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.htmlunit.cssparser.parser.selector.Selector;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** The rules and keyframes of one style element. It never changes once it is read, so mails share it. */
final class StyleSheet {
    private static final CssCache<StyleSheet> CACHE = new CssCache<>(
            300_000, StyleSheet::new, sheet -> Ints.saturatedCast(sheet.statements * HtmlBudget.STATEMENT_LENGTH));
    private static final Pattern AT_RULE = Pattern.compile("(?s)@(?:-webkit-)?([\\w-]*+)(.*)");

    private final List<Rule> rules = new ArrayList<>();
    private final Map<String, List<CssBlock>> keyframes = new HashMap<>();
    private final long statements;

    /** {@code screens} are those on which it applies. */
    record Rule(
            Selector subject, CssSelector selector, List<CssDeclaration> declarations, long screens, boolean layered) {
        Rule onlyOn(long others) {
            return new Rule(subject, selector, declarations, screens & others, layered);
        }
    }

    private StyleSheet(String css) {
        var budget = new HtmlBudget();
        try {
            CssBlock.ofSheet(css, budget).blocks().forEach(block -> add(block, List.of(), Screens.ALL, false, budget));
        } catch (HtmlBudget.ExhaustedException e) {
            rules.clear(); // Its statements exhaust the budget of each mail that has it.
        }
        statements = budget.statements();
    }

    static StyleSheet parse(String css, HtmlBudget budget) {
        StyleSheet sheet = CACHE.get(css);
        budget.addStatements(sheet.statements);
        return sheet;
    }

    List<Rule> rules() {
        return rules;
    }

    /** By the animation's name, in lower case. */
    Map<String, List<CssBlock>> keyframes() {
        return keyframes;
    }

    /** {@code outer} are the selectors of the rule that the block is nested in. */
    private void add(CssBlock block, List<String> outer, long outerScreens, boolean outerLayered, HtmlBudget budget) {
        outer.forEach(budget::addStatement);
        List<String> selectors = outer;
        long screens = outerScreens;
        boolean layered = outerLayered;
        Matcher atRule = AT_RULE.matcher(String.join(",", block.prelude()));
        if (atRule.matches()) {
            String condition = requireNonNullElse(atRule.group(2), "");
            switch (Ascii.toLowerCase(requireNonNullElse(atRule.group(1), ""))) {
                case "media" -> screens &= Screens.ofMedia(condition);
                case "supports" -> screens &= Screens.ofSupports(condition);
                case "container", "scope", "-moz-document" -> screens &= Screens.SOME;
                case "layer" -> layered = true;
                case "keyframes" -> {
                    keyframes.put(Ascii.toLowerCase(CharMatcher.anyOf(" '\"").trimFrom(condition)), block.blocks());
                    return;
                }
                default -> screens = 0;
            }
        } else if (outer.isEmpty()) {
            selectors = block.prelude();
        } else {
            selectors = nested(block.prelude(), outer);
            selectors.forEach(budget::addStatement);
        }
        if (screens == 0) {
            return;
        }
        if (!block.declarations().isEmpty()) {
            addRules(selectors, block.declarations(), screens, layered);
        }
        for (CssBlock inner : block.blocks()) {
            add(inner, selectors, screens, layered, budget);
        }
    }

    private void addRules(List<String> selectors, List<CssDeclaration> declarations, long screens, boolean layered) {
        List<CssSelector> parsed = selectors.stream().map(CssSelector::parse).toList();
        // A client drops the whole rule if it does not know one of its selectors.
        long where =
                parsed.stream().allMatch(selector -> selector.subject() != null) ? screens : screens & Screens.SOME;
        for (CssSelector selector : parsed) {
            Selector subject = selector.subject();
            if (subject != null) {
                rules.add(new Rule(subject, selector, declarations, where, layered));
            }
        }
    }

    private static List<String> nested(List<String> selectors, List<String> outer) {
        String parent = UntrustedTextCleaner.cut(":is(" + String.join(",", outer) + ")", CssSelector.MAX_LENGTH);
        return selectors.stream()
                .map(selector -> UntrustedTextCleaner.cut(selector, CssSelector.MAX_LENGTH))
                .map(selector -> selector.contains("&") ? selector.replace("&", parent) : parent + " " + selector)
                .map(selector -> UntrustedTextCleaner.cut(selector, CssSelector.MAX_LENGTH + 1))
                .toList();
    }
}
