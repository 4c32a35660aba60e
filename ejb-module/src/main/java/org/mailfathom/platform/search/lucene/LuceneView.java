package org.mailfathom.platform.search.lucene;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.MultiTerms;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.FieldDoc;
import org.apache.lucene.search.FuzzyTermsEnum;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.Sort;
import org.apache.lucene.search.SortField;
import org.apache.lucene.search.TopFieldCollectorManager;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.search.index.HybridRanking;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.SearchIndexReader;
import org.mailfathom.platform.search.index.SearchIndexReader.DatedHit;
import org.mailfathom.platform.search.index.TermWeights;
import org.mailfathom.platform.search.words.WordForms;

/** Reads Lucene's index as it was at one moment, for one call. */
final class LuceneView implements SearchIndexReader {
    private static final List<String> STEM_FIELDS = List.of(IndexFields.STEMS, IndexFields.FILE_STEMS);

    private final IndexSearcher searcher;
    private final LucenePostings postings;

    /** One call asks about the same scope and the same stems several times. */
    private final Map<Query, Scope> scopes = new HashMap<>();

    private record Scope(LuceneMatches matches, Map<WordForms, Integer> countsByWord) {}

    LuceneView(IndexSearcher searcher) {
        this.searcher = searcher;
        this.postings = new LucenePostings(searcher.getIndexReader());
    }

    @Override
    public int count(Query query) throws IOException {
        return LuceneMatches.of(searcher, query).count();
    }

    @Override
    public int countWith(WordForms word, Query scope, int limit) throws IOException {
        Scope within = scopeOf(scope);
        Integer count = within.countsByWord().get(word);
        if (count == null) {
            count = postings.countWith(word.stems(), STEM_FIELDS, within.matches());
            within.countsByWord().put(word, count);
        }
        return Math.min(count, limit);
    }

    @Override
    public Predicate<String> stemsWithin(Query scope) throws IOException {
        LuceneMatches within = scopeOf(scope).matches();
        return stem -> Uncheck.get(() -> postings.anyHas(stem, STEM_FIELDS, within));
    }

    @Override
    public void visit(Query query, List<String> fields, Visitor visitor) throws IOException {
        LuceneDocValuesScanner.visit(searcher, query, fields, visitor);
    }

    @Override
    public List<DatedHit> byDate(Query query, boolean newestFirst, @Nullable DatedHit after, int size)
            throws IOException {
        int documents = reader().maxDoc();
        if (documents == 0) {
            return List.of();
        }
        var order = new Sort(
                new SortField(IndexFields.TIME, SortField.Type.LONG, newestFirst),
                new SortField(IndexFields.KEY, SortField.Type.LONG, newestFirst));
        FieldDoc last = after == null ? null : new FieldDoc(documents - 1, 0, new Object[] {after.time(), after.key()});
        return Stream.of(searcher.search(
                                query, new TopFieldCollectorManager(order, Math.min(size, documents), last, size))
                        .scoreDocs)
                .map(hit -> ((FieldDoc) hit).fields)
                .map(values -> new DatedHit((Long) values[0], (Long) values[1]))
                .toList();
    }

    @Override
    public List<SimilarWord> wordsSimilarTo(String field, String word, int edits, Query scope) throws IOException {
        LuceneMatches within = scopeOf(scope).matches();
        List<SimilarWord> found = new ArrayList<>();
        if (MultiTerms.getTerms(reader(), field) instanceof Terms terms) {
            var near = new FuzzyTermsEnum(terms, new Term(field, word), edits, 1, true);
            for (BytesRef term = near.next(); term != null; term = near.next()) {
                int documents = postings.countWith(List.of(term.utf8ToString()), List.of(field), within);
                if (documents > 0) {
                    found.add(SimilarWord.of(word, term.utf8ToString(), near.getBoost(), documents));
                }
            }
        }
        return found;
    }

    @Override
    public List<String> valuesWithPrefix(String field, String prefix, Query scope) throws IOException {
        List<String> found = new ArrayList<>();
        Terms all = MultiTerms.getTerms(reader(), field);
        TermsEnum terms = all == null ? TermsEnum.EMPTY : all.iterator();
        BytesRef term = terms.seekCeil(new BytesRef(prefix)) == TermsEnum.SeekStatus.END ? null : terms.term();
        for (; term != null && term.utf8ToString().startsWith(prefix); term = terms.next()) {
            found.add(term.utf8ToString());
        }
        return found;
    }

    @Override
    public TermWeights.Statistics statisticsOf(List<WordForms> words, Query scope) throws IOException {
        LuceneMatches within = scopeOf(scope).matches();
        List<Integer> frequencies = new ArrayList<>();
        for (WordForms word : words) {
            frequencies.add(countWith(word, scope, Integer.MAX_VALUE));
        }
        LuceneMatches.Lengths text = within.lengthsOf(IndexFields.STEMS, reader());
        return new TermWeights.Statistics(
                text.documents(),
                text.mean(),
                within.lengthsOf(IndexFields.FILE_STEMS, reader()).mean(),
                frequencies);
    }

    @Override
    public HybridRanking rank(HybridRanking.Request request) throws IOException {
        return new LuceneRanking(searcher, postings, request);
    }

    @Override
    public OptionalLong version() {
        return OptionalLong.of(((DirectoryReader) reader()).getVersion());
    }

    private Scope scopeOf(Query query) throws IOException {
        Scope scope = scopes.get(query);
        if (scope == null) {
            scope = new Scope(LuceneMatches.of(searcher, query), new HashMap<>());
            scopes.put(query, scope);
        }
        return scope;
    }

    private IndexReader reader() {
        return searcher.getIndexReader();
    }
}
