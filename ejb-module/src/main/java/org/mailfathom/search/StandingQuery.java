package org.mailfathom.search;

import static java.util.stream.Collectors.toSet;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.ConstantScoreScorer;
import org.apache.lucene.search.ConstantScoreWeight;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.BitSetIterator;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mailbox.Folder;

/** Finds emails by their {@link Standing}. What it has found in a segment holds until a standing there changes. */
final class StandingQuery extends Query {
    static final Query SEEN = new StandingQuery(Set.of(Standing.SEEN));
    static final Query FLAGGED = new StandingQuery(Set.of(Standing.FLAGGED));

    /** Lucene's own cache takes no query over a value that has ever been changed in place. */
    private static final Cache<Asked, FixedBitSet> FOUND = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(8 << 20)
            .<Asked, FixedBitSet>weigher((asked, found) -> 200 + found.length() / Byte.SIZE)
            .build();

    private record Asked(Object segment, long generation, Set<String> marks) {}

    /** Any one suffices. */
    final Set<String> marks;

    private StandingQuery(Set<String> marks) {
        this.marks = marks;
    }

    static Query inFolders(Collection<Folder> folders) {
        return inFoldersWithIds(folders.stream().map(Folder::id).collect(toSet()));
    }

    static Query inFoldersWithIds(Set<Long> ids) {
        return ids.isEmpty()
                ? new MatchNoDocsQuery()
                : new StandingQuery(ids.stream().map(Standing::markOfFolder).collect(toSet()));
    }

    static Query withKeyword(String keyword) {
        return new StandingQuery(Set.of(Standing.markOfKeyword(Texts.caseless(keyword))));
    }

    @Override
    public Weight createWeight(IndexSearcher searcher, ScoreMode scoreMode, float boost) {
        return new ConstantScoreWeight(this, boost) {
            @Override
            public ScorerSupplier scorerSupplier(LeafReaderContext leaf) throws IOException {
                FixedBitSet found = foundIn(leaf.reader());
                return new DefaultScorerSupplier(new ConstantScoreScorer(
                        score(), scoreMode, new BitSetIterator(found, found.approximateCardinality())));
            }

            @Override
            public boolean isCacheable(LeafReaderContext leaf) {
                return false;
            }
        };
    }

    @Override
    public void visit(QueryVisitor visitor) {
        visitor.visitLeaf(this);
    }

    @Override
    public String toString(String field) {
        return EmailDocument.STANDING + ":" + marks;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StandingQuery query && marks.equals(query.marks);
    }

    @Override
    public int hashCode() {
        return marks.hashCode();
    }

    @SuppressWarnings("ReferenceEquality") // the reader makes one of each
    private FixedBitSet foundIn(LeafReader segment) throws IOException {
        var asked = new Asked(
                segment.getCoreCacheHelper().getKey(),
                segment.getFieldInfos().fieldInfo(EmailDocument.STANDING).getDocValuesGen(),
                marks);
        if (FOUND.getIfPresent(asked) instanceof FixedBitSet known) {
            return known;
        }
        var found = new FixedBitSet(segment.maxDoc());
        var standings = new Standing.Reader(segment);
        Map<Standing, Boolean> verdicts = new HashMap<>();
        Standing last = null;
        boolean matches = false;
        for (int document = 0; document < segment.maxDoc(); document++) {
            Standing standing = standings.has(document) ? standings.current() : null;
            if (standing != last) {
                last = standing;
                matches = standing != null
                        && verdicts.computeIfAbsent(standing, fresh -> !Collections.disjoint(marks, fresh.marks()));
            }
            if (matches) {
                found.set(document);
            }
        }
        FOUND.put(asked, found);
        return found;
    }
}
