package org.mailfathom.platform.search.lucene;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.SortedDocValues;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.BitSetIterator;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.BytesRefHash;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.search.index.DocumentStateReader;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.MutableDocumentFields;
import org.mailfathom.platform.search.index.SearchIndexReader;

/** Visits every document that a query matches, with the values that the index keeps for counting. */
final class LuceneDocValuesScanner implements SearchIndexReader.Values {
    /** One field's texts in a segment. Each is read once, since Lucene unpacks a whole block for it. */
    private static final class Names {
        private final SortedDocValues values;
        private final @Nullable String[] byOrdinal;

        Names(SortedDocValues values) {
            this.values = values;
            this.byOrdinal = new String[values.getValueCount()];
        }

        Optional<String> of(int document) throws IOException {
            if (!values.advanceExact(document)) {
                return Optional.empty();
            }
            int ordinal = values.ordValue();
            if (byOrdinal[ordinal] == null) {
                byOrdinal[ordinal] = values.lookupOrd(ordinal).utf8ToString();
            }
            return Optional.ofNullable(byOrdinal[ordinal]);
        }
    }

    private static final class Group {
        private final int first;
        private int size;

        Group(int first) {
            this.first = first;
        }
    }

    private final LeafReader segment;
    private final Map<String, NumericDocValues> numbers = new HashMap<>();
    private final Map<String, Names> names = new HashMap<>();
    private @Nullable DocumentStateReader states;
    private int document;
    private int alike = 1;

    private LuceneDocValuesScanner(LeafReader segment) {
        this.segment = segment;
    }

    /** Where only the state and up to one name are asked for, the documents that are alike in those come together. */
    static void visit(IndexSearcher searcher, Query query, List<String> fields, SearchIndexReader.Visitor visitor)
            throws IOException {
        List<String> others = fields.stream()
                .filter(field -> !field.equals(IndexFields.STATE))
                .toList();
        Weight weight = searcher.createWeight(searcher.rewrite(query), ScoreMode.COMPLETE_NO_SCORES, 1);
        for (LeafReaderContext leaf : searcher.getIndexReader().leaves()) {
            FixedBitSet found = LuceneMatches.find(weight, leaf);
            var match = new LuceneDocValuesScanner(leaf.reader());
            if (others.size() == 1
                    && others.size() < fields.size()
                    && leaf.reader().getSortedDocValues(others.getFirst()) instanceof SortedDocValues name) {
                match.visitGroups(found, name, visitor);
            } else if (others.isEmpty()) {
                match.visitGroups(found, DocValues.emptySorted(), visitor);
            } else {
                match.visitEach(found, visitor);
            }
        }
    }

    private void visitEach(FixedBitSet found, SearchIndexReader.Visitor visitor) throws IOException {
        for (var documents = new BitSetIterator(found, 0); documents.nextDoc() != DocIdSetIterator.NO_MORE_DOCS; ) {
            document = documents.docID();
            visitor.visit(this);
        }
    }

    /** The first document of each group stands for it. */
    private void visitGroups(FixedBitSet found, SortedDocValues name, SearchIndexReader.Visitor visitor)
            throws IOException {
        BinaryDocValues packedStates = DocValues.getBinary(segment, IndexFields.STATE);
        var none = new BytesRef();
        var numberedStates = new BytesRefHash();
        Map<Long, Group> groups = new LinkedHashMap<>();
        for (var documents = new BitSetIterator(found, 0); documents.nextDoc() != DocIdSetIterator.NO_MORE_DOCS; ) {
            int number = documents.docID();
            int added = numberedStates.add(packedStates.advanceExact(number) ? packedStates.binaryValue() : none);
            long state = added < 0 ? -added - 1 : added;
            long key = state * (name.getValueCount() + 1) + (name.advanceExact(number) ? name.ordValue() + 1 : 0);
            groups.computeIfAbsent(key, unused -> new Group(number)).size++;
        }
        for (Group group : groups.values()) {
            document = group.first;
            alike = group.size;
            visitor.visit(this);
        }
    }

    @Override
    public int documents() {
        return alike;
    }

    @Override
    public long number(String field) throws IOException {
        NumericDocValues values = numbers.get(field);
        if (values == null) {
            values = DocValues.getNumeric(segment, field);
            numbers.put(field, values);
        }
        return values.advanceExact(document) ? values.longValue() : 0;
    }

    @Override
    public Optional<String> name(String field) throws IOException {
        Names values = names.get(field);
        if (values == null) {
            values = new Names(DocValues.getSorted(segment, field));
            names.put(field, values);
        }
        return values.of(document);
    }

    @Override
    public MutableDocumentFields state(Function<String, ? extends MutableDocumentFields> unpack) throws IOException {
        if (states == null) {
            states = new DocumentStateReader(segment, unpack);
        }
        return requireNonNull(states.of(document));
    }
}
