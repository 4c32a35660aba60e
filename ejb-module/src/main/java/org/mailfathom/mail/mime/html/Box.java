package org.mailfathom.mail.mime.html;

import static java.util.Objects.requireNonNullElse;
import static org.mailfathom.mail.mime.html.CssProperty.FLEX_DIRECTION;
import static org.mailfathom.mail.mime.html.CssProperty.GRID_AREA;
import static org.mailfathom.mail.mime.html.CssProperty.GRID_TEMPLATE_COLUMNS;
import static org.mailfathom.mail.mime.html.CssProperty.LIST_STYLE_TYPE;
import static org.mailfathom.mail.mime.html.CssProperty.MARGIN_BOTTOM;
import static org.mailfathom.mail.mime.html.CssProperty.MARGIN_LEFT;
import static org.mailfathom.mail.mime.html.CssProperty.MARGIN_RIGHT;
import static org.mailfathom.mail.mime.html.CssProperty.MIN_WIDTH;
import static org.mailfathom.mail.mime.html.CssProperty.MSO_LIST;
import static org.mailfathom.mail.mime.html.CssProperty.PADDING_LEFT;
import static org.mailfathom.mail.mime.html.CssProperty.PADDING_RIGHT;
import static org.mailfathom.mail.mime.html.CssProperty.TEXT_DECORATION;
import static org.mailfathom.mail.mime.html.CssProperty.WHITE_SPACE;
import static org.mailfathom.mail.mime.html.CssProperty.WIDTH;

import com.google.common.collect.Maps;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.htmlunit.cssparser.parser.LexicalUnit;
import org.htmlunit.cssparser.parser.LexicalUnit.LexicalUnitType;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;
import org.jspecify.annotations.Nullable;

/**
 * What an element's style does to the layout of its text.
 *
 * @param display a flex or grid item that stands beside others is a cell
 * @param listStyle the keyword of the markers, or their text after a quotation mark, or empty if none is declared
 * @param columns of a grid, and otherwise 0
 * @param wordListLevel of a paragraph that Word draws as an item of a list, from 1, and otherwise 0
 */
record Box(Display display, Set<Trait> traits, String listStyle, int columns, int wordListLevel) {
    /** A little less than a space is wide. */
    private static final double MIN_GAP_PIXELS = 3;

    private static final int MAX_COLUMNS = 100;
    private static final Map<Display, Box> PLAIN = new EnumMap<>(Maps.toMap(
            EnumSet.allOf(Display.class), display -> new Box(display, EnumSet.noneOf(Trait.class), "", 0, 0)));

    enum Trait {
        GAP_BEFORE,
        GAP_AFTER,
        NO_MARGIN,
        KEEPS_LINES,
        JOINS_LINES,
        STRUCK,
        FLEX_ITEM,
        WORD_MARKER
    }

    /** The box of an element that has no style. */
    static Box ofTag(String tag) {
        return Objects.requireNonNull(PLAIN.get(Display.ofTag(tag)));
    }

    /** Null if the element is laid out as its tag says. */
    static @Nullable Box of(StyledElement styled, StyledElement parent, int screen) {
        ComputedStyle style = styled.on(screen);
        DeclaredStyle declared = style.declared();
        StyledElement container = parent.on(screen).display() == Display.CONTENTS
                ? requireNonNullElse(parent.closest(above -> above.on(screen).display() != Display.CONTENTS), parent)
                : parent;
        boolean item = container.on(screen).display().hasItems() && style.display() != Display.CONTENTS;
        if (declared.isEmpty() && !item) {
            return null;
        }
        Set<Trait> traits = traits(style);
        Display display = style.display();
        boolean blockByTag = !Display.ofTag(styled.element().normalName()).isInline();
        if (item && display != Display.LIST_ITEM) {
            traits.addAll(List.of(Trait.FLEX_ITEM, Trait.GAP_BEFORE, Trait.GAP_AFTER));
            display = ofItem(declared, container, container.on(screen), blockByTag);
        } else if (display.isInline() && standsApart(styled.element(), style)) {
            traits.addAll(List.of(Trait.GAP_BEFORE, Trait.GAP_AFTER));
            display = blockByTag ? Display.BLOCK : display;
        }
        return new Box(
                display,
                traits,
                listStyle(declared.get(LIST_STYLE_TYPE)),
                style.display() == Display.GRID
                        ? Math.min(
                                MAX_COLUMNS,
                                columns(declared.get(GRID_TEMPLATE_COLUMNS).terms()))
                        : 0,
                wordListLevel(declared.get(MSO_LIST)));
    }

