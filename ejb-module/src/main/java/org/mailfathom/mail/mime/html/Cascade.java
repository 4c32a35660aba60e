package org.mailfathom.mail.mime.html;

import static org.mailfathom.mail.mime.html.CssProperty.ANIMATION_NAME;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/** Finds the rules of a document's style sheets that apply to an element, and works out its style on each screen. */
final class Cascade {
    private static final Comparator<StyleSheet.Rule> PRECEDENCE = Comparator.<StyleSheet.Rule, Boolean>comparing(
                    rule -> !rule.layered())
            .thenComparing(rule -> rule.subject().getSelectorSpecificity());
    private static final Splitter CLASS_NAMES =
            Splitter.on(CharMatcher.inRange('\0', ' ')).omitEmptyStrings();

    private final HtmlBudget budget;
    private final SelectorMatcher matcher;
    private final Client light;
    private final Client dark;

    /** A later one wins. */
    private final List<StyleSheet.Rule> rules = new ArrayList<>();

    private final Map<String, List<Integer>> ranksByKey = new HashMap<>();
    private final Map<String, List<CssBlock>> keyframes = new HashMap<>();
    private final Set<String> askedOfAncestors = new HashSet<>();
    private final long[] screens;
    private final boolean generatesContent;

    /** Generated mail repeats a few style attributes many times. */
    private final Map<String, List<CssDeclaration>> inline = new HashMap<>();

    /** @param head the document's style and meta elements */
    Cascade(Document document, List<Element> head, boolean strict, HtmlBudget budget) {
        this.budget = budget;
        boolean quirks = document.quirksMode() == Document.QuirksMode.quirks;
        matcher = new SelectorMatcher(budget, quirks);
        boolean offersDark = false;
        for (Element element : head) {
            if (element.nameIs("style")) {
                add(element);
            } else {
                offersDark |= element.attr("name").contains("color-scheme")
                        && element.attr("content").contains("dark");
            }
        }
        light = new Client(quirks, false, false, strict);
        dark = new Client(quirks, true, offersDark, strict);
        rules.sort(PRECEDENCE);
        var conditions = new HashSet<Long>();
        for (int rank = 0; rank < rules.size(); rank++) {
            ranksByKey
                    .computeIfAbsent(rules.get(rank).selector().key(), key -> new ArrayList<>())
                    .add(rank);
            conditions.add(rules.get(rank).screens());
            askedOfAncestors.add(rules.get(rank).selector().ancestorKey());
        }
        screens = Screens.representatives(conditions);
        generatesContent = rules.stream().anyMatch(rule -> rule.selector().target() != CssSelector.Target.ELEMENT);
    }

    private void add(Element style) {
        String type = style.attr("type").strip();
        if (!type.isEmpty() && !Ascii.equalsIgnoreCase(type, "text/css")) {
            return;
        }
        budget.addStatement(style.attr("media"));
        String css = style.data();
        StyleSheet sheet = StyleSheet.parse(css.isEmpty() ? style.wholeText() : css, budget);
        long media = Screens.ofMedia(style.attr("media"));
        sheet.rules().forEach(rule -> rules.add(rule.onlyOn(media)));
        keyframes.putAll(sheet.keyframes());
    }

    /** How many screens the document tells apart. Number 0 is a light desktop. */
    int screenCount() {
        return screens.length;
    }

    /** Whether any rule is for {@code ::before}, {@code ::after} or {@code ::marker}. */
    boolean generatesContent() {
        return generatesContent;
    }

    /**
     * What the sheets have for an element.
     *
     * @param rules for the element and for its generated content, of which a later one wins
     * @param keys those of the element's keys and its ancestors' that some rule asks of an ancestor
     */
    record Match(List<StyleSheet.Rule> rules, Set<String> keys) {
        static final Match NONE = new Match(List.of(), Set.of("*"));
    }

    Match match(Element element, Set<String> ancestorKeys) {
        if (rules.isEmpty()) {
            return Match.NONE;
        }
        Set<String> keys = ancestorKeys;
        var ranks = new ArrayList<Integer>();
        for (String key : keysOf(element)) {
            if (askedOfAncestors.contains(key) && !keys.contains(key)) {
                budget.spend(keys.size());
                keys = new HashSet<>(keys);
                keys.add(key);
            }
            List<Integer> candidates = ranksByKey.getOrDefault(key, List.of());
            budget.spend(candidates.size() / 2);
            for (int rank : candidates) {
                StyleSheet.Rule rule = rules.get(rank);
                if (ancestorKeys.contains(rule.selector().ancestorKey()) && matcher.matches(rule.subject(), element)) {
                    ranks.add(rank);
                }
            }
        }
        Collections.sort(ranks);
        return new Match(ranks.isEmpty() ? List.of() : Lists.transform(ranks, rules::get), keys);
    }

    private List<String> keysOf(Element element) {
        var keys = new ArrayList<String>();
        keys.add("*");
        keys.add(element.normalName());
        String id = element.attr("id");
        String classes = element.attr("class");
        budget.spend((id.length() + classes.length()) / 4);
        if (!id.isEmpty()) {
            keys.add("#" + Ascii.toLowerCase(id));
        }
        if (!classes.isEmpty()) {
            CLASS_NAMES.split(Ascii.toLowerCase(classes)).forEach(name -> keys.add("." + name));
        }
        return keys;
    }

    List<CssDeclaration> declarationsOf(Element element) {
        String style = element.attr("style");
        if (style.isEmpty()) {
            return List.of();
        }
        return inline.computeIfAbsent(style, css -> CssBlock.ofAttribute(css, budget));
    }

    ComputedStyle compute(
            Element element,
            ComputedStyle around,
            List<StyleSheet.Rule> matched,
            List<CssDeclaration> own,
            int screen) {
        budget.spend(1 + matched.size());
        Client client = (screens[screen] & Screens.DARK) == 0 ? light : dark;
        if (matched.isEmpty() && own.isEmpty()) {
            return around.inside(element, around.declared().inside(own, budget), client);
        }
        var declarations = new ArrayList<CssDeclaration>();
        for (StyleSheet.Rule rule : matched) {
            if ((rule.screens() & screens[screen]) != 0) {
                budget.spend(rule.declarations().size());
                declarations.addAll(rule.declarations());
            }
        }
        declarations.addAll(own);
        Function<List<CssDeclaration>, ComputedStyle> withKeyframe = keyframe ->
                around.inside(element, around.declared().inside(inOrder(declarations, keyframe), budget), client);
        ComputedStyle still = withKeyframe.apply(List.of());
        if (keyframes.isEmpty() || !still.declared().get(ANIMATION_NAME).isOn() || still.display() == Display.NONE) {
            return still;
        }
        List<ComputedStyle> moments = Animation.moments(still.declared(), keyframes, client.strict(), budget).stream()
                .map(withKeyframe)
                .toList();
        return moments.stream()
                .filter(moment -> moment.showsText() != client.strict())
                .findFirst()
                .orElse(moments.getFirst());
    }

    /** An animation overrides all but what is important. */
    private static List<CssDeclaration> inOrder(List<CssDeclaration> declarations, List<CssDeclaration> keyframe) {
        var ordered = new ArrayList<>(declarations);
        ordered.addAll(keyframe);
        for (CssDeclaration declaration : declarations) {
            if (declaration.important()) {
                ordered.add(declaration);
            }
        }
        return ordered;
    }
}
