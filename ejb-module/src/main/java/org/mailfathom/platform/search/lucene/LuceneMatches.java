package org.mailfathom.platform.search.lucene;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.RamUsageEstimator;
import org.apache.lucene.util.SmallFloat;

/** The documents that a query matches, as a set of bits for each segment. Most calls ask for the same few sets, so they are kept. */
final class LuceneMatches {
    private static final Cache<Query, LuceneMatches> CACHE = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(16 << 20)
            .<Query, LuceneMatches>weigher((query, matches) -> Ints.saturatedCast(RamUsageEstimator.sizeOf(query)
                    + matches.segments.stream()
                            .mapToLong(segment -> segment.found().ramBytesUsed())
                            .sum()))
            .expireAfterAccess(Duration.ofMinutes(1))
            .build();

    /** How many documents have a word in a field, and the sum of their lengths there. */
    record Lengths(int documents, long sum) {
        int mean() {
            return Math.clamp(sum / Math.max(1, documents), 1, Integer.MAX_VALUE);
        }
    }

    /** A segment has a new key after each deletion in it, and each change of a doc value. */
    private record Segment(Object key, FixedBitSet found, int count, Map<String, Lengths> lengthsByField) {}

    private final Object viewKey;
    private final List<Segment> segments;

    private LuceneMatches(Object viewKey, List<Segment> segments) {
        this.viewKey = viewKey;
        this.segments = segments;
    }

    /** Only the segments that have changed since the query was last asked for are searched. */
    static LuceneMatches of(IndexSearcher searcher, Query query) throws IOException {
        Object viewKey = searcher.getIndexReader().getReaderCacheHelper().getKey();
        LuceneMatches earlier = CACHE.getIfPresent(query);
        if (earlier != null && earlier.viewKey.equals(viewKey)) {
            return earlier;
        }
        Map<Object, Segment> known = earlier == null ? Map.of() : Maps.uniqueIndex(earlier.segments, Segment::key);
        Weight weight = searcher.createWeight(searcher.rewrite(query), ScoreMode.COMPLETE_NO_SCORES, 1);
        List<Segment> segments = new ArrayList<>();
        for (LeafReaderContext leaf : searcher.getIndexReader().leaves()) {
            Object key = leaf.reader().getReaderCacheHelper().getKey();
            segments.add(known.get(key) instanceof Segment unchanged ? unchanged : search(weight, leaf, key));
        }
        var matches = new LuceneMatches(viewKey, segments);
        CACHE.put(query, matches);
        return matches;
    }

    /** The set is shared, and must not be changed. */
    FixedBitSet in(LeafReaderContext leaf) {
        return segments.get(leaf.ord).found();
    }

    int countIn(LeafReaderContext leaf) {
        return segments.get(leaf.ord).count();
    }

    int count() {
        int count = 0;
        for (Segment segment : segments) {
            count += segment.count();
        }
        return count;
    }

    /** Of the matches alone. Lucene's own statistics cover the documents of every caller, and deleted ones too. */
    Lengths lengthsOf(String field, IndexReader reader) throws IOException {
        int documents = 0;
        long sum = 0;
        for (LeafReaderContext leaf : reader.leaves()) {
            Segment segment = segments.get(leaf.ord);
            Lengths lengths = segment.lengthsByField().get(field);
            if (lengths == null) {
                lengths = addUp(LuceneNorms.of(leaf, field), segment.found());
                segment.lengthsByField().put(field, lengths);
            }
            documents += lengths.documents();
            sum += lengths.sum();
        }
        return new Lengths(documents, sum);
    }

    /** Takes one value for each document, by Lucene's number, and writes NaN for each that is no match. */
    void blankOthersIn(float[] values) {
        int from = 0;
        for (Segment segment : segments) {
            int documents = segment.found().length();
            if (segment.count() < documents) {
                blank(segment.found().getBits(), values, from, documents);
            }
            from += documents;
        }
    }

    private static void blank(long[] found, float[] values, int from, int documents) {
        for (int first = 0; first < documents; first += Long.SIZE) {
            int count = Math.min(Long.SIZE, documents - first);
            long others = ~found[first / Long.SIZE] & (-1L >>> (Long.SIZE - count));
            if (Long.bitCount(others) == count) {
                Arrays.fill(values, from + first, from + first + count, Float.NaN);
            } else {
                for (; others != 0; others &= others - 1) {
                    values[from + first + Long.numberOfTrailingZeros(others)] = Float.NaN;
                }
            }
        }
    }

    private static Lengths addUp(byte[] norms, FixedBitSet wanted) {
        int documents = 0;
        long sum = 0;
        for (int document = 0; document < norms.length; document++) {
            if (norms[document] != 0 && wanted.get(document)) {
                documents++;
                sum += SmallFloat.byte4ToInt(norms[document]);
            }
        }
        return new Lengths(documents, sum);
    }

    private static Segment search(Weight weight, LeafReaderContext leaf, Object key) throws IOException {
        FixedBitSet found = find(weight, leaf);
        return new Segment(key, found, found.cardinality(), new ConcurrentHashMap<>());
    }

    /** It keeps nothing. In bulk, Lucene intersects its clauses as sets of bits. */
    static FixedBitSet find(Weight weight, LeafReaderContext leaf) throws IOException {
        var found = new FixedBitSet(leaf.reader().maxDoc());
        if (weight.bulkScorer(leaf) instanceof BulkScorer scorer) {
            var marking = new LeafCollector() {
                @Override
                public void setScorer(Scorable unused) {}

                @Override
                public void collect(int document) {
                    found.set(document);
                }
            };
            scorer.score(marking, leaf.reader().getLiveDocs(), 0, DocIdSetIterator.NO_MORE_DOCS);
        }
        return found;
    }
}
