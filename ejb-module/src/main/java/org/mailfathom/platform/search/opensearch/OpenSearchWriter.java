package org.mailfathom.platform.search.opensearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.LongSupplier;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.SortedDocValuesField;
import org.apache.lucene.document.StringField;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.embedding.DocumentVectors;
import org.mailfathom.platform.embedding.VectorCodec;
import org.mailfathom.platform.search.index.IndexDocument;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.IndexStore;
import org.mailfathom.platform.search.index.VectorFields;
import org.mailfathom.platform.search.words.WordSequences;

/** Writes the documents of one change in bulk. They go as the words that we have made of them, so that both stores find the same. */
final class OpenSearchWriter implements IndexStore.Writer {
    static final String VERSION = "version";
    static final String MARKS = "marks";

    private static final long VERSION_MARKER = -1;
    private static final int MAX_BULK_BYTES = 4 << 20;
    private static final int VERSION_CONFLICT = 409;

    private final OpenSearchClient client;
    private final String index;
    private final LongSupplier versions;
    private final ByteArrayOutputStream bulk = new ByteArrayOutputStream();
    private long version;
    private boolean wroteAny;
    private @Nullable WordSequences words;

    OpenSearchWriter(OpenSearchClient client, String index, LongSupplier versions) {
        this.client = client;
        this.index = index;
        this.versions = versions;
    }

    static String lengthOf(String stemsField) {
        return stemsField + "_length";
    }

    /** The field that holds the time at which the vectors in another were made. */
    static String madeAt(String vectorsField) {
        return vectorsField.replace("vectors.", "madeAt_");
    }

    @Override
    public void beforeReading() {
        version = versions.getAsLong();
    }

    @Override
    public void put(long key, IndexDocument document) throws IOException {
        ObjectNode json = Json.MAPPER.createObjectNode().put(VERSION, version);
        for (Field field : document.fields()) {
            translate(field, json);
        }
        document.wordFields().forEach(field -> putWords(field, document, json));
        document.vectors().forEach((profileId, vectors) -> putVectors(profileId, vectors, json));
        document.marks().forEach(mark -> json.withArrayProperty(MARKS).add(mark));
        add(List.of(head("index", key), json));
    }

    @Override
    public void delete(long key) throws IOException {
        if (key != VERSION_MARKER) {
            add(List.of(head("delete", key)));
        }
    }

    /** Searches see all of it on return. Gives the version that the index has at least from now on, or 0 if there was nothing. */
    long finish() throws IOException {
        if (!wroteAny && bulk.size() == 0) {
            return 0;
        }
        // A deletion leaves no version behind, so one entry that is no document keeps it.
        add(List.of(head("index", VERSION_MARKER), Map.of(VERSION, version, IndexFields.KEY, VERSION_MARKER)));
        send();
        client.call("POST", index + "/_refresh", null);
        return version;
    }

    private Object head(String verb, long key) {
        return Map.of(verb, Map.of("_id", String.valueOf(key), "version", version, "version_type", "external"));
    }

    private void add(List<Object> lines) throws IOException {
        for (Object one : lines) {
            bulk.writeBytes(Json.store(one));
            bulk.write('\n');
        }
        if (bulk.size() > MAX_BULK_BYTES) {
            send();
        }
    }

    private void send() throws IOException {
        if (bulk.size() == 0) {
            return;
        }
        JsonNode answer = client.postLines(
                index + "/_bulk?require_alias=true&timeout=20s&filter_path=items.*.status,items.*.error",
                bulk.toByteArray());
        bulk.reset();
        wroteAny = true;
        for (JsonNode item : answer.required("items")) {
            int status = item.findPath("status").asInt();
            if (status != VERSION_CONFLICT && item.findValue("error") instanceof JsonNode error) {
                throw new OpenSearchClient.ErrorResponseException(status, error);
            }
        }
    }

    private static void translate(Field field, ObjectNode json) {
        String name = OpenSearchQueries.nameOf(field.name());
        if (field.numericValue() != null) {
            json.put(name, field.numericValue().longValue());
        } else if (field instanceof StringField) {
            json.withArrayProperty(name).add(field.stringValue());
        } else if (field instanceof SortedDocValuesField || name.equals(IndexFields.STATE)) {
            json.put(name, field.binaryValue().utf8ToString());
        }
    }

    /** A flag stands for each of the {@link VectorFields}. */
    private static void putVectors(long profileId, DocumentVectors vectors, ObjectNode json) {
        String field = IndexFields.vectors(profileId);
        json.withArrayProperty(IndexFields.FLAG).add(field);
        if (vectors.whole()) {
            json.withArrayProperty(IndexFields.FLAG).add(VectorFields.whole(profileId));
        }
        if (vectors.packed().length > Long.BYTES) {
            json.put(OpenSearchQueries.nameOf(field), vectors.packed())
                    .put(madeAt(field), VectorCodec.madeAt(vectors.packed(), 0));
        }
    }

    /** Writes each text as a value. The index's analyzer parts the words at spaces, and the spellings of one word at a bar. */
    private void putWords(String field, IndexDocument document, ObjectNode json) {
        if (words == null) {
            words = new WordSequences(document.stemmer());
        }
        words.clear();
        int length = document.addWords(field, words);
        String stemsField = IndexFields.STEMS_OF.get(field);
        var texts = new StringBuilder();
        Multiset<String> stems = LinkedHashMultiset.create();
        for (int at = 0; at < words.length(); at++) {
            int token = words.tokens()[at];
            if (token == WordSequences.GAP) {
                texts.append('\n');
            } else if (WordSequences.wordOf(token) != WordSequences.NONE) {
                texts.append(WordSequences.advances(token) ? ' ' : '|')
                        .append(OpenSearchQueries.tokenOf(words.vocabulary.textOf(WordSequences.wordOf(token))));
            }
            if (stemsField != null && words.stemOf(token) != WordSequences.NONE) {
                stems.add(words.vocabulary.textOf(words.stemOf(token)), token & WordSequences.WEIGHT_MASK);
            }
        }
        Splitter.on('\n').split(texts).forEach(json.withArrayProperty(OpenSearchQueries.nameOf(field))::add);
        if (stemsField != null && length > 0) {
            putStems(OpenSearchQueries.nameOf(stemsField), stems, length, json);
        }
    }

    /** Writes each as {@code stem|count}. */
    private static void putStems(String name, Multiset<String> stems, int length, ObjectNode json) {
        var counted = new StringJoiner(" ");
        stems.forEachEntry((stem, count) -> counted.add(OpenSearchQueries.tokenOf(stem) + "|" + count));
        json.put(name, counted.toString()).put(lengthOf(name), length);
    }
}
