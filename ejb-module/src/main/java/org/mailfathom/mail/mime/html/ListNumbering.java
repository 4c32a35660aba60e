package org.mailfathom.mail.mime.html;

import com.google.common.base.CharMatcher;
import java.util.function.Function;
import org.jsoup.nodes.Element;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Gives the items of one list their markers. */
final class ListNumbering {
    static final String BULLET = "- ";

    /** The letters that are bullets in the fonts Symbol, Wingdings and Courier New, as Word uses them. */
    private static final CharMatcher WORD_BULLETS =
            CharMatcher.anyOf("·•o§Øüvqnlu¨Ÿ").or(CharMatcher.inRange('\uF000', '\uF0FF'));

    private final String style;
    private final int step;
    private long next;

    /** For items that stand in no list. */
    ListNumbering() {
        style = "disc";
        step = 1;
        next = 1;
    }

    ListNumbering(Element list, Function<Element, Box> boxes) {
        style = styleOf(list, boxes.apply(list), list.nameIs("ol") ? "decimal" : "disc");
        step = list.hasAttr("reversed") ? -1 : 1;
        Integer start = HtmlAttributes.integer(list, "start");
        if (start != null) {
            next = start;
        } else {
            next = step > 0
                    ? 1
                    : list.children().stream()
                            .filter(item -> boxes.apply(item).display() == Display.LIST_ITEM)
                            .count();
        }
    }

    /** The marker of the next item, with the space after it. */
    String marker(Element item, Box box) {
        Integer value = HtmlAttributes.integer(item, "value");
        long number = value == null ? next : value;
        next = number + step;
        String own = styleOf(item, box, style);
        if (own.startsWith("\"")) {
            return UntrustedTextCleaner.line(own.substring(1), 10) + " ";
        }
        return switch (own) {
            case "none" -> "";
            case "disc", "circle", "square", "initial", "disclosure-open", "disclosure-closed" -> BULLET;
            default -> Numerals.of(number, own) + ". ";
        };
    }

    /** Word writes each marker out as text. */
    static String wordMarker(String text) {
        String marker = UntrustedTextCleaner.line(text);
        return marker.length() == 1 && WORD_BULLETS.matches(marker.charAt(0)) ? BULLET : marker + " ";
    }

    /** The value of the attribute {@code type} for a style, or empty if there is none. */
    static String typeOf(String style) {
        return switch (style) {
            case "decimal", "decimal-leading-zero" -> "1";
            case "lower-alpha", "lower-latin" -> "a";
            case "upper-alpha", "upper-latin" -> "A";
            case "lower-roman" -> "i";
            case "upper-roman" -> "I";
            default -> "";
        };
    }

    /** The style that the element declares, by CSS or by its attribute, or else the inherited one. */
    static String styleOf(Element element, Box box, String inherited) {
        if (!box.listStyle().isEmpty()) {
            return box.listStyle();
        }
        return switch (element.attr("type")) {
            case "1" -> "decimal";
            case "a" -> "lower-alpha";
            case "A" -> "upper-alpha";
            case "i" -> "lower-roman";
            case "I" -> "upper-roman";
            case "disc", "circle", "square" -> element.nameIs("ol") ? inherited : "disc";
            default -> inherited;
        };
    }
}
