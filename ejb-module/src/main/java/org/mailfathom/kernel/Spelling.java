package org.mailfathom.kernel;

import java.util.Collection;
import java.util.Comparator;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a misspelled name was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** A sentence that names the nearest of the known names, or all of them where none is near. */
    public static String hint(String written, Collection<String> known) {
        String wanted = Texts.caseless(Texts.abbreviated(written, 80));
        ToIntFunction<String> distance =
                name -> LevenshteinDistance.getDefaultInstance().apply(wanted, Texts.caseless(name));
        return known.stream()
                .min(Comparator.comparingInt(distance))
                .filter(name -> distance.applyAsInt(name) <= Math.max(2, name.length() / 3))
                .map(name -> "Did you mean " + name + "?")
                .orElse(known.isEmpty() ? "There are none." : "Known: " + String.join(", ", known) + ".");
    }
}
