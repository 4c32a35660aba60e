package org.mailfathom.platform.search.lucene;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.function.Uncheck;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.ReaderUtil;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.mailfathom.platform.embedding.EmbeddingService;
import org.mailfathom.platform.embedding.SketchCodec;
import org.mailfathom.platform.embedding.VectorCodec;
import org.mailfathom.platform.embedding.VectorSketches;
import org.mailfathom.platform.search.index.IndexFields;

/**
 * How near each document is to one query's meaning, by Lucene's number. Under the local model, each starts as a ceiling that
 * {@link VectorSketches} estimate, and is worked out only if that ceiling could matter. Every score that a search shows is exact.
 */
final class LuceneSimilarities {
    /** By segment, and then by profile. */
    private static final Cache<Object, Map<Long, Kept>> SKETCHES =
            CacheBuilder.newBuilder().weakKeys().build();

    /** A larger index has its sketches read at each search, so that they cannot fill the heap. */
    private static final long MAX_DOCUMENTS_WITH_KEPT_SKETCHES =
            Runtime.getRuntime().maxMemory() / 4 / VectorSketches.BYTES_PER_DOCUMENT;

    private static final int CANDIDATES_FOR_EACH = 4;

    /** Lucene counts the generations of a field that is changed in place. */
    private record Kept(long generation, VectorSketches sketches) {}

    private record Candidate(int document, long blobId, int passages) {}

    private final IndexReader reader;
    private final EmbeddingService.QueryEmbedding meaning;
    private final long until;

    /** NaN for a document that has no vector, or is not eligible. */
    private final float[] values;

    private final FixedBitSet estimated;
    private long latest;

    /** Vectors that were made after {@code until} are left out. */
    LuceneSimilarities(IndexReader reader, EmbeddingService.QueryEmbedding meaning, LuceneMatches eligible, long until)
            throws IOException {
        this.reader = reader;
        this.meaning = meaning;
        this.until = until;
        this.values = new float[reader.maxDoc()];
        this.estimated = new FixedBitSet(reader.maxDoc() + 1);
        Arrays.fill(values, Float.NaN);
        VectorSketches.Probe probe = meaning.estimable() ? new VectorSketches.Probe(meaning.vector()) : null;
        for (LeafReaderContext leaf : reader.leaves()) {
            if (eligible.countIn(leaf) == 0 || leaf.reader().getFieldInfos().fieldInfo(field()) == null) {
                continue;
            }
            if (probe != null) {
                VectorSketches sketches = sketchesOf(leaf);
                sketches.writeCeilings(probe, values, leaf.docBase);
                estimated.set(leaf.docBase, leaf.docBase + leaf.reader().maxDoc());
                latest = Math.max(latest, sketches.latest());
            } else {
                compare(leaf, eligible.in(leaf));
            }
        }
        eligible.blankOthersIn(values);
    }

    /** No vector that is used was made later. */
    long latest() {
        return latest;
    }

    /** Each similarity, or its ceiling while that has not been {@linkplain #settle settled}. The array must not be changed. */
    float[] atMost() {
        return values;
    }

    /** Exact similarities, among which are that many of the highest. They are those of the highest estimates, four times as many. */
    float[] highest(int wanted) throws IOException {
        int[] nearest = HighestValues.among(values, CANDIDATES_FOR_EACH * wanted);
        settle(nearest);
        // A document whose blob has gone has no similarity, and one NaN would spoil the scale of all.
        return HighestValues.valuesOf(
                Arrays.stream(nearest)
                        .filter(document -> !Float.isNaN(values[document]))
                        .toArray(),
                values);
    }

    /** Replaces the ceilings of these documents by their similarities. Their numbers must rise. */
    void settle(int[] documents) throws IOException {
        List<Candidate> candidates = new ArrayList<>(documents.length);
        for (int at = 0; at < documents.length; ) {
            LeafReaderContext leaf = reader.leaves().get(ReaderUtil.subIndex(documents[at], reader.leaves()));
            BinaryDocValues sketches = vectorsIn(leaf);
            for (int end = leaf.docBase + leaf.reader().maxDoc(); at < documents.length && documents[at] < end; at++) {
                int document = documents[at];
                if (estimated.getAndClear(document)
                        && !Float.isNaN(values[document])
                        && sketches.advanceExact(document - leaf.docBase)) {
                    BytesRef sketch = sketches.binaryValue();
                    candidates.add(new Candidate(
                            document, SketchCodec.blobId(sketch), SketchCodec.passagesUntil(sketch, until)));
                }
            }
        }
        Map<Long, byte[]> stored = meaning.blobs().apply(Lists.transform(candidates, Candidate::blobId));
        for (Candidate candidate : candidates) {
            values[candidate.document()] = stored.get(candidate.blobId()) instanceof byte[] vectors
                    ? meaning.vector().similarityToFirst(candidate.passages(), vectors)
                    : Float.NaN;
        }
    }

    private void compare(LeafReaderContext leaf, FixedBitSet eligible) throws IOException {
        BinaryDocValues vectors = vectorsIn(leaf);
        for (int number = 0; number < eligible.length(); number++) {
            if (eligible.get(number) && vectors.advanceExact(number)) {
                BytesRef stored = vectors.binaryValue();
                long madeAt = VectorCodec.madeAt(stored.bytes, stored.offset);
                if (madeAt <= until && stored.length > Long.BYTES) {
                    latest = Math.max(latest, madeAt);
                    values[leaf.docBase + number] =
                            meaning.vector().similarityTo(stored.bytes, stored.offset, stored.length);
                }
            }
        }
    }

    /** A later page whose first one saw fewer of the segment's vectors gets sketches of its own. */
    private VectorSketches sketchesOf(LeafReaderContext leaf) throws IOException {
        if (reader.maxDoc() > MAX_DOCUMENTS_WITH_KEPT_SKETCHES) {
            return readSketches(leaf, until);
        }
        long generation = leaf.reader().getFieldInfos().fieldInfo(field()).getDocValuesGen();
        VectorSketches all = SKETCHES.asMap()
                .computeIfAbsent(leaf.reader().getCoreCacheHelper().getKey(), unused -> new ConcurrentHashMap<>())
                .compute(
                        meaning.profileId(),
                        (unused, kept) -> kept != null && kept.generation() == generation
                                ? kept
                                : new Kept(generation, Uncheck.get(() -> readSketches(leaf, Long.MAX_VALUE))))
                .sketches();
        return all.latest() <= until ? all : readSketches(leaf, until);
    }

    private VectorSketches readSketches(LeafReaderContext leaf, long madeUntil) throws IOException {
        var sketches = new VectorSketches();
        BinaryDocValues stored = vectorsIn(leaf);
        while (stored.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
            sketches.add(stored.docID(), stored.binaryValue(), madeUntil);
        }
        return sketches;
    }

    private BinaryDocValues vectorsIn(LeafReaderContext leaf) throws IOException {
        return DocValues.getBinary(leaf.reader(), field());
    }

    private String field() {
        return IndexFields.vectors(meaning.profileId());
    }
}
