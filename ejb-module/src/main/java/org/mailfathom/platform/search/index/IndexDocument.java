package org.mailfathom.platform.search.index;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.lucene.document.BinaryDocValuesField;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.SortedDocValuesField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.embedding.DocumentVectors;
import org.mailfathom.platform.search.words.WordSequences;
import org.mailfathom.platform.search.words.WordStemmer;

/** Collects what the index holds of one document, as Lucene's fields. The index stores no text: results are read from the database. */
public final class IndexDocument {
    private static final int MAX_EXACT_LENGTH = 2_000;

    private final List<Field> fields = new ArrayList<>();
    private final Map<String, List<WeightedWords>> words = new LinkedHashMap<>();
    private final WordStemmer stemmer;
    private Map<Long, DocumentVectors> vectors = Map.of();
    private @Nullable MutableDocumentFields documentFields;

    private IndexDocument(WordStemmer stemmer) {
        this.stemmer = stemmer;
    }

    /** Makes a whole document: its key, what its type says of it, and its vectors. */
    public static IndexDocument of(
            long key,
            Consumer<IndexDocument> content,
            Map<Long, DocumentVectors> vectorsByProfile,
            WordStemmer stemmer) {
        var document = new IndexDocument(stemmer);
        document.exact(IndexFields.KEY, String.valueOf(key));
        document.number(IndexFields.KEY, key);
        content.accept(document);

        document.vectors = vectorsByProfile;
        return document;
    }

    /** All but its {@link #wordFields()}. */
    public List<Field> fields() {
        return fields;
    }

    /** Its fields of words. A store derives those of {@link IndexFields#STEMS_OF} from them. */
    public Set<String> wordFields() {
        return words.keySet();
    }

    /** Adds the words of such a field as one sequence, and gives the sum of their weights. With no word it adds none. */
    public int addWords(String field, WordSequences sequences) {
        sequences.begin(IndexFields.STEMS_OF.containsKey(field));
        for (WeightedWords text : words.getOrDefault(field, List.of())) {
            sequences.add(text.text(), text.weight(), text.continues());
            // A subject is mostly in the language of its text, but each file has its own.
            if (field.equals(IndexFields.FILE_TEXT)) {
                sequences.settleLanguages();
            }
        }
        return sequences.end();
    }

    /** It is shared by the documents of one store, so it may be used only within a change. */
    public WordStemmer stemmer() {
        return stemmer;
    }

    /** By the profile's id. Each store has its own fields for them. */
    public Map<Long, DocumentVectors> vectors() {
        return vectors;
    }

    /** The marks of its state, if it has one. */
    public List<String> marks() {
        return documentFields == null ? List.of() : documentFields.marks();
    }

    /**
     * Every document needs this once.
     *
     * @param time orders lists, and equal hits
     * @param passageCharacters about how many would be embedded, for the estimate of the cost
     */
    public void describe(String partition, Instant time, int passageCharacters) {
        exact(IndexFields.PARTITION, partition);
        number(IndexFields.TIME, time.toEpochMilli());
        measure(IndexFields.TIME, time.toEpochMilli());
        number(IndexFields.PASSAGE_CHARACTERS, passageCharacters);
    }

    /** For a type that has a state, with the revision at which the rest of the document last changed. */
    public void state(MutableDocumentFields documentFields, long contentRevision) {
        this.documentFields = documentFields;
        fields.add(new BinaryDocValuesField(IndexFields.STATE, new BytesRef(documentFields.packed())));
        number(IndexFields.CONTENT_REVISION, contentRevision);
    }

    /** A text that bare words find and rank by. The weights are in {@link WeightedWords}. */
    public void text(@Nullable String text, int weight) {
        add(IndexFields.TEXT, text, weight, false);
    }

    /** The next part of the last {@link #text}, with another weight. It must not begin inside a word. */
    public void continueText(String text, int weight) {
        add(IndexFields.TEXT, text, weight, true);
    }

    /** The text of an attached file. It counts for less, and has its own measure of length. */
    public void fileText(String text) {
        words(IndexFields.FILE_TEXT, text);
    }

    /** One of a field's texts, found by its words and phrases. */
    public void words(String field, @Nullable String text) {
        add(field, text, WeightedWords.BODY_WEIGHT, false);
    }

    /** One of a field's values, found only whole. */
    public void exact(String field, String value) {
        fields.add(new StringField(field, Texts.abbreviated(value, MAX_EXACT_LENGTH), Field.Store.NO));
    }

    public void flag(String flag, boolean set) {
        if (set) {
            exact(IndexFields.FLAG, flag);
        }
    }

    /** A number to read back. */
    public void number(String field, long value) {
        fields.add(new NumericDocValuesField(field, value));
    }

    /** A number to find by a range. */
    public void measure(String field, long value) {
        fields.add(new LongPoint(field, value));
    }

    /** A text to read back. */
    public void name(String field, String value) {
        fields.add(new SortedDocValuesField(field, new BytesRef(value)));
    }

    private void add(String field, @Nullable String text, int weight, boolean continues) {
        if (text != null) {
            words.computeIfAbsent(field, unused -> new ArrayList<>()).add(new WeightedWords(text, weight, continues));
        }
    }
}
