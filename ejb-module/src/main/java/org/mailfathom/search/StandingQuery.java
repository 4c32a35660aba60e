package org.mailfathom.search;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.ConstantScoreScorer;
import org.apache.lucene.search.ConstantScoreWeight;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.TwoPhaseIterator;
import org.apache.lucene.search.Weight;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mailbox.Folder;

/** Finds emails by their {@link Standing}. It looks at each that the rest of a query leaves. */
final class StandingQuery extends Query {
    static final Query SEEN = new StandingQuery("seen", Standing::seen);
    static final Query FLAGGED = new StandingQuery("flagged", Standing::flagged);

    /** Two with the same key find the same. */
    private final Object key;

    private final Predicate<Standing> condition;

    private StandingQuery(Object key, Predicate<Standing> condition) {
        this.key = key;
        this.condition = condition;
    }

    static Query inFolders(Collection<Folder> folders) {
        return inFoldersWithIds(folders.stream().map(Folder::id).collect(toSet()));
    }

    static Query inFoldersWithIds(Set<Long> ids) {
        return ids.isEmpty()
                ? new MatchNoDocsQuery()
                : new StandingQuery(ids, standing -> !Collections.disjoint(ids, standing.folderIds()));
    }

    static Query withKeyword(String keyword) {
        String wanted = Texts.caseless(keyword);
        return new StandingQuery(
                List.of(wanted), standing -> standing.keywords().contains(wanted));
    }

    @Override
    public Weight createWeight(IndexSearcher searcher, ScoreMode scoreMode, float boost) {
        return new ConstantScoreWeight(this, boost) {
            @Override
            public ScorerSupplier scorerSupplier(LeafReaderContext leaf) throws IOException {
                return new DefaultScorerSupplier(
                        new ConstantScoreScorer(score(), scoreMode, new Check(leaf.reader(), condition)));
            }

            @Override
            public boolean isCacheable(LeafReaderContext leaf) {
                return DocValues.isCacheable(leaf, EmailDocument.STANDING);
            }
        };
    }

    @Override
    public void visit(QueryVisitor visitor) {
        visitor.visitLeaf(this);
    }

    @Override
    public String toString(String field) {
        return EmailDocument.STANDING + ":" + key;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StandingQuery query && key.equals(query.key);
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }

    private static final class Check extends TwoPhaseIterator {
        private final Standing.Reader standings;
        private final Predicate<Standing> condition;
        private @Nullable Standing last;
        private boolean lastMatches;

        Check(LeafReader segment, Predicate<Standing> condition) throws IOException {
            super(DocIdSetIterator.all(segment.maxDoc()));
            this.standings = new Standing.Reader(segment);
            this.condition = condition;
        }

        @Override
        @SuppressWarnings("ReferenceEquality") // the reader makes one of each
        public boolean matches() throws IOException {
            Standing standing = standings.of(approximation.docID());
            if (standing != last) {
                last = standing;
                lastMatches = condition.test(standing);
            }
            return lastMatches;
        }

        @Override
        public float matchCost() {
            return 10;
        }
    }
}
