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
import java.util.stream.Stream;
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

    // Of a word that is itself in the dictionary. With shorter halves, Beispiel would be a compound.
    private static final int MIN_FIRST_HALF_LENGTH = 4;
    private static final int MIN_LAST_HALF_LENGTH = 5;

    /** A part must be this long to count beside one that the dictionary lacks. */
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
        } else if (dictionary.contains(word)) {
            addHalves(word, found);
        } else {
            addLoneParts(word, found);
        }
        return found;
    }

    /** The splitter leaves a compound whole if the dictionary has it, as it has Lieferschein. */
    private void addHalves(String word, List<String> found) {
        for (int at = MIN_FIRST_HALF_LENGTH; at <= word.length() - MIN_LAST_HALF_LENGTH; at++) {
            if (dictionary.contains(word.substring(0, at)) && dictionary.contains(word.substring(at))) {
                found.add(word.substring(0, at));
                found.add(word.substring(at));
            }
        }
    }

    /** Many a compound has a name or a foreign word for a part: Telekomrechnung, Vertragsupgrade. */
    private void addLoneParts(String word, List<String> found) {
        int[] lengths = IntStream.iterate(
                        word.length() - MIN_PART_LENGTH - 1,
                        length -> length >= MIN_LONE_PART_LENGTH,
                        length -> length - 1)
                .toArray();
        addFirstKnown(IntStream.of(lengths).mapToObj(length -> word.substring(0, length)), found);
        addFirstKnown(IntStream.of(lengths).mapToObj(length -> word.substring(word.length() - length)), found);
    }

    private void addFirstKnown(Stream<String> parts, List<String> found) {
        parts.filter(dictionary::contains).findFirst().ifPresent(found::add);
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
