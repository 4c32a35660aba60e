package org.mailfathom.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.mailfathom.embedding.Vectors;
import org.mailfathom.kernel.Json;
import org.mailfathom.query.Words;

/** Writes the emails of one change in bulk. They go as the words that we have made of them, so that both stores find the same. */
final class OpenSearchWriter implements IndexStore.Writer {
    static final String VERSION = "version";
    static final String MARKS = "marks";

    private static final long NO_EMAIL = -1;
    private static final int BULK_BYTES = 4 << 20;
    private static final int NEWER_IS_THERE = 409;

    private final OpenSearchLine line;
    private final Stems stemmer;
    private final String index;
    private final LongSupplier versions;
    private final ByteArrayOutputStream bulk = new ByteArrayOutputStream();
    private long version;
    private boolean wroteAny;

    OpenSearchWriter(OpenSearchLine line, Stems stemmer, String index, LongSupplier versions) {
        this.stemmer = stemmer;
        this.line = line;
        this.index = index;
        this.versions = versions;
    }

    static String lengthOf(String stemsField) {
        return stemsField + "_length";
    }

    static String madeAt(long profileId) {
        return "madeAt_" + profileId;
    }

    @Override
    public void beforeReading() {
        version = versions.getAsLong();
    }

    @Override
    public void put(long key, Consumer<IndexFields> email) throws IOException {
        ObjectNode document = Json.MAPPER.createObjectNode().put(VERSION, version);
        email.accept(new Fields(document, stemmer));
        add(List.of(head("index", key), document));
    }

    @Override
    public void delete(long key) throws IOException {
        if (key != NO_EMAIL) {
            add(List.of(head("delete", key)));
        }
    }

    /** Searches see all of it on return. Gives the version that the index has at least from now on, or 0 if there was nothing. */
    long finish() throws IOException {
        if (!wroteAny && bulk.size() == 0) {
            return 0;
        }
        // A deletion leaves no version behind, so one entry that is no email keeps it.
        add(List.of(head("index", NO_EMAIL), Map.of(VERSION, version, EmailDocument.KEY, NO_EMAIL)));
        send();
        line.call("POST", index + "/_refresh", null);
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
        if (bulk.size() > BULK_BYTES) {
            send();
        }
    }

    private void send() throws IOException {
        if (bulk.size() == 0) {
            return;
        }
        JsonNode answer = line.postLines(
                index + "/_bulk?require_alias=true&timeout=20s&filter_path=items.*.status,items.*.error",
                bulk.toByteArray());
        bulk.reset();
        wroteAny = true;
        for (JsonNode item : answer.required("items")) {
            int status = item.findPath("status").asInt();
            if (status != NEWER_IS_THERE && item.findValue("error") instanceof JsonNode error) {
                throw new OpenSearchLine.Refused(status, error);
            }
        }
    }

    private record Fields(ObjectNode document, Stems stemmer) implements IndexFields {
        @Override
        public void exact(String field, String value) {
            document.withArrayProperty(OpenSearchQuery.nameOf(field)).add(value);
        }

        @Override
        public void words(String field, String text) {
            var words = new StringJoiner(" ");
            for (var walk = new Words(text); walk.next(); ) {
                words.add(OpenSearchQuery.tokenOf(walk.folded()));
            }
            exact(field, words.toString());
        }

        @Override
        public void stems(String field, WeightedWords words) {
            if (words.length() > 0) {
                var counted = new StringJoiner(" ");
                words.forEach(stemmer, (stem, count) -> counted.add(OpenSearchQuery.tokenOf(stem) + "|" + count));
                document.put(field, counted.toString()).put(lengthOf(field), words.length());
            }
        }

        @Override
        public void number(String field, long value) {
            document.put(field, value);
        }

        @Override
        public void measure(String field, long value) {
            number(field, value);
        }

        @Override
        public void name(String field, String value) {
            document.put(field, value);
        }

        @Override
        public void standing(Standing standing) {
            name(EmailDocument.STANDING, standing.packed());
            standing.marks().forEach(mark -> exact(MARKS, mark));
        }

        @Override
        public void vectors(long profileId, byte[] vectors) {
            if (vectors.length > Long.BYTES) {
                document.put(OpenSearchQuery.nameOf(EmailDocument.vectors(profileId)), vectors)
                        .put(madeAt(profileId), Vectors.madeAt(vectors, 0));
            }
        }
    }
}
