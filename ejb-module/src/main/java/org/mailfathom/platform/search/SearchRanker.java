package org.mailfathom.platform.search;

import com.google.common.collect.Iterables;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.embedding.EmbeddingProfile;
import org.mailfathom.platform.embedding.EmbeddingService;
import org.mailfathom.platform.models.ModelException;
import org.mailfathom.platform.search.index.HybridRanking;
import org.mailfathom.platform.search.index.SearchIndexReader;
import org.mailfathom.platform.search.index.TermWeights;
import org.mailfathom.platform.search.query.RankedQuery;
import org.mailfathom.platform.search.query.SearchQueryNode;

/** Ranks what one search finds. It reads the query, corrects its typos, embeds it, and reports what it could not do. */
@Component
public final class SearchRanker {
    /** The most warnings about a query and its scope that one result shows. */
    public static final int MAX_WARNINGS = 10;

    /**
     * One search in one view of an index.
     *
     * @param scope all that the caller may see. Statistics and corrections come from this alone
     * @param translator makes the query for a criterion, within the scope and the call's filters
     */
    public record Search(
            SearchableDocumentType type,
            SearchIndexReader view,
            Query scope,
            SearchQueryNode criterion,
            Function<SearchQueryNode, Query> translator) {}

    /**
     * A search, ranked.
     *
     * @param profileId of the vectors that it uses, or 0 for none
     * @param meaning the query's, if it was embedded
     * @param unembedded counts the documents in scope that lack vectors; absent where none will get any
     */
    public record Ranked(
            HybridRanking ranking,
            QueryHighlighter highlighter,
            Map<String, String> corrections,
            long profileId,
            EmbeddingService.@Nullable QueryEmbedding meaning,
            @Nullable IntSupplier unembedded,
            List<String> warnings) {
        /** It must be asked while the index's view is open. */
        public @Nullable Integer backlog() {
            return unembedded == null ? null : unembedded.getAsInt();
        }

        public boolean hybrid() {
            return profileId != 0;
        }

        public SearchCursor cursorAt(HybridRanking.RankedHit last) {
            return new SearchCursor(last, ranking.scale(), corrections, profileId);
        }

        /** No sealed cursor of this search is longer. */
        public int cursorLength() {
            return 200
                    + 8 * ranking.scale().statistics().documentFrequencies().size()
                    + 2 * Json.store(corrections).length;
        }
    }

    @Inject
    EmbeddingService embeddings;

    /** A later page goes by meaning if the first one did. */
    public Ranked rank(Search search, boolean byMeaningToo, @Nullable SearchCursor earlier) throws IOException {
        SearchIndexReader reader = search.view();
        RankedQuery query =
                RankedQuery.of(search.criterion(), search.type().framingWords(), reader.stemsWithin(search.scope()));
        Query strict = search.translator().apply(query.strict());
        Optional<EmbeddingProfile> serving = embeddings
                .serving()
                .filter(profile -> profile.covers(search.type().name()));
        Predicate<String> isAWord = word ->
                serving.filter(profile -> embeddings.isAWord(profile, word)).isPresent();

        var typos = new TypoCorrector(reader, search.scope(), query.words());
        Map<String, String> corrections = earlier != null
                ? new LinkedHashMap<>(earlier.corrections())
                : typos.correctionsOf(
                        query.singleWords().stream().filter(isAWord.negate()).toList());
        // Nonsense is neither corrected nor embedded: it is always close to some rare word, and to other nonsense.
        boolean nonsense = corrections.size() < query.singleWords().size() && !hasAKnownWord(query, typos, isAWord);
        if (nonsense && earlier == null) {
            corrections.clear();
        }
        List<String> warnings = new ArrayList<>();
        corrections.forEach((typed, meant) -> warnings.add(typed + " was also searched as " + meant + "."));

        boolean hybrid = (earlier == null ? byMeaningToo : earlier.profileId() != 0) && serving.isPresent();
        EmbeddingService.QueryEmbedding meaning = null;
        try {
            // Another model may know a language that none of the documents is written in.
            if (hybrid
                    && !query.bare().isEmpty()
                    && (!serving.get().model().isBundled() || hasAnEnglishWord(query, corrections, isAWord))) {
                meaning = embeddings.embedQuery(
                        serving.get(),
                        String.join(" ", Iterables.concat(List.of(query.typed()), corrections.values())),
                        earlier != null);
            } else if (hybrid) {
                embeddings.requireAvailable(serving.get());
            }
        } catch (ModelException failure) {
            hybrid = false;
            warnings.add(failure.getMessage() + " This search went by words alone.");
        }
        long profileId = hybrid ? serving.orElseThrow().id() : 0;
        if (earlier != null && earlier.profileId() != profileId) {
            throw Refusal.invalidCursor();
        }

        HybridRanking.Scale scale = earlier == null ? null : earlier.scale();
        var weights = new TermWeights(
                reader,
                search.scope(),
                query,
                corrections.values(),
                search.type().rankingOptions(),
                scale == null ? null : scale.statistics());
        return new Ranked(
                reader.rank(new HybridRanking.Request(
                        strict, query, weights, meaning, search.type().rankingOptions(), scale)),
                new QueryHighlighter(query, corrections.values()),
                corrections,
                profileId,
                meaning,
                serving.isPresent()
                        ? () -> Uncheck.get(() -> reader.count(BackgroundEmbedder.lackingVectors(
                                search.type(), search.scope(), serving.get().id())))
                        : null,
                warnings);
    }

    /** To the bundled model, all numbers are much alike, and so are all the words of another language. */
    private static boolean hasAnEnglishWord(
            RankedQuery query, Map<String, String> corrections, Predicate<String> isAWord) {
        return Stream.concat(query.singleWords().stream(), corrections.values().stream())
                .anyMatch(word -> word.length() > 2 && Character.isLetter(word.charAt(0)) && isAWord.test(word));
    }

    private static boolean hasAKnownWord(RankedQuery query, TypoCorrector typos, Predicate<String> isAWord)
            throws IOException {
        for (String word : query.singleWords()) {
            if ((word.length() > 2 && isAWord.test(word)) || typos.countOf(word, 1) > 0) {
                return true;
            }
        }
        return false;
    }
}
