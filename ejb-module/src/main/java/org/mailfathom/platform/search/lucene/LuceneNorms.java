package org.mailfathom.platform.search.lucene;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.search.DocIdSetIterator;

/** The length of a field in each document of a segment, in the one byte that BM25 goes by. It is read once for each segment. */
final class LuceneNorms {
    private static final Cache<Object, Map<String, byte[]>> BY_SEGMENT =
            CacheBuilder.newBuilder().weakKeys().build();

    private LuceneNorms() {}

    /** It is 0 for a document with no word there. The array is shared, and must not be changed. */
    static byte[] of(LeafReaderContext leaf, String field) throws IOException {
        Map<String, byte[]> byField = BY_SEGMENT
                .asMap()
                .computeIfAbsent(leaf.reader().getCoreCacheHelper().getKey(), unused -> new ConcurrentHashMap<>());
        byte[] norms = byField.get(field);
        if (norms == null) {
            norms = read(leaf.reader(), field);
            byField.put(field, norms);
        }
        return norms;
    }

    private static byte[] read(LeafReader segment, String field) throws IOException {
        byte[] norms = new byte[segment.maxDoc()];
        if (segment.getNormValues(field) instanceof NumericDocValues values) {
            while (values.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
                norms[values.docID()] = (byte) values.longValue();
            }
        }
        return norms;
    }
}
