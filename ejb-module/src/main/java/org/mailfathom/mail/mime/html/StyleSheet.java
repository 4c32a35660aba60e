package org.mailfathom.mail.mime.html;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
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
    private static final CssCache<StyleSheet> CACHE = new CssCache<>(300_000, StyleSheet::new);
    private static final Pattern AT_RULE = Pattern.compile("(?s)@(?:-webkit-)?([\\w-]*+)(.*)");

    private final List<Rule> rules = new ArrayList<>();
    private final Map<String, List<CssBlock>> keyframes = new HashMap<>();
    private int statements;

    /** {@code screens} are those on which it applies. */
    record Rule(
            Selector subject, CssSelector selector, List<CssDeclaration> declarations, long screens, boolean layered) {
        Rule onlyOn(long others) {
            return new Rule(subject, selector, declarations, screens & others, layered);
        }
    }

    private StyleSheet(String css) {
        CssBlock.ofSheet(css).blocks().forEach(block -> add(block, List.of(), Screens.ALL, false));
    }

    static StyleSheet parse(String css) {
        return CACHE.get(css);
    }

    List<Rule> rules() {
        return rules;
    }

    /** By the animation's name, in lower case. */
    Map<String, List<CssBlock>> keyframes() {
        return keyframes;
    }

    /** How many selectors, conditions and declarations it has. */
    int statements() {
        return statements;
    }

    /** {@code outer} are the selectors of the rule that the block is nested in. */
    private void add(CssBlock block, List<String> outer, long outerScreens, boolean outerLayered) {
        count(block.prelude().size() + block.declarations().size());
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
                    block.blocks()
                            .forEach(frame -> count(1 + frame.declarations().size()));
                    keyframes.put(Ascii.toLowerCase(CharMatcher.anyOf(" '\"").trimFrom(condition)), block.blocks());
                    return;
                }
                default -> screens = 0;
            }
        } else {
            selectors = outer.isEmpty() ? block.prelude() : nested(block.prelude(), outer);
        }
        if (screens == 0) {
            return;
        }
        if (!block.declarations().isEmpty()) {
            addRules(selectors, block.declarations(), screens, layered);
        }
        for (CssBlock inner : block.blocks()) {
            add(inner, selectors, screens, layered);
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
        StyleBudget.checkStatements(rules.size());
    }

    private static List<String> nested(List<String> selectors, List<String> outer) {
        String parent = UntrustedTextCleaner.cut(":is(" + String.join(",", outer) + ")", CssSelector.MAX_LENGTH);
        return selectors.stream()
                .map(selector -> UntrustedTextCleaner.cut(selector, CssSelector.MAX_LENGTH))
                .map(selector -> selector.contains("&") ? selector.replace("&", parent) : parent + " " + selector)
                .map(selector -> UntrustedTextCleaner.cut(selector, CssSelector.MAX_LENGTH + 1))
                .toList();
    }

    private void count(int more) {
        statements += more;
        StyleBudget.checkStatements(statements);
    }
}
