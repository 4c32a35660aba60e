package org.mailfathom.platform.search.lucene;

import com.google.common.collect.MapMaker;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.IntStream;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.StringHelper;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.search.words.WordForms;

/**
 * Tells of nearly every stem in another language than English that a segment lacks it. Each query word has over a dozen such
 * stems, and to look them all up would take longer than to score the word.
 */
final class ForeignStemFilter {
    /** A segment with more is mostly in other languages. It gets no filter, which would take too long to make. */
    private static final int MAX_STEMS = 100_000;

    private static final int BITS_FOR_A_STEM = 32;
    private static final BytesRef PREFIX = new BytesRef(WordForms.FOREIGN);

    /** By the key of a segment's core, and then by field. */
    private static final ConcurrentMap<Object, Map<String, ForeignStemFilter>> MADE =
            new MapMaker().weakKeys().makeMap();

    /** A bit for the hash of each stem, or null for no filter. */
    private final @Nullable FixedBitSet hashes;

    private ForeignStemFilter(@Nullable FixedBitSet hashes) {
        this.hashes = hashes;
    }

    static ForeignStemFilter of(LeafReader segment, String field) throws IOException {
        Map<String, ForeignStemFilter> byField =
                MADE.computeIfAbsent(segment.getCoreCacheHelper().getKey(), unused -> new ConcurrentHashMap<>());
        ForeignStemFilter filter = byField.get(field);
        if (filter == null) {
            filter = new ForeignStemFilter(
                    hashesOf(Terms.getTerms(segment, field).iterator()));
            byField.put(field, filter);
        }
        return filter;
    }

    /** It is true of any term that is no such stem. */
    boolean mayHave(String term) {
        return hashes == null || !term.startsWith(WordForms.FOREIGN) || hashes.get(bitOf(term.hashCode(), hashes));
    }

    private static @Nullable FixedBitSet hashesOf(TermsEnum terms) throws IOException {
        IntStream.Builder found = IntStream.builder();
        int count = 0;
        BytesRef term = terms.seekCeil(PREFIX) == TermsEnum.SeekStatus.END ? null : terms.term();
        for (; term != null && StringHelper.startsWith(term, PREFIX); term = terms.next()) {
            if (++count > MAX_STEMS) {
                return null;
            }
            found.add(term.utf8ToString().hashCode());
        }
        var hashes = new FixedBitSet(count * BITS_FOR_A_STEM + 1);
        found.build().forEach(hash -> hashes.set(bitOf(hash, hashes)));
        return hashes;
    }

    private static int bitOf(int hash, FixedBitSet hashes) {
        return Math.floorMod(hash, hashes.length());
    }
}
