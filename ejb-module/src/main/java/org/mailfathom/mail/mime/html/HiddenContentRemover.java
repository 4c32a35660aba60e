package org.mailfathom.mail.mime.html;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;
import org.mailfathom.platform.core.InvisibleCharacters;
import org.mailfathom.platform.core.VisibleText;

/** Removes from a document what a mail client would not show. */
final class HiddenContentRemover implements NodeFilter {
    /** Elements whose content is never shown as text. Removing them is not reported as hidden text. */
    private static final Set<String> NOT_TEXT = Set.of(
            "head",
            "title",
            "script",
            "style",
            "template",
            "iframe",
            "noembed",
            "noframes",
            "select",
            "datalist",
            "rp",
            "xml",
            "desc",
            "metadata",
            "defs",
            "video",
            "audio");

    private static final Pattern VARIABLE = Pattern.compile("var\\(\\s*+(--[\\w-]++)\\s*+(?:,([^()]*+))?\\)");

    private final StyleSheet sheet;
    private final Deque<InheritedTextStyle> appearances = new ArrayDeque<>();

    /** Custom properties. They are nearly always set once, at the root, so their scope is not tracked. */
    private final Map<String, String> variables = new HashMap<>();

    private final List<Element> unseen = new ArrayList<>();
    private boolean removed;

    private HiddenContentRemover(StyleSheet sheet) {
        this.sheet = sheet;
        appearances.add(InheritedTextStyle.PAGE);
    }

    /** Returns whether any words were taken out. */
    static boolean remove(Document document, StyleSheet sheet) {
        var remover = new HiddenContentRemover(sheet);
        document.children().forEach(remover::traverse);
        // Emptied only now, so that sibling selectors saw them. They stay in place, since each removal would shift all
        // siblings.
        for (Element element : remover.unseen) {
            element.empty().clearAttributes();
            if (!element.nameIs("html") && !element.nameIs("body")) {
                element.tagName("unseen");
            }
        }

        return remover.removed;
    }

    @Override
    public FilterResult head(Node node, int depth) {
        InheritedTextStyle around = appearances.getLast();
        if (node instanceof TextNode text) {
            text(text, around);
        }
        if (!(node instanceof Element element)) {
            return FilterResult.SKIP_ENTIRELY;
        }
        // Once the styles cannot be worked out, nothing is known to be visible.
        if (NOT_TEXT.contains(element.normalName()) || sheet.isExhausted()) {
            unseen.add(element);
            return FilterResult.SKIP_ENTIRELY;
        }
        Map<String, String> style = resolved(sheet.declared(element));
        InheritedTextStyle inside = around.inside(element, style);
        boolean picture = element.nameIs("img");
        if (sheet.isExhausted()
                || HiddenElementDetector.hides(element, style, inside.fontSize())
                || (picture && !inside.showsPictures())) {
            unseen.add(element);
            // The alt text of a spacer is a word or two that nobody meant to hide.
            removed = removed || hasWords(element.text()) || element.attr("alt").length() > 20;
            return FilterResult.SKIP_ENTIRELY;
        }
        appearances.addLast(inside);
        return FilterResult.CONTINUE;
    }

    @Override
    public FilterResult tail(Node node, int depth) {
        appearances.removeLast();
        return FilterResult.CONTINUE;
    }

    private void text(TextNode node, InheritedTextStyle textStyle) {
        String text = node.getWholeText();
        if (text.isBlank()) {
            return;
        }
        if (sheet.isExhausted() || !textStyle.showsText()) {
            removed |= !sheet.isExhausted() && hasWords(text);
            // Unreadable text still takes up space, and so separates the words around it.
            node.text(textStyle.isTooSmall() ? "" : " ");
            return;
        }
        VisibleText visible = InvisibleCharacters.remove(text);
        removed |= visible.hiddenRemoved();
        if (!visible.text().equals(text)) {
            node.text(visible.text());
        }
    }

    private Map<String, String> resolved(Map<String, String> style) {
        if (style.isEmpty()) {
            return style;
        }
        style.forEach((property, value) -> {
            if (property.startsWith("--")) {
                variables.put(property, value);
            }
        });
        style.replaceAll((property, value) -> {
            Matcher variable = value.startsWith("var(") ? VARIABLE.matcher(value) : null;
            if (variable == null || !variable.matches()) {
                return value;
            }
            return variables.getOrDefault(
                    variable.group(1),
                    variable.group(2) == null ? value : variable.group(2).strip());
        });
        return style;
    }

    private static boolean hasWords(String text) {
        return text.codePoints().anyMatch(c -> Character.isLetterOrDigit(c) || c >= 0xE0000);
    }
}
