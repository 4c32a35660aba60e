package org.mailfathom.mail.mime.html;

import static org.mailfathom.mail.mime.html.CssProperty.BOTTOM;
import static org.mailfathom.mail.mime.html.CssProperty.LEFT;
import static org.mailfathom.mail.mime.html.CssProperty.MARGIN_LEFT;
import static org.mailfathom.mail.mime.html.CssProperty.MARGIN_TOP;
import static org.mailfathom.mail.mime.html.CssProperty.PADDING_LEFT;
import static org.mailfathom.mail.mime.html.CssProperty.PADDING_TOP;
import static org.mailfathom.mail.mime.html.CssProperty.POSITION;
import static org.mailfathom.mail.mime.html.CssProperty.RIGHT;
import static org.mailfathom.mail.mime.html.CssProperty.TEXT_INDENT;
import static org.mailfathom.mail.mime.html.CssProperty.TOP;
import static org.mailfathom.mail.mime.html.CssProperty.ZOOM;

import org.jsoup.nodes.Element;

/**
 * Where an element is drawn, as far as that can be told without laying out the page.
 *
 * @param x how far it was moved to the right, in pixels
 * @param y how far it was moved down
 * @param indent of the first line of a block
 */
record BoxPosition(Reach reach, double x, double y, double indent, double scale) {
    static final BoxPosition PAGE = new BoxPosition(Reach.SHOWN, 0, 0, 0, 1);

    private static final BoxPosition GONE = new BoxPosition(Reach.GONE, 0, 0, 0, 1);
    private static final double OFF_SCREEN_PIXELS = 500;
    private static final double FAR_PIXELS = 3_000;

    /** Layouts pull a box over its neighbour by less than this. */
    private static final double MIN_HIDING_MARGIN_PIXELS = 999;

    enum Reach {
        SHOWN,
        /** Inside a box of no size, which a child with an absolute position still gets out of. */
        CLIPPED,
        GONE
    }

    boolean isOnScreen() {
        return reach == Reach.SHOWN
                && x > -OFF_SCREEN_PIXELS
                && x < FAR_PIXELS
                && y > -OFF_SCREEN_PIXELS
                && y < 3 * FAR_PIXELS;
    }

    boolean indentsOffScreen() {
        return x + indent <= -OFF_SCREEN_PIXELS;
    }

    /** The position of a child with these declared values, in a container of that display. */
    BoxPosition inside(Element child, DeclaredStyle style, Display display, Display container, double fontSize) {
        if (reach == Reach.GONE
                || display == Display.NONE
                || (child.nameIs("img") && BoxClipping.isTinyImage(child, style, fontSize))) {
            return GONE;
        }
        if (style.isEmpty()) {
            return indent != 0 && display == Display.TABLE ? new BoxPosition(reach, x, y, 0, scale) : this;
        }
        // Sizes and transforms do nothing to a piece of a line.
        boolean boxed = display != Display.CONTENTS
                && (display != Display.INLINE
                        || container.hasItems()
                        || style.isAbsolute()
                        || style.floats()
                        || child.nameIs("img"));
        Reach own = style.isAbsolute() ? Reach.SHOWN : reach;
        if (boxed && BoxClipping.isCollapsed(child, style, display, container, fontSize)) {
            own = Reach.CLIPPED;
        }
        if ((own == Reach.CLIPPED && style.isPositioned()) || BoxClipping.isCutAway(style, boxed, fontSize)) {
            return GONE;
        }
        BoxPosition from = style.get(POSITION).is("fixed") ? PAGE : this;
        boolean hasMargins = !display.isOfTable() || display == Display.TABLE;
        // Columns and overlays are laid out with margins of -100%.
        double width = style.floats() || container.hasItems() ? 0 : CssValue.SCREEN_PIXELS;
        double paddingLeft = style.room(PADDING_LEFT, fontSize, width);
        double right = flow(from.x, paddingLeft + (hasMargins ? style.room(MARGIN_LEFT, fontSize, width) : 0));
        double down = flow(
                from.y,
                boxed && hasMargins ? style.room(PADDING_TOP, fontSize, 0) + style.room(MARGIN_TOP, fontSize, 0) : 0);
        if (style.isPositioned()) {
            right += offset(style, LEFT, RIGHT, fontSize);
            double offset = offset(style, TOP, BOTTOM, fontSize);
            down += style.isAbsolute() || Math.abs(offset) >= MIN_HIDING_MARGIN_PIXELS ? offset : 0;
        }
        Transform transform = boxed ? Transform.of(style, fontSize) : Transform.NONE;
        double zoom = style.get(ZOOM).fraction();
        double ownIndent = boxed ? style.pixels(TEXT_INDENT, fontSize) : Double.NaN;
        return new BoxPosition(
                own,
                right + transform.x(),
                down + transform.y(),
                Double.isNaN(ownIndent) ? indent : ownIndent + paddingLeft,
                scale * transform.scale() * (zoom > 0 ? zoom : 1));
    }

    /** Margins and padding can push a box off the screen or bring it back. Otherwise they only make room. */
    private static double flow(double start, double room) {
        if (room <= -MIN_HIDING_MARGIN_PIXELS) {
            return start + room;
        }
        return start < 0 && room > 0 ? Math.min(0, start + room) : start;
    }

    /** An absolute box that is set from the far side may still be on the screen, however far that is. */
    private static double offset(DeclaredStyle style, CssProperty near, CssProperty far, double fontSize) {
        double offset = style.pixels(near, fontSize);
        if (!Double.isNaN(offset)) {
            return offset;
        }
        offset = -style.pixels(far, fontSize);
        return Math.abs(offset) >= FAR_PIXELS ? offset : 0;
    }
}
