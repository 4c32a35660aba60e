package org.mailfathom.platform.search.words;

/** Points for each language. Its methods take and give sets of languages. */
final class LanguageTally {
    static final int ANY = -1;

    private final int[] points = new int[Integer.SIZE];
    private int counted;

    void add(int languages, int more) {
        counted |= languages;
        for (int rest = languages; rest != 0; rest &= rest - 1) {
            points[Integer.numberOfTrailingZeros(rest)] += more;
        }
    }

    /** The highest points among those languages. */
    int most(int languages) {
        int most = 0;
        for (int rest = languages & counted; rest != 0; rest &= rest - 1) {
            most = Math.max(most, points[Integer.numberOfTrailingZeros(rest)]);
        }
        return most;
    }

    /** Those of the languages that have points, and at least that many. */
    int reaching(int languages, int least) {
        int reaching = 0;
        for (int rest = languages & counted; rest != 0; rest &= rest - 1) {
            reaching |= points[Integer.numberOfTrailingZeros(rest)] >= least ? Integer.lowestOneBit(rest) : 0;
        }
        return reaching;
    }
}
