package org.mailfathom.mail.mime.html;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.mailfathom.mail.mime.html.CssSyntax.Declaration;

/** The rules of a document's style elements, and the cascade that applies them. */
final class StyleSheet {
    /** How many comparisons of a selector with an element one document may take. */
    static final int MAX_STEPS = 5_000_000;

    private static final int MAX_SELECTORS = 10_000;

    private record Rule(CssSelector selector, List<Declaration> declarations, int order) {}

    private static final Comparator<Rule> CASCADE =
            Comparator.<Rule>comparingInt(rule -> rule.selector().specificity()).thenComparingInt(Rule::order);

    private final Map<String, List<Rule>> rulesByKey = new HashMap<>();

    /** Generated mail repeats a few style attributes many times. */
    private final Map<String, List<Declaration>> inline = new HashMap<>();

    private final long allowedSteps;
    private int selectors;
    private long steps;

    /** The work allowed grows with the source, so that many small parts cost no more than a large one. */
    StyleSheet(Document document, String source) {
        allowedSteps = Math.min(MAX_STEPS, 10_000 + 8L * source.length());
        for (Element style : hasStyleTag(source) ? document.getElementsByTag("style") : List.<Element>of()) {
            String media = style.attr("media").strip().toLowerCase(Locale.ROOT);
            if (media.isEmpty() || media.equals("all") || media.equals("screen")) {
                read(CssSyntax.withoutComments(style.data())
                        .replace("<!--", " ")
                        .replace("-->", " "));
            }
        }
    }

    /** This takes less time than a walk through the document. */
    private static boolean hasStyleTag(String source) {
        for (int open = source.indexOf('<'); open >= 0; open = source.indexOf('<', open + 1)) {
            if (source.regionMatches(true, open + 1, "style", 0, "style".length())) {
                return true;
            }
        }
        return false;
    }

    /** Whether the limits were passed, so that what {@link #declared} answers cannot be relied on. */
    boolean isExhausted() {
        return steps > allowedSteps || selectors > MAX_SELECTORS;
    }

    /** The value that wins for each property set on the element. */
    Map<String, String> declared(Element element) {
        String style = element.attr("style");
        if (style.isEmpty() && rulesByKey.isEmpty()) {
            return Map.of();
        }
        var declarations = new ArrayList<Declaration>();
        for (Rule rule : matching(element)) {
            if (spend(rule.declarations().size())) {
                declarations.addAll(rule.declarations());
            }
        }
        List<Declaration> own = inline.computeIfAbsent(style, CssSyntax::declarations);
        if (spend(own.size())) {
            declarations.addAll(own);
        }
        declarations.sort(Comparator.comparing(Declaration::important));
        var values = new HashMap<String, String>();
        for (Declaration declaration : declarations) {
            if (declaration.property().equals("background")) {
                values.remove("background-color");
                values.remove("background-image");
            }
            values.put(declaration.property(), declaration.value());
        }
        return values;
    }

    private List<Rule> matching(Element element) {
        if (rulesByKey.isEmpty()) {
            return List.of();
        }
        var keys = new ArrayList<>(List.of("*", element.normalName(), "#" + element.id()));
        if (spend(element.className().length() / 8)) {
            CssSyntax.words(element.className()).forEach(name -> keys.add("." + name));
        }
        var rules = new ArrayList<Rule>();
        for (String key : keys) {
            for (Rule rule : rulesByKey.getOrDefault(key.toLowerCase(Locale.ROOT), List.of())) {
                if (isExhausted()) {
                    return List.of();
                }
                if (rule.selector().matches(element, this::spend)) {
                    rules.add(rule);
                }
            }
        }
        rules.sort(CASCADE);
        return rules;
    }

    private boolean spend(int cost) {
        steps += cost;
        return !isExhausted();
    }

    /** At-rules are passed over: what @media hides on one screen, it shows on another. */
    private void read(String css) {
        int start = 0;
        int open = 0;
        int depth = 0;
        for (int at = 0; at < css.length() && !isExhausted(); at = CssSyntax.next(css, at)) {
            char c = css.charAt(at);
            if (c == '{' && depth++ == 0) {
                open = at;
            } else if (c == '}' && depth > 0 && --depth == 0) {
                add(css.substring(start, open), css.substring(open + 1, at));
                start = at + 1;
            } else if (depth == 0 && (c == ';' || c == '}')) {
                start = at + 1;
            }
        }
        if (depth > 0) { // the end of the sheet closes an open block (CSS Syntax 3 §2.2)
            add(css.substring(start, open), css.substring(open + 1));
        }
    }

    private void add(String prelude, String block) {
        if (prelude.strip().startsWith("@")) {
            return;
        }
        List<Declaration> declarations = CssSyntax.declarations(block);
        if (declarations.isEmpty()) {
            return;
        }
        for (String text : CssSyntax.split(prelude, ',')) {
            CssSelector selector = ++selectors > MAX_SELECTORS ? null : CssSelector.parse(text);
            if (selector != null) {
                rulesByKey
                        .computeIfAbsent(selector.key(), key -> new ArrayList<>())
                        .add(new Rule(selector, declarations, selectors));
            }
        }
    }
}
