package org.mailfathom.platform.search.index;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.search.words.WordForms;

/** The index as one call reads it. A query is always written as Lucene's, whichever store answers it. */
public interface SearchIndexReader {
    /** A place in the order of time, from which a cursor can go on while documents keep arriving. */
    record DatedHit(long time, long key) implements IndexHit {}

    /** A word of the index, how many edits it is from another, and how many documents in scope have it. */
    record SimilarWord(String word, int edits, int documents) {
        /** Both stores give a similarity: 1, less the edits divided by the length of the shorter word. */
        public static SimilarWord of(String typed, String word, float similarity, int documents) {
            return new SimilarWord(
                    word, Math.round((1 - similarity) * Math.min(typed.length(), word.length())), documents);
        }
    }

    /** What the index keeps for counting, of some documents that are alike in all that was asked for. */
    interface Values {
        int documents();

        long number(String field) throws IOException;

        Optional<String> name(String field) throws IOException;

        MutableDocumentFields state(Function<String, ? extends MutableDocumentFields> unpack) throws IOException;
    }

    interface Visitor {
        void visit(Values match) throws IOException;
    }

    int count(Query query) throws IOException;

    /** Counts the documents in scope that have a word in any form, in their text or in a file, up to a limit. */
    int countWith(WordForms word, Query scope, int limit) throws IOException;

    /** A test that is true of each stem that a document in scope has. A store for which that is slow to tell passes every stem. */
    default Predicate<String> stemsWithin(Query scope) throws IOException {
        return stem -> true;
    }

    /** Every match, in no order. Where the fields hold the key, each comes alone. */
    void visit(Query query, List<String> fields, Visitor visitor) throws IOException;

    List<DatedHit> byDate(Query query, boolean newestFirst, @Nullable DatedHit after, int size) throws IOException;

    /** The words within that many edits that have the same first letter, and that a document in scope has. */
    List<SimilarWord> wordsSimilarTo(String field, String word, int edits, Query scope) throws IOException;

    /** The values of a listed field that go on after a prefix: those of the documents in scope, and perhaps others'. */
    List<String> valuesWithPrefix(String field, String prefix, Query scope) throws IOException;

    /** Counts among the documents in scope alone. The index's own figures would let other people's documents show in a ranking. */
    TermWeights.Statistics statisticsOf(List<WordForms> words, Query scope) throws IOException;

    HybridRanking rank(HybridRanking.Request request) throws IOException;

    /** Two views with the same version find the same documents. Empty if the store has no versions. */
    OptionalLong version();
}
