package org.mailfathom.platform.search.lucene;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Floats;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.IntPoint;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.mailfathom.platform.embedding.DocumentVectors;
import org.mailfathom.platform.embedding.EmbeddingService;
import org.mailfathom.platform.embedding.VectorCodec;
import org.mailfathom.platform.models.LocalEmbeddingModel;
import org.mailfathom.platform.search.index.HybridRanking;

class LuceneSimilaritiesTest {
    private static final int DOCUMENTS = 3_000;
    private static final int TOPICS = 20;
    private static final long WHOLE = 1;
    private static final long SKETCHED = 2;

    @Property(tries = 5, seed = "7")
    void estimatesChangeNoneOfTheBestSimilaritiesAndSpareMostOfTheReading(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        List<float[]> topics = Stream.generate(() -> near(new float[LocalEmbeddingModel.DIMENSION], random))
                .limit(TOPICS)
                .toList();
        var query = new VectorCodec.QueryVector(near(topics.getFirst(), random));
        Map<Long, byte[]> blobs = new HashMap<>();
        Function<Collection<Long>, Map<Long, byte[]>> stored = ids -> Maps.toMap(ids, blobs::get);
        try (var directory = new ByteBuffersDirectory();
                var writer = new IndexWriter(directory, new IndexWriterConfig().setMaxBufferedDocs(1_100))) {
            for (int number = 0; number < DOCUMENTS; number++) {
                float[] topic = topics.get(random.nextInt(TOPICS));
                byte[] vectors = VectorCodec.pack(Stream.generate(() -> near(topic, random))
                        .limit(random.nextInt(5))
                        .toList());
                blobs.put((long) number, vectors);
                List<Field> fields = Lists.newArrayList(new IntPoint("number", number));
                if (number % 10 != 0) {
                    fields.addAll(LuceneVectorFields.of(Map.of(
                            WHOLE, new DocumentVectors(number, vectors, false, true, 0),
                            SKETCHED, new DocumentVectors(number, vectors, true, true, 0))));
                }
                writer.addDocument(fields);
            }
            try (DirectoryReader reader = DirectoryReader.open(writer)) {
                LuceneMatches eligible =
                        LuceneMatches.of(new IndexSearcher(reader), IntPoint.newRangeQuery("number", 100, DOCUMENTS));
                var exact = new LuceneSimilarities(
                        reader,
                        new EmbeddingService.QueryEmbedding(WHOLE, query, 0, false, stored),
                        eligible,
                        Long.MAX_VALUE);
                var estimated = new LuceneSimilarities(
                        reader,
                        new EmbeddingService.QueryEmbedding(SKETCHED, query, 0, true, stored),
                        eligible,
                        Long.MAX_VALUE);

                assertThat(bestOf(estimated)).hasSize(20).isEqualTo(bestOf(exact));
                assertThat(IntStream.range(0, DOCUMENTS))
                        .allMatch(at -> Float.isNaN(estimated.atMost()[at]) == Float.isNaN(exact.atMost()[at]));
                assertThat(IntStream.range(0, DOCUMENTS)
                                .filter(at -> estimated.atMost()[at] > exact.atMost()[at])
                                .count())
                        .isGreaterThan(DOCUMENTS / 3);
                assertThat(IntStream.range(0, DOCUMENTS)
                                .filter(at -> estimated.atMost()[at] < exact.atMost()[at])
                                .count())
                        .isLessThan(DOCUMENTS / 200);

                var halfLost = new LuceneSimilarities(
                        reader,
                        new EmbeddingService.QueryEmbedding(
                                SKETCHED, query, 0, true, ids -> Maps.filterKeys(stored.apply(ids), id -> id % 2 == 0)),
                        eligible,
                        Long.MAX_VALUE);
                assertThat(bestOf(halfLost)).hasSize(20).doesNotContain(Float.NaN);
            }
        }
    }

    private static List<Float> bestOf(LuceneSimilarities similarities) throws IOException {
        return Floats.asList(similarities.highest(HybridRanking.SPREAD_OVER)).stream()
                .sorted(Comparator.reverseOrder())
                .limit(20)
                .toList();
    }

    private static float[] near(float[] center, Random random) {
        float[] vector = center.clone();
        for (int at = 0; at < vector.length; at++) {
            vector[at] += (float) random.nextGaussian();
        }
        return vector;
    }
}
