package org.mailfathom.platform.search.lucene;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.TermFrequencyAttribute;
import org.apache.lucene.codecs.FieldsConsumer;
import org.apache.lucene.codecs.NormsProducer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.index.Fields;
import org.apache.lucene.index.FilterLeafReader;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.search.index.IndexDocument;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.words.WordSequences;

/**
 * Holds the words of the documents that Lucene has yet to flush. Lucene's own buffer looks each word up once for its
 * positions and once for its stem, and scatters what it writes over the memory, which takes three times as long.
 *
 * <p>In place of a field's words, Lucene gets one term that names their sequence. So it still numbers and deletes the
 * documents, and keeps their lengths. When it flushes, {@link WordBufferCodec} writes the real terms.
 */
final class WordBuffer {
    /** About 16,000 mails. A token takes 4 bytes, and as many again during a flush. */
    private static final int MAX_TOKENS = 6_500_000;

    private static final long MAX_VOCABULARY_BYTES = 16 << 20;
    private static final int MANY_TOKENS = 100_000;
    private static final FieldType WORDS = typeOf(IndexOptions.DOCS_AND_FREQS_AND_POSITIONS, false);
    private static final FieldType STEMS = typeOf(IndexOptions.DOCS_AND_FREQS, true);

    private @Nullable WordSequences sequences;

    /** Takes a document's words, and gives the fields that stand for them. */
    synchronized List<Field> add(IndexDocument document) {
        if (sequences == null) {
            sequences = new WordSequences(document.stemmer());
        }
        List<Field> fields = new ArrayList<>();
        for (String field : document.wordFields()) {
            int sequence = sequences.count();
            int weights = document.addWords(field, sequences);
            if (weights > 0) {
                fields.add(new Placeholder(field, WORDS, sequence, 1));
                if (IndexFields.STEMS_OF.get(field) instanceof String stems) {
                    // Lucene takes the sum of the frequencies as the field's length.
                    fields.add(new Placeholder(stems, STEMS, sequence, weights));
                }
            }
        }
        return fields;
    }

    /** It should be flushed after the change under way. */
    boolean isFull() {
        return share() > 0.9;
    }

    /** It must be flushed now. */
    boolean isOverfull() {
        return share() > 1;
    }

    /** Whether it holds the words of hundreds of documents. */
    synchronized boolean holdsMany() {
        return sequences != null && sequences.length() >= MANY_TOKENS;
    }

    /** Call it only once Lucene has flushed all that was added. After many words more will follow, so it then keeps its vocabulary and its memory. */
    synchronized void clear() {
        if (sequences != null && holdsMany() && sequences.vocabulary.bytesUsed() < MAX_VOCABULARY_BYTES / 2) {
            sequences.clear();
        } else {
            release();
        }
    }

    /** Like {@link #clear}, and keeps nothing. */
    synchronized void release() {
        sequences = null;
    }

    /** Writes a new segment's fields, with the real terms in place of the placeholders. No document is added meanwhile. */
    synchronized void write(Fields buffered, FieldsConsumer files, NormsProducer norms) throws IOException {
        files.write(
                new FilterLeafReader.FilterFields(buffered) {
                    @Override
                    public @Nullable Terms terms(String field) throws IOException {
                        Terms terms = super.terms(field);
                        // Only the fields of words and of stems have frequencies.
                        return terms == null || !terms.hasFreqs()
                                ? terms
                                : new FilterLeafReader.FilterTerms(terms) {
                                    @Override
                                    public TermsEnum iterator() throws IOException {
                                        return invert(terms);
                                    }
                                };
                    }
                },
                norms);
    }

    private synchronized double share() {
        return sequences == null
                ? 0
                : Math.max(
                        (double) sequences.length() / MAX_TOKENS,
                        (double) sequences.vocabulary.bytesUsed() / MAX_VOCABULARY_BYTES);
    }

    /** The placeholders come in the order of their sequences, which is that of their documents. */
    private TermsEnum invert(Terms placeholders) throws IOException {
        IntStream.Builder documents = IntStream.builder();
        IntStream.Builder numbers = IntStream.builder();
        TermsEnum terms = placeholders.iterator();
        PostingsEnum postings = null;
        for (BytesRef term = terms.next(); term != null; term = terms.next()) {
            postings = terms.postings(postings, PostingsEnum.NONE);
            documents.add(postings.nextDoc());
            numbers.add(HexFormat.fromHexDigits(term.utf8ToString()));
        }
        return new InvertedWords(
                requireNonNull(sequences, "The words of a new segment are gone"),
                documents.build().toArray(),
                numbers.build().toArray(),
                !placeholders.hasPositions());
    }

    private static FieldType typeOf(IndexOptions options, boolean hasLength) {
        var type = new FieldType();
        type.setIndexOptions(options);
        type.setOmitNorms(!hasLength);
        type.freeze();
        return type;
    }

    private static final class Placeholder extends Field {
        private final int frequency;

        Placeholder(String name, FieldType type, int sequence, int frequency) {
            super(name, HexFormat.of().toHexDigits(sequence), type);
            this.frequency = frequency;
        }

        @Override
        public TokenStream tokenStream(Analyzer unused, @Nullable TokenStream reuse) {
            OneTerm stream = reuse instanceof OneTerm earlier ? earlier : new OneTerm();
            stream.pending = this;
            return stream;
        }
    }

    private static final class OneTerm extends TokenStream {
        private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
        private final TermFrequencyAttribute frequency = addAttribute(TermFrequencyAttribute.class);
        private @Nullable Placeholder pending;

        @Override
        public boolean incrementToken() {
            if (pending == null) {
                return false;
            }
            clearAttributes();
            term.append(pending.stringValue());
            frequency.setTermFrequency(pending.frequency);
            pending = null;
            return true;
        }
    }
}
