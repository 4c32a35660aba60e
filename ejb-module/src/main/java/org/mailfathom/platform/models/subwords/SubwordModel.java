package org.mailfathom.platform.models.subwords;

import java.util.List;

/** A vocabulary of pieces, with its way to split a word into them. */
interface SubwordModel {
    /** The ids of the word's pieces. */
    List<Integer> split(String word);

    boolean isWhole(String word);
}
