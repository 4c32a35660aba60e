package org.mailfathom.mail.mime.html;

import static org.mailfathom.mail.mime.html.CssProperty.ANIMATION_DELAY;
import static org.mailfathom.mail.mime.html.CssProperty.ANIMATION_DIRECTION;
import static org.mailfathom.mail.mime.html.CssProperty.ANIMATION_DURATION;
import static org.mailfathom.mail.mime.html.CssProperty.ANIMATION_FILL_MODE;
import static org.mailfathom.mail.mime.html.CssProperty.ANIMATION_ITERATION_COUNT;
import static org.mailfathom.mail.mime.html.CssProperty.ANIMATION_NAME;
import static org.mailfathom.mail.mime.html.CssProperty.ANIMATION_PLAY_STATE;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.htmlunit.cssparser.parser.LexicalUnit;
import org.htmlunit.cssparser.parser.LexicalUnit.LexicalUnitType;

/** Finds the moments of an element's animation that last long enough for a person to read its text. */
final class Animation {
    private static final double MIN_READING_SECONDS = 2;
    private static final double MAX_WAITING_SECONDS = 60;

    private Animation() {}

    /**
     * What the animation declares at each such moment, beginning with the one that it comes to rest in.
     *
     * @param fleetingToo every moment counts, and so does a client that runs no animation
     */
    static List<List<CssDeclaration>> moments(
            DeclaredStyle style, Map<String, List<CssBlock>> keyframes, boolean fleetingToo, HtmlBudget budget) {
        var frames = new ArrayList<CssBlock>();
        for (LexicalUnit term : style.get(ANIMATION_NAME).terms()) {
            String name = term.getLexicalUnitType() == LexicalUnitType.STRING_VALUE
                    ? Ascii.toLowerCase(term.getStringValue())
                    : CssValue.word(term);
            for (CssBlock frame : keyframes.getOrDefault(name, List.of())) {
                budget.spend(frame.prelude().size() + frame.declarations().size());
                frames.add(frame);
            }
        }
        double delay = seconds(style.get(ANIMATION_DELAY));
        boolean runs =
                delay <= MAX_WAITING_SECONDS && !style.get(ANIMATION_PLAY_STATE).has("paused");
        boolean fills = style.get(ANIMATION_FILL_MODE).has("forwards")
                || style.get(ANIMATION_FILL_MODE).has("both");
        boolean lasts = style.get(ANIMATION_ITERATION_COUNT).has("infinite")
                || delay + seconds(style.get(ANIMATION_DURATION)) >= MIN_READING_SECONDS;

        var moments = new ArrayList<List<CssDeclaration>>();
        Set<String> end = style.get(ANIMATION_DIRECTION).has("reverse") ? Set.of("from", "0%") : Set.of("to", "100%");
        moments.add(frames.stream()
                .filter(frame -> runs
                        && fills
                        && frame.prelude().stream().map(Ascii::toLowerCase).anyMatch(end::contains))
                .flatMap(frame -> frame.declarations().stream())
                .toList());
        if (fleetingToo || (runs && lasts)) {
            frames.forEach(frame -> moments.add(frame.declarations()));
            moments.add(List.of());
        }
        return moments;
    }

    private static double seconds(CssValue value) {
        return value.terms().stream()
                .mapToDouble(CssValue::seconds)
                .filter(Double::isFinite)
                .findFirst()
                .orElse(0);
    }
}
