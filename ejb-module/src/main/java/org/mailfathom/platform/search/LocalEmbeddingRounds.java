package org.mailfathom.platform.search;

import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.Query;
import org.mailfathom.platform.blobs.BlobSweeper;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.embedding.EmbeddingProfile;
import org.mailfathom.platform.embedding.LocalEmbedder;
import org.mailfathom.platform.models.LocalEmbeddingModel;
import org.mailfathom.platform.search.index.IndexQueries;
import org.mailfathom.platform.search.index.VectorFields;

/**
 * Chooses what the local model embeds next, and for how long. A round ends with one commit and one change of the index. In a large
 * backlog, every document gets its first passage before any gets the rest, so that all are found by meaning early.
 */
@Component
public final class LocalEmbeddingRounds {
    /** No more new documents than this are embedded whole at once. */
    private static final int SMALL_BACKLOG = 64;

    private static final int MIN_SECONDS = 3;
    private static final int MAX_SECONDS = 20;

    /** Lucene writes the sketches of a whole segment to change one, so a larger index gets longer rounds. */
    private static final int INDEXED_DOCUMENTS_FOR_A_SECOND = 20_000;

    /** More than the model manages. */
    private static final int DOCUMENTS_IN_A_SECOND = 400;

    @Inject
    Settings settings;

    @Inject
    LocalEmbedder embedder;

    @Inject
    LocalEmbeddingModel model;

    @Inject
    SearchLoadMonitor load;

    @Inject
    BlobSweeper sweeper;

    private boolean hadBacklog;

    /** Runs one round over no more than that many documents of some partitions, and says whether it got on. */
    public boolean run(
            SearchIndex index, EmbeddingProfile profile, List<String> partitions, int limit, BooleanSupplier stopped)
            throws IOException {
        embedder.forgetOldPassages();
        Query due = BackgroundEmbedder.lackingVectors(index.type(), index.type().inUseAmong(partitions), profile.id());
        if (partitions.isEmpty() || index.newestKeys(due, 1).isEmpty()) {
            return false;
        }
        int seconds = Math.clamp(
                index.read(reader -> reader.count(new MatchAllDocsQuery())) / INDEXED_DOCUMENTS_FOR_A_SECOND,
                MIN_SECONDS,
                MAX_SECONDS);
        int most = Math.min(limit, seconds * DOCUMENTS_IN_A_SECOND);
        Supplier<TimedRound> round = () -> new TimedRound(index, Duration.ofSeconds(seconds), stopped);

        // OpenSearch takes a document only whole, and so would index it once more for its first passage.
        // Only a sketch lets a search's later pages leave out the passages that have followed meanwhile.
        if (settings.search().opensearch() == null && profile.model().isBundled()) {
            List<Long> fresh =
                    index.newestToEmbed(IndexQueries.without(due, VectorFields.withAnyVector(profile.id())), most);
            if (embed(index, profile, fresh, fresh.size() > SMALL_BACKLOG, round)) {
                return true;
            }
        }
        List<Long> rest = index.newestToEmbed(due, most);
        boolean gotOn = embed(index, profile, rest, false, round);
        hadBacklog = hadBacklog || rest.size() > SMALL_BACKLOG;
        if (hadBacklog && gotOn && index.newestKeys(due, 1).isEmpty()) {
            hadBacklog = false;
            // The blobs of the first passages have all been replaced.
            sweeper.request();
        }
        return gotOn;
    }

    /** The round begins once the model is loaded. */
    private boolean embed(
            SearchIndex index,
            EmbeddingProfile profile,
            List<Long> keys,
            boolean firstPassagesOnly,
            Supplier<TimedRound> round)
            throws IOException {
        if (keys.isEmpty() || model.loadFailure().isPresent()) {
            return false;
        }
        List<Long> done = embedder.embed(index.type(), profile, keys, firstPassagesOnly, round.get());
        index.indexVectors(done, profile.id());
        return !done.isEmpty();
    }

    /** It is over when its time is, at a stop, and when bulk work begins. */
    private final class TimedRound implements LocalEmbedder.Round {
        private final SearchIndex index;
        private final BooleanSupplier stopped;
        private final long endNanos;
        private final boolean besideBulkWork = load.isUnderBulkLoad();

        TimedRound(SearchIndex index, Duration length, BooleanSupplier stopped) {
            this.index = index;
            this.stopped = stopped;
            this.endNanos = System.nanoTime() + length.toNanos();
        }

        @Override
        public boolean isOver() {
            return System.nanoTime() - endNanos >= 0
                    || stopped.getAsBoolean()
                    || (!besideBulkWork && load.isUnderBulkLoad());
        }

        @Override
        public boolean awaitTurn() {
            if (!stopped.getAsBoolean()) {
                load.yieldToSearches();
            }
            return load.isQuiet();
        }

        @Override
        public void prepare(List<Long> keys) {
            index.type().prepareForEmbedding(keys);
        }
    }
}
