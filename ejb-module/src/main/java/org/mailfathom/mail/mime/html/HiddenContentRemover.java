package org.mailfathom.mail.mime.html;

import static org.mailfathom.mail.mime.html.CssProperty.CONTENT;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jsoup.nodes.Comment;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.mailfathom.platform.core.InvisibleCharacters;
import org.mailfathom.platform.core.VisibleText;

/** Leaves in a document what some reader is shown, and finds the boxes that its styles make. */
final class HiddenContentRemover {
    private static final int MAX_SPACER_ALT_LENGTH = 20;

    /** The parser limits its open elements, but repairing tags can nest the document somewhat deeper. */
    private static final int MAX_DEPTH = 600;

    private final Cascade cascade;
    private final GeneratedContent generated;
    private final Map<Element, Box> boxes;

    /** Text counts as hidden unless every reader sees it. */
    private final boolean strict;

    /** They wait for the end, so that selectors see the document as it was sent. */
    private final List<Runnable> edits = new ArrayList<>();

    /** Text in the colour of its background. Only the end tells whether something else is drawn behind it. */
    private final Map<TextNode, StyledElement> blending = new HashMap<>();

    /** The outermost elements that the first screen does not show. */
    private final List<Element> forOtherScreens = new ArrayList<>();

    private int depth;
    private boolean paintsAnything;
    private boolean removed;
    private boolean exhausted;

    /** {@code exhausted} means that the styles took too long, so that the end of the document was removed. */
    record Result(boolean wordsRemoved, boolean exhausted) {}

    private HiddenContentRemover(Cascade cascade, HtmlBudget budget, boolean strict, Map<Element, Box> boxes) {
        this.cascade = cascade;
        this.strict = strict;
        this.boxes = boxes;
        generated = new GeneratedContent(budget);
    }

    /**
     * Adds to {@code boxes} those of the elements that are not laid out as their tag says.
     *
     * @param head the document's style and meta elements
     */
    static Result remove(
            Document document, List<Element> head, HtmlBudget budget, boolean strict, Map<Element, Box> boxes) {
        Cascade cascade;
        try {
            cascade = new Cascade(document, head, strict, budget);
        } catch (HtmlBudget.ExhaustedException e) {
            document.children().forEach(HiddenContentRemover::drop);
            return new Result(false, true);
        }
        var remover = new HiddenContentRemover(cascade, budget, strict, boxes);
        remover.children(new StyledElement(cascade, document), Cascade.Match.NONE.keys());
        remover.finish();
        return new Result(remover.removed, remover.exhausted);
    }

    private void children(StyledElement parent, Set<String> ancestorKeys) {
        exhausted |= ++depth > MAX_DEPTH;
        for (Node node = parent.element().firstChild(); node != null; node = node.nextSibling()) {
            if (exhausted) {
                giveUp(node);
                continue;
            }
            try {
                if (node instanceof TextNode text) {
                    text(text, parent);
                } else if (node instanceof Element element) {
                    element(element, parent, ancestorKeys);
                } else if (node instanceof Comment comment && drawsShape(comment.getData())) {
                    parent.addBackdrop();
                }
            } catch (HtmlBudget.ExhaustedException e) {
                exhausted = true;
                giveUp(node);
            }
        }
        depth--;
    }

    private void element(Element element, StyledElement parent, Set<String> ancestorKeys) {
        if (isNeverText(element)) {
            edits.add(() -> drop(element));
            return;
        }
        Cascade.Match match = cascade.match(element, ancestorKeys);
        List<StyleSheet.Rule> rules = match.rules();
        var styled = new StyledElement(parent, element, rulesOf(rules, CssSelector.Target.ELEMENT));
        if (!enter(styled, parent)) {
            // The alt text of a spacer is a word or two that nobody meant to hide.
            removed = removed || hasWords(element.text()) || element.attr("alt").length() > MAX_SPACER_ALT_LENGTH;
            boolean keepsColumn = styled.on(0).display() == Display.CELL;
            edits.add(keepsColumn ? element::empty : () -> drop(element));
            return;
        }
        switch (element.normalName()) {
            case "br" -> parent.breakLine();
            case "img" -> {}
            case "input", "select" -> control(styled);
            default -> {
                replaceMarker(styled, rules);
                generate(styled, rules, CssSelector.Target.BEFORE);
                children(styled, match.keys());
                generate(styled, rules, CssSelector.Target.AFTER);
                generated.leave(styled);
            }
        }
    }

    /** Notes the element's box and what it draws. False if nothing in it can be seen. */
    private boolean enter(StyledElement styled, StyledElement parent) {
        Element element = styled.element();
        boolean picture = element.nameIs("img");
        int screen = screenWhere(styled, picture ? ComputedStyle::showsPictures : style -> !style.isGone());
        if (screen < 0) {
            return false;
        }
        if (screen > 0 && !parent.on(0).isGone()) {
            forOtherScreens.add(element);
        }
        ComputedStyle style = styled.on(screen);
        Box box = Box.of(styled, parent, screen);
        if (box != null) {
            boxes.put(element, box);
        }
        if (cascade.generatesContent()) {
            generated.count(element, style, parent);
        }
        if (style.showsPictures()
                && (picture || element.nameIs("svg") || TextColors.paints(element, style.declared()))) {
            paintsAnything |= picture || !CssColor.WHITE.equals(style.colors().background());
            styled.paint();
        }
        return true;
    }

