package org.mailfathom.search;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.CollectionStatistics;
import org.apache.lucene.search.FieldDoc;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.Sort;
import org.apache.lucene.search.SortField;
import org.apache.lucene.search.TermStatistics;
import org.jspecify.annotations.Nullable;

/**
 * One page of hits, in an order that a cursor can take up again while mail keeps arriving. Each arrival changes the
 * statistics behind BM25, and with them every score; so later pages are scored with those of the first.
 */
final class Ranking {

    enum Order {
        RELEVANCE,
        NEWEST_FIRST,
        OLDEST_FIRST
    }

    /**
     * A hit, and all that it takes to find what comes after it.
     *
     * @param statistics the number of emails, the number of their words, then how many hold each term of the query
     */
    record Place(float score, long receivedAt, long key, List<Long> statistics) {}

    private Ranking() {}

    static List<Place> page(IndexSearcher searcher, Query query, Order order, @Nullable Place after, int size)
            throws IOException {
        boolean scored = order == Order.RELEVANCE;
        boolean falling = order != Order.OLDEST_FIRST;
        List<SortField> fields = new ArrayList<>(List.of(
                new SortField(EmailDocument.RECEIVED, SortField.Type.LONG, falling),
                new SortField(EmailDocument.KEY, SortField.Type.LONG, falling)));
        List<Term> terms = scored ? scoredTerms(query) : List.of();
        List<Long> statistics =
                after != null ? after.statistics() : scored ? statistics(searcher.getIndexReader(), terms) : List.of();
        if (scored) {
            fields.addFirst(SortField.FIELD_SCORE);
        }
        int documents = searcher.getIndexReader().maxDoc();
        if (documents == 0) {
            return List.of();
        }
        FieldDoc last = after == null
                ? null
                : new FieldDoc(
                        documents - 1,
                        after.score(),
                        scored
                                ? new Object[] {after.score(), after.receivedAt(), after.key()}
                                : new Object[] {after.receivedAt(), after.key()});
        IndexSearcher frozen = scored ? new FrozenSearcher(searcher.getIndexReader(), terms, statistics) : searcher;
        List<Place> hits = new ArrayList<>();
        for (ScoreDoc hit :
                frozen.searchAfter(last, query, size, new Sort(fields.toArray(SortField[]::new))).scoreDocs) {
            Object[] values = ((FieldDoc) hit).fields;
            hits.add(new Place(
                    scored ? (Float) values[0] : 0,
                    (Long) values[values.length - 2],
                    (Long) values[values.length - 1],
                    statistics));
        }
        return hits;
    }

    private static List<Term> scoredTerms(Query query) {
        Set<Term> terms = new TreeSet<>();
        query.visit(QueryVisitor.termCollector(terms));
        return terms.stream()
                .filter(term -> term.field().equals(EmailDocument.TEXT))
                .toList();
    }

    private static List<Long> statistics(IndexReader reader, List<Term> terms) throws IOException {
        List<Long> statistics = new ArrayList<>(
                List.of((long) reader.getDocCount(EmailDocument.TEXT), reader.getSumTotalTermFreq(EmailDocument.TEXT)));
        for (Term term : terms) {
            statistics.add((long) reader.docFreq(term));
        }
        return statistics;
    }

    private static final class FrozenSearcher extends IndexSearcher {
        private final List<Term> terms;
        private final List<Long> statistics;

        FrozenSearcher(IndexReader reader, List<Term> terms, List<Long> statistics) {
            super(reader);
            this.terms = terms;
            this.statistics = statistics;
        }

        @Override
        public CollectionStatistics collectionStatistics(String field) {
            long emails = Math.max(1, statistics.get(0));
            return new CollectionStatistics(field, emails, emails, Math.max(emails, statistics.get(1)), emails);
        }

        @Override
        public TermStatistics termStatistics(Term term, int emailsNow, long timesNow) {
            int index = terms.indexOf(term);
            long emails = index < 0 ? 1 : Math.max(1, statistics.get(2 + index));
            return new TermStatistics(term.bytes(), emails, emails);
        }
    }
}
