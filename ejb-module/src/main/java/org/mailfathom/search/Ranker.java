package org.mailfathom.search;

import com.google.common.collect.Iterables;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;
import org.mailfathom.embedding.Embeddings;
import org.mailfathom.embedding.Profile;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Refusal;
import org.mailfathom.models.ModelFault;

/** Ranks what one search finds: it reads the query, mends its typos, asks for its meaning, and says how that went. */
@Component
public final class Ranker {
    /**
     * A search, ranked.
     *
     * @param backlog how many emails in scope are not embedded; absent where none will be
     */
    record Ranked(
            Relevance relevance,
            Highlights highlights,
            Map<String, String> corrections,
            long profileId,
            @Nullable Integer backlog,
            List<String> warnings) {
        boolean hybrid() {
            return profileId != 0;
        }

        SearchCursor cursorAt(Relevance.Place last) {
            return new SearchCursor(last, relevance.scale(), corrections, profileId);
        }
    }

    private final Embeddings embeddings;

    @Inject
    public Ranker(Embeddings embeddings) {
        this.embeddings = embeddings;
    }

    Ranked rank(Finder.Inquiry inquiry, boolean byMeaningToo, @Nullable SearchCursor earlier) throws IOException {
        IndexView view = inquiry.view();
        Wish wish = Wish.of(inquiry.criterion());
        Query strict = inquiry.queryFor(wish.strict());
        Query scope = IndexQuery.within(inquiry.scope(), inquiry.scope().folders());
        Optional<Profile> serving = embeddings.usable(Profile.Standing.SERVING);
        Predicate<String> isAWord = word ->
                serving.filter(profile -> embeddings.isAWord(profile, word)).isPresent();

        var typos = new Typos(view, scope);
        Map<String, String> corrections = earlier != null
                ? new LinkedHashMap<>(earlier.corrections())
                : typos.correctionsOf(
                        wish.singleWords().stream().filter(isAWord.negate()).toList());
        // Nonsense lies near to some rare word, and for the local model near to other nonsense.
        boolean nonsense = corrections.size() < wish.singleWords().size() && !hasAKnownWord(wish, typos, isAWord);
        if (nonsense && earlier == null) {
            corrections.clear();
        }
        List<String> warnings = new ArrayList<>();
        corrections.forEach((typed, meant) -> warnings.add(typed + " was also searched as " + meant + "."));

        boolean hybrid = byMeaningToo && serving.isPresent();
        Embeddings.Meaning meaning = null;
        try {
            // A provider's model may know a language that the mailbox does not.
            if (hybrid
                    && !wish.bare().isEmpty()
                    && (!serving.get().geometry().isLocal()
                            || (!nonsense && !wish.singleWords().isEmpty()))) {
                meaning = embeddings.meaningOf(
                        serving.get(),
                        String.join(" ", Iterables.concat(List.of(wish.typed()), corrections.values())),
                        earlier != null);
            } else if (hybrid) {
                embeddings.requireAvailable(serving.get());
            }
        } catch (ModelFault fault) {
            hybrid = false;
            warnings.add(fault.getMessage() + " This search went by words alone.");
        }
        long profileId = hybrid ? serving.orElseThrow().id() : 0;
        if (earlier != null && earlier.profileId() != profileId) {
            throw Refusal.invalidCursor();
        }
        Relevance.Scale scale = earlier == null ? null : earlier.scale();
        var weighing = new Weighing(view, scope, wish, corrections.values(), scale == null ? null : scale.statistics());
        return new Ranked(
                view.rank(new Relevance.Search(strict, wish, weighing, meaning, scale)),
                new Highlights(wish, corrections.values()),
                corrections,
                profileId,
                serving.isPresent()
                        ? view.count(Backlog.lackingVectors(scope, serving.get().id()))
                        : null,
                warnings);
    }

    private static boolean hasAKnownWord(Wish wish, Typos typos, Predicate<String> isAWord) throws IOException {
        for (String word : wish.singleWords()) {
            if ((word.length() > 2 && isAWord.test(word)) || typos.countOf(word, 1) > 0) {
                return true;
            }
        }
        return false;
    }
}
