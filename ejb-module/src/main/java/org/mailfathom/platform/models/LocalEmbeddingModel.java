package org.mailfathom.platform.models;

import static java.util.Objects.requireNonNull;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.io.Resources;
import jakarta.annotation.Priority;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.background.Service;
import org.mailfathom.platform.core.ClasspathText;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Embeds text with all-MiniLM-L6-v2 under ONNX Runtime, in this process. It is loaded at its first use, and each call takes one core. */
@Component
@Priority(Service.STORAGE)
public final class LocalEmbeddingModel implements Service {
    public static final String NAME = "all-MiniLM-L6-v2";
    public static final int DIMENSION = 384;

    private static final String RESOURCE = "/all-minilm-l6-v2-q";
    private static final int MAX_TOKENS = 200;

    /** A search by words needs the vocabulary, and not the model. */
    private final Supplier<WordPieceTokenizer> pieces = Suppliers.memoize(() -> new WordPieceTokenizer(Uncheck.get(
            () -> Json.MAPPER.readTree(ClasspathText.of(LocalEmbeddingModel.class, RESOURCE + "-tokenizer.json")))));

    /** Closing a session that is in use would crash the process. */
    private final ReadWriteLock use = new ReentrantReadWriteLock();

    /** The runs that may be aborted. Each is removed under this set's lock before it is closed. */
    private final Set<OrtSession.RunOptions> abortable = new HashSet<>();

    private volatile @Nullable OrtSession session;
    private volatile @Nullable String loadFailure;

    /** Loads it if need be, and says why it cannot run here, if it cannot. For the operator. */
    public synchronized Optional<String> loadFailure() {
        if (!hasTriedToLoad()) {
            try {
                session = load();
            } catch (OrtException | IOException | RuntimeException | LinkageError e) {
                loadFailure =
                        UntrustedTextCleaner.line(Throwables.getRootCause(e).toString());
            }
        }
        return knownFailure();
    }

    public boolean hasTriedToLoad() {
        return session != null || loadFailure != null;
    }

    /** Like {@link #loadFailure}, but it loads nothing. */
    public Optional<String> knownFailure() {
        return Optional.ofNullable(loadFailure);
    }

    public void requireNoKnownFailure() throws ModelException {
        if (loadFailure != null) {
            throw new ModelException(
                    ModelException.Kind.CANNOT_LOAD, "The local model cannot be loaded. mfctl doctor says why.");
        }
    }

    public boolean knows(String word) {
        return pieces.get().isWhole(word);
    }

    /** The sum of the vectors of the text's tokens. It is not normalized. */
    public float[] embed(String text) throws ModelException {
        return embed(text, false).orElseThrow();
    }

    /** The same for background work. Empty if {@link #abortBackgroundRuns} is called meanwhile. */
    public Optional<float[]> embedUnlessAborted(String text) throws ModelException {
        return embed(text, true);
    }

    /** Frees the cores within about a millisecond, and does not wait for that. */
    public void abortBackgroundRuns() {
        synchronized (abortable) {
            try {
                for (OrtSession.RunOptions run : abortable) {
                    run.setTerminate(true);
                }
            } catch (OrtException e) {
                throw new IllegalStateException(e);
            }
            abortable.clear();
        }
    }

    /** It is never loaded again. */
    @Override
    public void stop() {
        use.writeLock().lock();
        try {
            synchronized (this) {
                OrtSession closing = session;
                loadFailure = "it has been closed";
                session = null;
                if (closing != null) {
                    closing.close();
                }
            }
        } catch (OrtException e) {
            throw new IllegalStateException(e);
        } finally {
            use.writeLock().unlock();
        }
    }

    private Optional<float[]> embed(String text, boolean mayBeAborted) throws ModelException {
        use.readLock().lock();
        try {
            if (session == null && loadFailure().isPresent()) {
                requireNoKnownFailure();
            }
            long[] tokens = pieces.get().of(text, MAX_TOKENS);
            try (var options = new OrtSession.RunOptions()) {
                return mayBeAborted ? runUnlessAborted(tokens, options) : Optional.of(run(tokens, options));
            }
        } catch (OrtException e) {
            throw new ModelException(ModelException.Kind.REJECTED, "The local model failed with " + e.getCode() + ".");
        } finally {
            use.readLock().unlock();
        }
    }

    private Optional<float[]> runUnlessAborted(long[] tokens, OrtSession.RunOptions options) throws OrtException {
        synchronized (abortable) {
            abortable.add(options);
        }
        try {
            return Optional.of(run(tokens, options));
        } catch (OrtException e) {
            synchronized (abortable) {
                if (abortable.contains(options)) {
                    throw e;
                }
            }
            return Optional.empty();
        } finally {
            synchronized (abortable) {
                abortable.remove(options);
            }
        }
    }

    private float[] run(long[] tokens, OrtSession.RunOptions options) throws OrtException {
        long[] ones = new long[tokens.length];
        Arrays.fill(ones, 1);
        try (OnnxTensor ids = tensor(tokens);
                OnnxTensor mask = tensor(ones);
                OnnxTensor types = tensor(new long[tokens.length]);
                OrtSession.Result result = requireNonNull(session)
                        .run(Map.of("input_ids", ids, "attention_mask", mask, "token_type_ids", types), options)) {
            FloatBuffer states = ((OnnxTensor) result.get(0)).getFloatBuffer();
            float[] token = new float[DIMENSION];
            float[] sum = new float[DIMENSION];
            while (states.hasRemaining()) {
                states.get(token);
                for (int at = 0; at < DIMENSION; at++) {
                    sum[at] += token[at];
                }
            }
            return sum;
        }
    }

    private static OnnxTensor tensor(long[] values) throws OrtException {
        return OnnxTensor.createTensor(OrtEnvironment.getEnvironment(), new long[][] {values});
    }

    private static OrtSession load() throws OrtException, IOException {
        OrtEnvironment environment = OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_ERROR);
        environment.setTelemetry(false);
        try (var options = new OrtSession.SessionOptions()) {
            options.setIntraOpNumThreads(1);
            // Texts differ in length, and the runtime would keep a plan of its memory for each.
            options.setMemoryPatternOptimization(false);
            return environment.createSession(
                    Resources.toByteArray(Resources.getResource(LocalEmbeddingModel.class, RESOURCE + ".onnx")),
                    options);
        }
    }
}
