package org.mailfathom.platform.search.lucene;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.SmallFloat;
import org.mailfathom.platform.search.index.IndexDocument;
import org.mailfathom.platform.search.index.IndexFields;
import org.mailfathom.platform.search.index.WeightedWords;
import org.mailfathom.platform.search.words.WordSequences;
import org.mailfathom.platform.search.words.WordStemmer;

/** Whenever Lucene flushes and merges, the index holds exactly each document's words, positions, stems and length. */
class WordBufferProperties {
    private static final List<String> WORDS = List.of(
            "run",
            "Runs",
            "RUNNING",
            "a",
            "0",
            "00",
            "z9",
            "café",
            "cafe",
            "internationalization",
            "internationally",
            "abcdefghijkl",
            "abcdefghijklm",
            "東京",
            "Straße",
            "Müller",
            "Mueller",
            "und die Stromrechnung",
            "договора",
            "1234 5678",
            "12345678",
            "…",
            "it's",
            "x".repeat(70));

    enum Then {
        NOTHING,
        FLUSH_BY_ANOTHER,
        FLUSH_AND_CLEAR
    }

    record Step(long key, List<WeightedWords> texts, String title, Then then) {}

    @Provide
    Arbitrary<List<Step>> steps() {
        Arbitrary<String> text =
                Arbitraries.of(WORDS).list().ofMaxSize(40).map(words -> String.join(" ", words) + "\n");
        Arbitrary<WeightedWords> weighted = Combinators.combine(
                        text, Arbitraries.of(1, 4, 12), Arbitraries.of(true, false))
                .as(WeightedWords::new);
        Arbitrary<Then> then = Arbitraries.frequency(
                Tuple.of(10, Then.NOTHING), Tuple.of(1, Then.FLUSH_BY_ANOTHER), Tuple.of(1, Then.FLUSH_AND_CLEAR));
        return Combinators.combine(
                        Arbitraries.longs().between(1, 30), weighted.list().ofMaxSize(4), text, then)
                .as(Step::new)
                .list()
                .ofMaxSize(50);
    }

    @Property(tries = 60, seed = "21")
    void theIndexHoldsWhatWasPut(@ForAll("steps") List<Step> steps, @ForAll boolean merged) throws IOException {
        var words = new WordBuffer();
        Map<Long, Map<String, List<Integer>>> expected = new HashMap<>();
        try (var directory = new ByteBuffersDirectory();
                var lucene = new IndexWriter(directory, new IndexWriterConfig().setCodec(new WordBufferCodec(words)))) {
            for (Step step : steps) {
                new LuceneWriter(lucene, words).put(step.key(), documentOf(step));
                expected.put(step.key(), postingsOf(step));
                if (step.then() != Then.NOTHING) {
                    lucene.flush();
                }
                if (step.then() == Then.FLUSH_AND_CLEAR) {
                    words.clear();
                }
            }
            if (merged) {
                lucene.forceMerge(1);
            }
            lucene.commit();
            try (var reader = DirectoryReader.open(directory)) {
                assertThat(postingsIn(reader)).isEqualTo(expected);
            }
        }
    }

    private static IndexDocument documentOf(Step step) {
        return IndexDocument.of(
                step.key(),
                document -> {
                    document.words("title", step.title());
                    for (WeightedWords text : step.texts()) {
                        if (text.continues()) {
                            document.continueText(text.text(), text.weight());
                        } else {
                            document.text(text.text(), text.weight());
                        }
                    }
                },
                Map.of(),
                new WordStemmer());
    }

    /** The positions of each word, the frequency of each stem, and the length as a norm, as the document has them by itself. */
    private static Map<String, List<Integer>> postingsOf(Step step) {
        ListMultimap<String, Integer> postings = ArrayListMultimap.create();
        Multiset<String> stems = HashMultiset.create();
        IndexDocument document = documentOf(step);
        for (String field : document.wordFields()) {
            var alone = new WordSequences(new WordStemmer());
            int length = document.addWords(field, alone);
            int position = -1;
            for (int token : Arrays.copyOf(alone.tokens(), alone.length())) {
                position += WordSequences.advances(token) ? 1 : 0;
                if (WordSequences.wordOf(token) != WordSequences.NONE) {
                    postings.put(field + ":" + alone.vocabulary.textOf(WordSequences.wordOf(token)), position);
                }
                if (field.equals(IndexFields.TEXT) && alone.stemOf(token) != WordSequences.NONE) {
                    stems.add(alone.vocabulary.textOf(alone.stemOf(token)), token & WordSequences.WEIGHT_MASK);
                }
            }
            if (field.equals(IndexFields.TEXT) && length > 0) {
                postings.put("length", (int) SmallFloat.intToByte4(length));
            }
        }
        stems.forEachEntry((stem, count) -> postings.put("stems:" + stem, count));
        return new HashMap<>(Multimaps.asMap(postings));
    }

    private static Map<Long, Map<String, List<Integer>>> postingsIn(DirectoryReader reader) throws IOException {
        Map<Long, Map<String, List<Integer>>> found = new HashMap<>();
        for (LeafReaderContext leaf : reader.leaves()) {
            LeafReader segment = leaf.reader();
            NumericDocValues keys = segment.getNumericDocValues(IndexFields.KEY);
            for (int document = keys.nextDoc(); document != DocIdSetIterator.NO_MORE_DOCS; document = keys.nextDoc()) {
                if (segment.getLiveDocs() == null || segment.getLiveDocs().get(document)) {
                    found.put(keys.longValue(), postingsIn(segment, document));
                }
            }
        }
        return found;
    }

    private static Map<String, List<Integer>> postingsIn(LeafReader segment, int document) throws IOException {
        ListMultimap<String, Integer> found = ArrayListMultimap.create();
        for (String field : List.of("title", IndexFields.TEXT, IndexFields.STEMS)) {
            Terms all = Terms.getTerms(segment, field);
            TermsEnum terms = all.iterator();
            for (BytesRef term = terms.next(); term != null; term = terms.next()) {
                PostingsEnum postings = terms.postings(null, PostingsEnum.POSITIONS);
                String name = field + ":" + term.utf8ToString();
                if (postings.advance(document) != document) {
                    continue;
                }
                if (all.hasPositions()) {
                    for (int left = postings.freq(); left > 0; left--) {
                        found.put(name, postings.nextPosition());
                    }
                } else {
                    found.put(name, postings.freq());
                }
            }
        }
        if (segment.getNormValues(IndexFields.STEMS) instanceof NumericDocValues norms
                && norms.advanceExact(document)) {
            found.put("length", (int) norms.longValue());
        }
        return new HashMap<>(Multimaps.asMap(found));
    }
}
