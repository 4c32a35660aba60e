package org.mailfathom.platform.search.index;

import com.google.common.base.Preconditions;
import org.mailfathom.platform.search.words.WordSequences;

/**
 * A text of a field. In ranking, each of its words counts by the weight of where it stands (BM25F). Words in the title
 * and in the body then share one saturation, and one measure of length.
 *
 * @param continues it is the next part of the text before it, so a phrase may reach from that one into it
 */
public record WeightedWords(String text, int weight, boolean continues) {
    public static final int BODY_WEIGHT = 4;
    public static final int TITLE_WEIGHT = 3 * BODY_WEIGHT;

    /** Of a word that stands there in passing, as in a quotation. */
    public static final int MINOR_WEIGHT = 1;

    public WeightedWords {
        Preconditions.checkArgument(weight > 0 && weight <= WordSequences.WEIGHT_MASK, "A weight is from 1 to 15");
    }
}
