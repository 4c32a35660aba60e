package org.mailfathom.search;

import java.io.IOException;
import java.util.function.Consumer;
import org.apache.lucene.document.BinaryDocValuesField;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.SortedDocValuesField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.Term;
import org.apache.lucene.util.BytesRef;

/** Writes emails as Lucene's documents. */
record LuceneWriter(IndexWriter writer, Stems stemmer) implements IndexStore.Restater {
    @Override
    public void put(long key, Consumer<IndexFields> email) throws IOException {
        var document = new Document();
        email.accept(new Fields(document, stemmer));
        writer.updateDocument(termOf(key), document);
    }

    @Override
    public void delete(long key) throws IOException {
        writer.deleteDocuments(termOf(key));
    }

    @Override
    public void restate(long key, Standing standing) throws IOException {
        writer.updateBinaryDocValue(termOf(key), EmailDocument.STANDING, new BytesRef(standing.packed()));
    }

    private static Term termOf(long key) {
        return new Term(EmailDocument.KEY, String.valueOf(key));
    }

    private record Fields(Document document, Stems stemmer) implements IndexFields {
        @Override
        public void exact(String field, String value) {
            document.add(new StringField(field, value, Field.Store.NO));
        }

        @Override
        public void words(String field, String text) {
            document.add(new WordField(field, text));
        }

        @Override
        public void stems(String field, WeightedWords words) {
            document.add(words.as(field, stemmer));
        }

        @Override
        public void number(String field, long value) {
            document.add(new NumericDocValuesField(field, value));
        }

        @Override
        public void measure(String field, long value) {
            document.add(new LongPoint(field, value));
        }

        @Override
        public void name(String field, String value) {
            document.add(new SortedDocValuesField(field, new BytesRef(value)));
        }

        @Override
        public void standing(Standing standing) {
            document.add(new BinaryDocValuesField(EmailDocument.STANDING, new BytesRef(standing.packed())));
        }

        @Override
        public void vectors(long profileId, byte[] vectors) {
            document.add(new BinaryDocValuesField(EmailDocument.vectors(profileId), new BytesRef(vectors)));
        }
    }
}