    Box withMarker(String marker) {
        return new Box(display, traits, "\"" + marker, columns, wordListLevel);
    }

    boolean has(Trait trait) {
        return traits.contains(trait);
    }

    private static Set<Trait> traits(ComputedStyle style) {
        DeclaredStyle declared = style.declared();
        var traits = EnumSet.noneOf(Trait.class);
        if (style.display().isInline() && room(style, MARGIN_LEFT) + room(style, PADDING_LEFT) >= MIN_GAP_PIXELS) {
            traits.add(Trait.GAP_BEFORE);
        }
        if (style.display().isInline() && room(style, MARGIN_RIGHT) + room(style, PADDING_RIGHT) >= MIN_GAP_PIXELS) {
            traits.add(Trait.GAP_AFTER);
        }
        if (declared.pixels(MARGIN_BOTTOM, style.fontSize()) < 1) {
            traits.add(Trait.NO_MARGIN);
        }
        switch (declared.get(WHITE_SPACE).keyword()) {
            case "pre", "pre-wrap", "pre-line", "break-spaces" -> traits.add(Trait.KEEPS_LINES);
            case "normal", "nowrap" -> traits.add(Trait.JOINS_LINES);
            default -> {}
        }
        if (declared.get(TEXT_DECORATION).has("line-through")) {
            traits.add(Trait.STRUCK);
        }
        if (declared.get(MSO_LIST).is("ignore")) {
            traits.add(Trait.WORD_MARKER);
        }
        return traits;
    }

    private static double room(ComputedStyle style, CssProperty side) {
        return style.declared().room(side, style.fontSize(), CssValue.SCREEN_PIXELS);
    }

    private static Display ofItem(
            DeclaredStyle item, StyledElement container, ComputedStyle around, boolean blockByTag) {
        CssValue direction = around.declared().get(FLEX_DIRECTION);
        if (direction.has("column")
                || direction.has("column-reverse")
                || item.get(GRID_AREA).isOn()) {
            return Display.BLOCK;
        }
        if (around.display() == Display.INLINE_FLEX || container.hasOwnText()) {
            return blockByTag ? Display.BLOCK : Display.INLINE;
        }
        return around.display() == Display.GRID
                        && columns(around.declared().get(GRID_TEMPLATE_COLUMNS).terms()) < 2
                ? Display.BLOCK
                : Display.CELL;
    }

    /** Whether a box in a line has a place or a width of its own. */
    private static boolean standsApart(Element element, ComputedStyle style) {
        DeclaredStyle declared = style.declared();
        if (declared.floats()) {
            boolean dropCap = element.childNodeSize() == 1
                    && element.firstChild() instanceof TextNode text
                    && text.getWholeText().length() == 1;
            return !dropCap;
        }
        return declared.isAbsolute()
                || (style.display() != Display.INLINE
                        && Math.max(room(style, WIDTH), room(style, MIN_WIDTH)) >= MIN_GAP_PIXELS);
    }

    private static String listStyle(CssValue type) {
        if (type.terms().size() == 1 && type.terms().getFirst().getLexicalUnitType() == LexicalUnitType.STRING_VALUE) {
            return "\"" + type.terms().getFirst().getStringValue();
        }
        return type.is("inherit") || type.is("unset") || type.is("revert") ? "" : type.keyword();
    }

    private static int columns(List<LexicalUnit> tracks) {
        int columns = 0;
        for (LexicalUnit track : tracks) {
            List<LexicalUnit> arguments = CssValue.arguments(track);
            boolean repeats = CssValue.functionName(track).equals("repeat") && !arguments.isEmpty();
            columns += repeats
                    ? Math.clamp(arguments.getFirst().getIntegerValue(), 0, MAX_COLUMNS) * (arguments.size() - 1)
                    : 1;
        }
        return columns;
    }

    private static int wordListLevel(CssValue list) {
        for (LexicalUnit term : list.terms()) {
            String word = CssValue.word(term);
            if (word.matches("level[1-9]")) {
                return word.charAt("level".length()) - '0';
            }
        }
        return 0;
    }
}
