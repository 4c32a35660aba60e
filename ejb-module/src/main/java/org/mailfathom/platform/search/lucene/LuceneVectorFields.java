package org.mailfathom.platform.search.lucene;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.lucene.document.BinaryDocValuesField;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.util.BytesRef;
import org.mailfathom.platform.embedding.DocumentVectors;
import org.mailfathom.platform.embedding.SketchCodec;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.VectorFields;

/**
 * Turns a document's vectors into doc values. Of the bundled model's, Lucene gets only a sketch, and a search reads the few that
 * matter from the blob store. Another model's are there whole, since nothing is known of how well their signs stand for them.
 */
final class LuceneVectorFields {
    private LuceneVectorFields() {}

    static List<Field> of(Map<Long, DocumentVectors> byProfile) {
        List<Field> fields = new ArrayList<>();
        byProfile.forEach((profileId, vectors) -> {
            fields.add(new BinaryDocValuesField(
                    IndexFields.vectors(profileId),
                    new BytesRef(vectors.bundled() ? SketchCodec.pack(vectors) : vectors.packed())));
            if (vectors.whole()) {
                fields.add(new NumericDocValuesField(VectorFields.whole(profileId), 1));
            }
        });
        return fields;
    }
}
