package org.mailfathom.platform.search.words;

import com.google.common.base.Suppliers;
import de.danielnaber.jwordsplitter.GermanWordSplitter;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.BytesRefHash;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.ClasspathText;

/** Finds the words within a German compound, with jWordSplitter. Its dictionary is read when the first long German word comes. */
final class GermanCompounds {
    private static final int MIN_PART_LENGTH = 3;
    private static final int MIN_LENGTH = 7;

    /** The splitter's time can double with each further part. */
    private static final int MAX_LENGTH = 42;

    /** A last part must be this long to count after a first part that the dictionary lacks. */
    private static final int MIN_LONE_PART_LENGTH = 6;

    private static final Supplier<GermanCompounds> LOADED = Suppliers.memoize(GermanCompounds::new);

    private final Dictionary dictionary = new Dictionary();
    private final GermanWordSplitter splitter;

    private GermanCompounds() {
        splitter = Uncheck.get(() -> new GermanWordSplitter(true, dictionary));
        splitter.setMinimumWordLength(MIN_PART_LENGTH);
    }

    /** A folded word, each of its parts, and each shorter compound within it. */
    static List<String> wordsIn(String word) {
        return word.length() < MIN_LENGTH || word.length() > MAX_LENGTH
                ? List.of(word)
                : LOADED.get().split(word);
    }

    private synchronized List<String> split(String word) {
        List<String> found = new ArrayList<>(List.of(word));
        List<String> parts = splitter.splitWord(word);
        if (parts.size() > 1) {
            List<Integer> starts = new ArrayList<>();
            int end = 0;
            for (String written : parts) {
                String part = written.toLowerCase(Locale.ROOT);
                int start = word.indexOf(part, end);
                if (start >= 0) {
                    starts.add(start);
                    end = start + part.length();
                    for (int from : starts) {
                        found.add(word.substring(from, end));
                    }
                }
            }
        } else if (!dictionary.contains(word)) {
            // A name comes first in many a compound: Telekomrechnung.
            IntStream.rangeClosed(MIN_PART_LENGTH + 1, word.length() - MIN_LONE_PART_LENGTH)
                    .mapToObj(word::substring)
                    .filter(dictionary::contains)
                    .findFirst()
                    .ifPresent(found::add);
        }
        return found;
    }

    /** The library's words, folded and in both spellings of their umlauts. As bytes they take a quarter of the memory. */
    private static final class Dictionary extends AbstractSet<String> {
        private final BytesRefHash words = new BytesRefHash();

        Dictionary() {
            String list = ClasspathText.of(GermanWordSplitter.class, "wordsGerman.txt");
            for (var word = new WordTokenizer(list.replaceAll("(?m)^#.*", "")); word.next(); ) {
                words.add(new BytesRef(word.folded()));
                if (word.transcribed() instanceof String transcribed) {
                    words.add(new BytesRef(transcribed));
                }
            }
        }

        @Override
        public boolean contains(@Nullable Object word) {
            return word instanceof String text && words.find(new BytesRef(text)) >= 0;
        }

        @Override
        public Iterator<String> iterator() {
            return IntStream.range(0, size())
                    .mapToObj(number -> words.get(number, new BytesRef()).utf8ToString())
                    .iterator();
        }

        @Override
        public int size() {
            return words.size();
        }
    }
}