    private void text(TextNode node, StyledElement parent) {
        String text = node.getWholeText();
        if (text.isBlank()) {
            return;
        }
        if (screenWhere(parent, style -> style.showsText() && parent.placesText(style)) < 0) {
            if (strict
                    || parent.firstScreen(style ->
                                    style.drawsText() && !style.colors().isTransparent() && parent.placesText(style))
                            < 0) {
                hide(node, parent.on(0));
                return;
            }
            blending.put(node, parent);
        }
        // Without its invisible characters it may be blank. All else is cleaned later, once the text is whole.
        if (!isAscii(text)) {
            VisibleText visible = InvisibleCharacters.remove(text);
            removed |= visible.hiddenRemoved();
            node.text(visible.text());
        }
    }

    /** The first screen that is as wanted, or -1. If it is strict, every screen must be. */
    private int screenWhere(StyledElement styled, Predicate<ComputedStyle> wanted) {
        if (strict) {
            return styled.firstScreen(wanted.negate()) < 0 ? 0 : -1;
        }
        return styled.firstScreen(wanted);
    }

    private void hide(TextNode node, ComputedStyle style) {
        removed = removed || hasWords(node.getWholeText());
        node.text(style.takesUpSpace() ? " " : "");
    }

    private void control(StyledElement styled) {
        Element control = styled.element();
        var label = new TextNode(FormControls.textOf(control));
        text(label, styled);
        edits.add(() -> control.empty().appendChild(label));
    }

    private void replaceMarker(StyledElement item, List<StyleSheet.Rule> rules) {
        List<StyleSheet.Rule> own = rulesOf(rules, CssSelector.Target.MARKER);
        if (own.isEmpty()) {
            return;
        }
        CssValue content = new StyledElement(item, new Element("span"), own)
                .on(0)
                .declared()
                .get(CONTENT);
        if (content.isOn()) {
            Box box =
                    boxes.getOrDefault(item.element(), Box.ofTag(item.element().normalName()));
            boxes.put(item.element(), box.withMarker(generated.text(content, item)));
        }
    }

    private void generate(StyledElement owner, List<StyleSheet.Rule> rules, CssSelector.Target target) {
        List<StyleSheet.Rule> own = rulesOf(rules, target);
        if (own.isEmpty() || exhausted) {
            return;
        }
        var styled = new StyledElement(owner, new Element("span"), own);
        // What only other screens add is nearly always a heading, repeated in each cell of a table.
        int screen = owner.firstScreen(style -> !style.isGone());
        if (!styled.on(screen).declared().get(CONTENT).isOn()
                || styled.on(screen).isGone()
                || !enter(styled, owner)) {
            return;
        }
        var text = new TextNode(generated.text(styled.on(screen).declared().get(CONTENT), owner));
        // What clears floats or draws an ornament has no text, and would only part a row from its cells.
        if (!text.isBlank() || owner.on(screen).display().isInline()) {
            text(text, styled);
            Element content = styled.element().appendChild(text);
            edits.add(() -> owner.element().insertChildren(target == CssSelector.Target.BEFORE ? 0 : -1, content));
        }
    }

    private List<StyleSheet.Rule> rulesOf(List<StyleSheet.Rule> rules, CssSelector.Target target) {
        if (!cascade.generatesContent() || rules.isEmpty()) {
            return target == CssSelector.Target.ELEMENT ? rules : List.of();
        }
        return rules.stream().filter(rule -> rule.selector().target() == target).toList();
    }

    private void finish() {
        blending.forEach((text, parent) -> {
            if (!parent.hasBackdrop()
                    && !(paintsAnything && parent.on(0).colors().displaced())) {
                hide(text, parent.on(0));
            }
        });
        edits.forEach(Runnable::run);
        ResponsiveTwins.in(forOtherScreens).forEach(HiddenContentRemover::drop);
    }

    private void giveUp(Node node) {
        if (node instanceof Element element) {
            edits.add(() -> drop(element));
        } else if (node instanceof TextNode text) {
            text.text("");
        }
    }

    /** The element stays in place, since each removal would shift all its siblings. */
    private static void drop(Element element) {
        element.empty().clearAttributes();
        if (!element.nameIs("html") && !element.nameIs("body")) {
            element.tagName(VisibleHtml.UNSEEN);
        }
    }

    /** Removing these is not reported as hidden text. */
    private static boolean isNeverText(Element element) {
        return switch (element.normalName()) {
            case "head",
                    "title",
                    "script",
                    "style",
                    "template",
                    "iframe",
                    "noembed",
                    "noframes",
                    "datalist",
                    "rp",
                    "xml",
                    "desc",
                    "metadata",
                    "defs",
                    "video",
                    "audio" -> true;
            default -> false;
        };
    }

    /** Whether a conditional comment has Outlook draw the page's background, or a shape around what follows. */
    private static boolean drawsShape(String comment) {
        return comment.lastIndexOf("<v:") > comment.lastIndexOf("</v:") || comment.contains("<v:background");
    }

    /** No-break spaces count too, since mail is full of them. */
    private static boolean isAscii(String text) {
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c > '~' ? c != '\u00A0' : c < ' ' && c != '\n' && c != '\r' && c != '\t') {
                return false;
            }
        }
        return true;
    }

    private static boolean hasWords(String text) {
        return text.codePoints().anyMatch(c -> Character.isLetterOrDigit(c) || c >= 0xE0000);
    }
}
