package org.mailfathom.platform.search.lucene;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.TermState;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads which documents have a word, for one call. A search needs that to correct the word, to weigh it and to score by it, and
 * Lucene's queries would look it up in every segment each time.
 */
final class LucenePostings {
    /** One field of one segment. */
    private static final class Dictionary {
        private final TermsEnum terms;
        private final Map<String, Optional<TermState>> places = new HashMap<>();
        private @Nullable PostingsEnum last;

        Dictionary(@Nullable Terms terms) throws IOException {
            this.terms = terms == null ? TermsEnum.EMPTY : terms.iterator();
        }

        @Nullable
        PostingsEnum postingsOf(String word) throws IOException {
            var bytes = new BytesRef(word);
            Optional<TermState> place = places.get(word);
            if (place == null) {
                place = terms.seekExact(bytes) ? Optional.of(terms.termState()) : Optional.empty();
                places.put(word, place);
            } else if (place.isPresent()) {
                terms.seekExact(bytes, place.get());
            }
            if (place.isEmpty()) {
                return null;
            }
            last = terms.postings(last, PostingsEnum.FREQS);
            return last;
        }
    }

    private final List<LeafReaderContext> leaves;
    private final Map<String, @Nullable Dictionary[]> byField = new HashMap<>();

    LucenePostings(IndexReader reader) {
        this.leaves = reader.leaves();
    }

    /** Null if no document there has the word. The next call for that field and segment takes the same object for another word. */
    @Nullable
    PostingsEnum of(LeafReaderContext leaf, String field, String word) throws IOException {
        @Nullable Dictionary[] dictionaries = byField.get(field);
        if (dictionaries == null) {
            dictionaries = new Dictionary[leaves.size()];
            byField.put(field, dictionaries);
        }
        Dictionary dictionary = dictionaries[leaf.ord];
        if (dictionary == null) {
            dictionary = new Dictionary(leaf.reader().terms(field));
            dictionaries[leaf.ord] = dictionary;
        }
        return dictionary.postingsOf(word);
    }

    /** How many of the documents in scope have the word in any of these fields. */
    int countWith(String word, List<String> fields, LuceneMatches scope) throws IOException {
        long count = 0;
        for (LeafReaderContext leaf : leaves) {
            if (scope.countIn(leaf) > 0) {
                var found = new FixedBitSet(leaf.reader().maxDoc());
                for (String field : fields) {
                    if (of(leaf, field, word) instanceof PostingsEnum postings) {
                        found.or(postings);
                    }
                }
                count += FixedBitSet.intersectionCount(found, scope.in(leaf));
            }
        }
        return Math.toIntExact(count);
    }
}
