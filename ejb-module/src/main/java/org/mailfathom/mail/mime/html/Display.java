package org.mailfathom.mail.mime.html;

import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The kind of box that an element makes. */
enum Display {
    NONE,
    CONTENTS,
    INLINE,
    INLINE_BLOCK,
    INLINE_FLEX,
    BLOCK,
    FLEX,
    GRID,
    LIST_ITEM,
    TABLE,
    ROW_GROUP,
    ROW,
    CELL;

    /** What an element has if no style says otherwise. */
    static Display ofTag(String tag) {
        return switch (tag) {
            case "html",
                    "body",
                    "p",
                    "div",
                    "h1",
                    "h2",
                    "h3",
                    "h4",
                    "h5",
                    "h6",
                    "hr",
                    "dl",
                    "dt",
                    "dd",
                    "figure",
                    "figcaption",
                    "fieldset",
                    "legend",
                    "center",
                    "section",
                    "article",
                    "header",
                    "footer",
                    "main",
                    "nav",
                    "aside",
                    "address",
                    "form",
                    "caption",
                    "details",
                    "summary",
                    "dialog",
                    "hgroup",
                    "marquee",
                    "pre",
                    "xmp",
                    "listing",
                    "plaintext",
                    "textarea",
                    "blockquote",
                    "ul",
                    "ol",
                    "menu",
                    "dir" -> BLOCK;
            case "img", "svg", "button", "input", "select" -> INLINE_BLOCK;
            case "li" -> LIST_ITEM;
            case "table" -> TABLE;
            case "thead", "tbody", "tfoot" -> ROW_GROUP;
            case "tr" -> ROW;
            case "td", "th" -> CELL;
            default -> INLINE;
        };
    }

    /** Null for a value that names no display. */
    static @Nullable Display of(CssValue value) {
        if (value.terms().size() > 1) {
            return value.has("list-item")
                    ? LIST_ITEM
                    : ofWord(value.terms().stream().map(CssValue::word).collect(Collectors.joining("-")));
        }
        return ofWord(CssProperty.withoutPrefix(value.keyword()));
    }

    private static @Nullable Display ofWord(String word) {
        return switch (word) {
            case "none" -> NONE;
            case "contents" -> CONTENTS;
            case "inline", "inline-flow", "initial", "unset", "ruby", "ruby-text" -> INLINE;
            case "inline-block", "inline-flow-root" -> INLINE_BLOCK;
            case "inline-flex", "inline-grid", "inline-box" -> INLINE_FLEX;
            case "block", "flow", "flow-root", "block-flow", "block-flow-root", "box", "table-caption" -> BLOCK;
            case "flex", "block-flex" -> FLEX;
            case "grid", "block-grid" -> GRID;
            case "list-item" -> LIST_ITEM;
            case "table", "block-table", "inline-table" -> TABLE;
            case "table-row-group", "table-header-group", "table-footer-group" -> ROW_GROUP;
            case "table-row" -> ROW;
            case "table-cell" -> CELL;
            default -> null;
        };
    }

    /** Whether its text goes on in the line that it stands in. */
    boolean isInline() {
        return this == INLINE || this == CONTENTS || this == INLINE_BLOCK || this == INLINE_FLEX;
    }

    boolean hasItems() {
        return this == FLEX || this == INLINE_FLEX || this == GRID;
    }

    boolean isOfTable() {
        return this == TABLE || this == ROW_GROUP || this == ROW || this == CELL;
    }
}
