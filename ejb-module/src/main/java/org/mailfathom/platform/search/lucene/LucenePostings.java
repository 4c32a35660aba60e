package org.mailfathom.platform.search.lucene;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReader;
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
    private record Place(BytesRef term, TermState state, int documents) {}

    /** One field of one segment. */
    private static final class Dictionary {
        private final TermsEnum terms;
        private final ForeignStemFilter filter;
        private final Map<List<String>, List<Place>> places = new HashMap<>();
        private final List<PostingsEnum> reusable = new ArrayList<>();

        Dictionary(LeafReader segment, String field) throws IOException {
            this.terms = Terms.getTerms(segment, field).iterator();
            this.filter = ForeignStemFilter.of(segment, field);
        }

        List<PostingsEnum> postingsOf(List<String> sought) throws IOException {
            List<Place> found = places.get(sought);
            if (found == null) {
                found = placesOf(sought);
                places.put(sought, found);
            }
            for (int at = 0; at < found.size(); at++) {
                terms.seekExact(found.get(at).term(), found.get(at).state());
                if (at < reusable.size()) {
                    reusable.set(at, terms.postings(reusable.get(at), PostingsEnum.FREQS));
                } else {
                    reusable.add(terms.postings(null, PostingsEnum.FREQS));
                }
            }
            return List.copyOf(reusable.subList(0, found.size()));
        }

        boolean has(String term, FixedBitSet documents) throws IOException {
            for (PostingsEnum postings : postingsOf(List.of(term))) {
                while (postings.nextDoc() != PostingsEnum.NO_MORE_DOCS) {
                    if (documents.get(postings.docID())) {
                        return true;
                    }
                }
            }
            return false;
        }

        private List<Place> placesOf(List<String> sought) throws IOException {
            List<Place> found = new ArrayList<>();
            for (String term : sought) {
                if (filter.mayHave(term)) {
                    var bytes = new BytesRef(term);
                    if (terms.seekExact(bytes)) {
                        found.add(new Place(bytes, terms.termState(), terms.docFreq()));
                    }
                }
            }
            found.sort(Comparator.comparingInt(place -> -place.documents()));
            return found;
        }
    }

    private final List<LeafReaderContext> leaves;
    private final Map<String, @Nullable Dictionary[]> byField = new HashMap<>();

    LucenePostings(IndexReader reader) {
        this.leaves = reader.leaves();
    }

    /** Of those of the terms that a document there has, the commonest first. The next call for that field and segment takes the same objects for others. */
    List<PostingsEnum> of(LeafReaderContext leaf, String field, List<String> terms) throws IOException {
        return dictionaryOf(leaf, field).postingsOf(terms);
    }

    /** Whether a document in scope has the term in any of these fields. */
    boolean anyHas(String term, List<String> fields, LuceneMatches scope) throws IOException {
        for (String field : fields) {
            for (LeafReaderContext leaf : leaves) {
                Dictionary dictionary = dictionaryOf(leaf, field);
                if (dictionary.filter.mayHave(term)
                        && scope.countIn(leaf) > 0
                        && dictionary.has(term, scope.in(leaf))) {
                    return true;
                }
            }
        }
        return false;
    }

    private Dictionary dictionaryOf(LeafReaderContext leaf, String field) throws IOException {
        @Nullable Dictionary[] dictionaries = byField.get(field);
        if (dictionaries == null) {
            dictionaries = new Dictionary[leaves.size()];
            byField.put(field, dictionaries);
        }
        Dictionary dictionary = dictionaries[leaf.ord];
        if (dictionary == null) {
            dictionary = new Dictionary(leaf.reader(), field);
            dictionaries[leaf.ord] = dictionary;
        }
        return dictionary;
    }

    /** How many of the documents in scope have any of the terms in any of these fields. */
    int countWith(List<String> terms, List<String> fields, LuceneMatches scope) throws IOException {
        long count = 0;
        for (LeafReaderContext leaf : leaves) {
            if (scope.countIn(leaf) > 0) {
                var found = new FixedBitSet(leaf.reader().maxDoc());
                for (String field : fields) {
                    for (PostingsEnum postings : of(leaf, field, terms)) {
                        found.or(postings);
                    }
                }
                count += FixedBitSet.intersectionCount(found, scope.in(leaf));
            }
        }
        return Math.toIntExact(count);
    }
}
