package org.mailfathom.mail.mime.html;

import com.google.common.base.Ascii;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The properties that decide whether text is seen, and where its words part. No other is parsed. */
enum CssProperty {
    ANIMATION_DELAY,
    ANIMATION_DIRECTION,
    ANIMATION_DURATION,
    ANIMATION_FILL_MODE,
    ANIMATION_ITERATION_COUNT,
    ANIMATION_NAME,
    ANIMATION_PLAY_STATE,
    BACKDROP_FILTER,
    BACKGROUND_CLIP,
    BACKGROUND_COLOR,
    BACKGROUND_IMAGE,
    BORDER_IMAGE,
    BOTTOM,
    BOX_SHADOW,
    CLIP,
    CLIP_PATH,
    COLOR,
    COLOR_SCHEME,
    CONTENT,
    CONTENT_VISIBILITY,
    COUNTER_INCREMENT,
    COUNTER_RESET,
    DISPLAY,
    FILTER,
    FLEX_DIRECTION,
    FLEX_GROW,
    FLOAT,
    FONT_SIZE,
    GRID_AREA,
    GRID_TEMPLATE_COLUMNS,
    HEIGHT,
    LEFT,
    LIST_STYLE_TYPE,
    MARGIN_BOTTOM,
    MARGIN_LEFT,
    MARGIN_RIGHT,
    MARGIN_TOP,
    MAX_HEIGHT,
    MAX_WIDTH,
    MIN_HEIGHT,
    MIN_WIDTH,
    MIX_BLEND_MODE,
    MSO_HIDE,
    MSO_LIST,
    OPACITY,
    OVERFLOW_X,
    OVERFLOW_Y,
    PADDING_BOTTOM,
    PADDING_LEFT,
    PADDING_RIGHT,
    PADDING_TOP,
    POSITION,
    RIGHT,
    SCALE,
    TABLE_LAYOUT,
    TEXT_DECORATION,
    TEXT_FILL_COLOR,
    TEXT_INDENT,
    TEXT_SHADOW,
    TEXT_STROKE,
    TOP,
    TRANSFORM,
    TRANSLATE,
    VISIBILITY,
    WHITE_SPACE,
    WIDTH,
    ZOOM;

    private static final Map<String, List<CssProperty>> BY_NAME = names();

    /** What a declaration of this name sets, of the properties here. Takes the name in lower case. */
    static List<CssProperty> setBy(String name) {
        return BY_NAME.getOrDefault(withoutPrefix(name), List.of());
    }

    static String withoutPrefix(String name) {
        return name.startsWith("-webkit-") ? name.substring("-webkit-".length()) : name;
    }

    private static Map<String, List<CssProperty>> names() {
        var names = new HashMap<String, List<CssProperty>>();
        for (CssProperty property : values()) {
            names.put(Ascii.toLowerCase(property.name()).replace('_', '-'), List.of(property));
        }
        names.put("all", List.of(values()));
        names.put(
                "animation",
                Stream.of(values())
                        .filter(part -> part.name().startsWith("ANIMATION"))
                        .toList());
        names.put("background", List.of(BACKGROUND_COLOR, BACKGROUND_IMAGE, BACKGROUND_CLIP));
        names.put("flex", List.of(FLEX_GROW));
        names.put("flex-flow", List.of(FLEX_DIRECTION));
        names.put("font", List.of(FONT_SIZE));
        names.put("grid-column", List.of(GRID_AREA));
        names.put("grid-row", List.of(GRID_AREA));
        names.put("inset", List.of(TOP, RIGHT, BOTTOM, LEFT));
        names.put("list-style", List.of(LIST_STYLE_TYPE));
        names.put("margin", List.of(MARGIN_TOP, MARGIN_RIGHT, MARGIN_BOTTOM, MARGIN_LEFT));
        names.put("margin-inline", List.of(MARGIN_LEFT, MARGIN_RIGHT));
        names.put("margin-inline-end", List.of(MARGIN_RIGHT));
        names.put("margin-inline-start", List.of(MARGIN_LEFT));
        names.put("overflow", List.of(OVERFLOW_X, OVERFLOW_Y));
        names.put("padding", List.of(PADDING_TOP, PADDING_RIGHT, PADDING_BOTTOM, PADDING_LEFT));
        names.put("padding-inline", List.of(PADDING_LEFT, PADDING_RIGHT));
        names.put("padding-inline-end", List.of(PADDING_RIGHT));
        names.put("padding-inline-start", List.of(PADDING_LEFT));
        names.put("text-decoration-line", List.of(TEXT_DECORATION));
        names.put("text-stroke-width", List.of(TEXT_STROKE));
        return names;
    }
}
