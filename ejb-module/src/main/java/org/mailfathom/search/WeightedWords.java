package org.mailfathom.search;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.util.Iterator;
import java.util.function.ObjIntConsumer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.TermFrequencyAttribute;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.index.IndexOptions;
import org.jspecify.annotations.Nullable;
import org.mailfathom.query.Words;

/**
 * The stems of several texts as one field, each counted by the weight of where it stands (BM25F). Words in the subject
 * and in the text then share one saturation, and one measure of length.
 */
final class WeightedWords {
    /** Of a word in the mail's own text. */
    static final int USUAL = 4;

    private static final FieldType TYPE = new FieldType();

    static {
        TYPE.setIndexOptions(IndexOptions.DOCS_AND_FREQS);
        TYPE.freeze();
    }

    private final Multiset<String> words = LinkedHashMultiset.create(256);

    void add(@Nullable String text, int weight) {
        for (var walk = new Words(requireNonNullElse(text, "")); walk.next(); ) {
            words.add(walk.folded(), weight);
        }
    }

    /** A stem comes once for each of its forms. */
    void forEach(Stems stems, ObjIntConsumer<String> stemAndCount) {
        words.forEachEntry((word, count) -> stemAndCount.accept(stems.of(word), count));
    }

    int length() {
        return words.size();
    }

    Field as(String name, Stems stems) {
        Iterator<Multiset.Entry<String>> entries = words.entrySet().iterator();
        return new Field(
                name,
                new TokenStream() {
                    private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
                    private final TermFrequencyAttribute frequency = addAttribute(TermFrequencyAttribute.class);

                    @Override
                    public boolean incrementToken() {
                        clearAttributes();
                        if (!entries.hasNext()) {
                            return false;
                        }
                        Multiset.Entry<String> entry = entries.next();
                        term.append(stems.of(entry.getElement()));
                        frequency.setTermFrequency(entry.getCount());
                        return true;
                    }
                },
                TYPE);
    }
}
