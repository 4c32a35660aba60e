package org.mailfathom.platform.search.lucene;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.apache.lucene.document.BinaryDocValuesField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.BytesRef;
import org.junit.jupiter.api.Test;

class BoundedMergePolicyTest {
    @Test
    void segmentsStayFewAndNoneIsMuchOfTheIndex() throws IOException {
        var random = new Random(21);
        var config = new IndexWriterConfig()
                .setMergePolicy(new BoundedMergePolicy())
                .setMergeScheduler(new SerialMergeScheduler());
        try (var directory = new ByteBuffersDirectory();
                var writer = new IndexWriter(directory, config)) {
            for (int flush = 0; flush < 80; flush++) {
                byte[] bytes = new byte[200_000];
                random.nextBytes(bytes);
                writer.addDocument(List.of(new BinaryDocValuesField("bytes", new BytesRef(bytes))));
                writer.commit();
            }

            try (var reader = DirectoryReader.open(writer)) {
                assertThat(reader.leaves())
                        .hasSizeLessThan(20)
                        .allMatch(segment -> segment.reader().maxDoc() <= 20);
            }
        }
    }
}
