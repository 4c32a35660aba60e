package org.mailfathom.platform.embedding;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.models.LocalEmbeddingModel;
import org.mailfathom.platform.models.ModelException;

/**
 * Makes the vectors of documents with the local model, on several cores, and stores them. Each passage is a run of its own: the model
 * quantizes by the range of a whole batch, so in a batch one text would change the vector of another.
 */
@Component
public final class LocalEmbedder {
    /** Each takes about 10 MB while it works. */
    private static final int WORKERS = Math.min(4, Runtime.getRuntime().availableProcessors());

    private static final int DOCUMENTS_READ_AT_ONCE = 64;

    /** At about 500 bytes each, in 384 dimensions. */
    private static final int MAX_REMEMBERED_PASSAGES = 16_000;

    /** What one round of embedding needs of its caller. */
    public interface Round {
        /** Once it is, no further document is begun. */
        boolean isOver();

        /** Runs before each piece of work, on any thread. It returns when the cores are free, and then says true, or when they have been busy for too long. */
        boolean awaitTurn();

        /** Runs with no transaction, before the passages of these documents are read. */
        void prepare(List<Long> keys);
    }

    private record Work(
            long key,
            String prefix,
            EmbeddableDocuments.Passages passages,
            @Nullable DocumentVectors begun) {}

    @Inject
    Database database;

    @Inject
    LocalEmbeddingModel model;

    @Inject
    ThreadFactory threads;

    @Inject
    Clock clock;

    /** By a digest of the company and the text. */
    private final Cache<HashCode, byte[]> recentPassages = CacheBuilder.newBuilder()
            .maximumSize(MAX_REMEMBERED_PASSAGES)
            .expireAfterAccess(Duration.ofMinutes(15))
            .build();

    /**
     * Embeds the documents in their order until the round is over, and stores all in one commit. It returns the keys that it has dealt
     * with, among them those that had their vectors already, or are to get none.
     *
     * @param firstPassagesOnly leaves the other passages for a later call
     */
    public List<Long> embed(
            EmbeddableDocuments documents,
            EmbeddingProfile profile,
            List<Long> keys,
            boolean firstPassagesOnly,
            Round round)
            throws IOException {
        List<Long> done = new ArrayList<>();
        List<VectorStore.Made> made = new ArrayList<>();
        for (List<Long> some : Lists.partition(keys, DOCUMENTS_READ_AT_ONCE)) {
            if (round.isOver()) {
                break;
            }
            round.awaitTurn();
            round.prepare(some);
            List<Work> work = workFor(documents, profile, some, firstPassagesOnly);
            done.addAll(Sets.difference(Set.copyOf(some), Set.copyOf(Lists.transform(work, Work::key))));
            made.addAll(embedAll(work, firstPassagesOnly, round));
        }
        if (!made.isEmpty()) {
            round.awaitTurn();
            documents.vectors().save(profile, made, clock.instant());
        }
        made.forEach(vectors -> done.add(vectors.key()));
        return done;
    }

    /** Frees the memory of the passages that have not come again for a while. */
    public void forgetOldPassages() {
        recentPassages.cleanUp();
    }

    private List<Work> workFor(
            EmbeddableDocuments documents, EmbeddingProfile profile, List<Long> keys, boolean firstPassagesOnly)
            throws IOException {
        Map<Long, DocumentVectors> stored = documents.vectors().findAll(keys).column(profile.id());
        List<Long> due = keys.stream()
                .filter(key ->
                        !(stored.get(key) instanceof DocumentVectors vectors && (vectors.whole() || firstPassagesOnly)))
                .toList();
        Map<Long, EmbeddableDocuments.Passages> passages =
                database.call(transaction -> documents.passagesOf(transaction, due, UnaryOperator.identity()));
        String prefix = profile.model().prefixes().passage();
        return due.stream()
                .filter(passages::containsKey)
                .map(key -> new Work(key, prefix, requireNonNull(passages.get(key)), stored.get(key)))
                .toList();
    }

    /** A document at which the model fails is left out, and so is tried again in a later round. */
    private Collection<VectorStore.Made> embedAll(List<Work> work, boolean firstPassagesOnly, Round round) {
        var waiting = new ConcurrentLinkedQueue<>(work);
        var made = new ConcurrentLinkedQueue<VectorStore.Made>();
        // The first document is always begun, so that a round whose time went on reading still gets on.
        Runnable worker = () -> {
            while ((made.isEmpty() || !round.isOver()) && waiting.poll() instanceof Work next) {
                embedOne(next, firstPassagesOnly, round).ifPresent(made::add);
            }
        };
        List<Thread> others = Stream.generate(() -> threads.newThread(worker))
                .limit(Math.clamp(work.size() - 1, 0, WORKERS - 1))
                .toList();
        others.forEach(Thread::start);
        try {
            worker.run();
        } finally {
            others.forEach(Uninterruptibles::joinUninterruptibly);
        }
        return made;
    }

    private Optional<VectorStore.Made> embedOne(Work work, boolean firstPassageOnly, Round round) {
        List<String> texts = work.passages().texts();
        int wanted = firstPassageOnly ? Math.min(1, texts.size()) : texts.size();
        List<byte[]> vectors = new ArrayList<>();
        Long begunAt = null;
        if (work.begun() instanceof DocumentVectors first) {
            vectors.add(first.packed());
            begunAt = first.firstMadeAt();
        }
        try {
            while (vectors.size() < wanted) {
                vectors.add(vectorOf(work.passages().company(), work.prefix() + texts.get(vectors.size()), round));
            }
        } catch (ExecutionException modelFailed) {
            return Optional.empty();
        }
        return Optional.of(new VectorStore.Made(
                work.key(),
                work.passages().revision(),
                VectorCodec.joined(vectors),
                null,
                wanted == texts.size(),
                begunAt));
    }

    private byte[] vectorOf(String company, String text, Round round) throws ExecutionException {
        return recentPassages.get(
                Hashing.sha256().hashUnencodedChars(company + "\n" + text),
                () -> VectorCodec.pack(List.of(embedInTurn(text, round))));
    }

    /** A passage gives way to a call only once, so that steady calls cannot starve the embedding. */
    private float[] embedInTurn(String text, Round round) throws ModelException {
        if (round.awaitTurn()) {
            Optional<float[]> vector = model.embedUnlessAborted(text);
            if (vector.isPresent()) {
                return vector.get();
            }
            round.awaitTurn();
        }
        return model.embed(text);
    }
}
