package org.mailfathom.platform.search.lucene;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.lucene.document.Field;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.Term;
import org.apache.lucene.util.BytesRef;
import org.mailfathom.platform.embedding.DocumentVectors;
import org.mailfathom.platform.search.index.IndexDocument;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.IndexStore;
import org.mailfathom.platform.search.index.MutableDocumentFields;

/** Hands documents to Lucene's writer. */
public record LuceneWriter(IndexWriter writer, WordBuffer words) implements IndexStore.StateWriter {
    @Override
    public void put(long key, IndexDocument document) throws IOException {
        List<Field> fields = words.add(document);
        fields.addAll(document.fields());
        fields.addAll(LuceneVectorFields.of(document.vectors()));
        writer.updateDocument(termOf(key), fields);
        writer.getConfig().setUseCompoundFile(!words.holdsMany());
        if (words.isOverfull()) {
            writer.flush();
            words.clear();
        }
    }

    @Override
    public void delete(long key) throws IOException {
        writer.deleteDocuments(termOf(key));
    }

    @Override
    public void updateState(long key, MutableDocumentFields fields) throws IOException {
        writer.updateBinaryDocValue(termOf(key), IndexFields.STATE, new BytesRef(fields.packed()));
    }

    @Override
    public void updateVectors(long key, long profileId, DocumentVectors vectors) throws IOException {
        writer.updateDocValues(
                termOf(key), LuceneVectorFields.of(Map.of(profileId, vectors)).toArray(Field[]::new));
    }

    private static Term termOf(long key) {
        return new Term(IndexFields.KEY, String.valueOf(key));
    }
}
