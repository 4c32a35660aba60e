package org.mailfathom.platform.models;

import static java.util.Objects.requireNonNull;

import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.io.Resources;
import jakarta.annotation.Priority;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLConnection;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.background.Service;
import org.mailfathom.platform.config.LocalModelSettings;
import org.mailfathom.platform.config.SearchSettings;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.ClasspathText;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.UntrustedTextCleaner;
import org.mailfathom.platform.models.subwords.SubwordTokenizer;

/** Embeds text in this process, with the bundled all-MiniLM-L6-v2 or the operator's model. It is loaded at its first use, and each call takes one core. */
@Component
@Priority(Service.STORAGE)
public final class LocalEmbeddingModel implements Service {
    /** Of the bundled model, as is the dimension. */
    public static final String NAME = "all-MiniLM-L6-v2";

    public static final int DIMENSION = 384;

    private static final String RESOURCE = "/all-minilm-l6-v2-q";
    private static final int MAX_TOKENS = 200;

    /** A search by words needs the vocabulary, and not the model. */
    private final Supplier<SubwordTokenizer> pieces = Suppliers.memoize(this::readTokenizer);

    /** Closing a session that is in use would crash the process. */
    private final ReadWriteLock use = new ReentrantReadWriteLock();

    /** The runs that may be aborted. Each is removed under this set's lock before it is closed. */
    private final Set<OrtSession.RunOptions> abortable = new HashSet<>();

    private final @Nullable LocalModelSettings own;

    private volatile @Nullable OnnxEncoder session;
    private volatile @Nullable ModelCalibration calibration;
    private volatile @Nullable String loadFailure;

    @Inject
    LocalEmbeddingModel(Settings settings) {
        this(settings.search());
    }

    public LocalEmbeddingModel(SearchSettings search) {
        this.own = search.local();
    }

    /** Loads it if need be, and says why it cannot run here, if it cannot. For the operator. */
    public synchronized Optional<String> loadFailure() {
        if (!hasTriedToLoad()) {
            try {
                session = load();
            } catch (OrtException | IOException | RuntimeException | LinkageError e) {
                Throwable cause = Throwables.getRootCause(e);
                loadFailure = UntrustedTextCleaner.line(
                        cause instanceof IllegalArgumentException && cause.getMessage() instanceof String message
                                ? message
                                : cause.toString());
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

    /** 0 until the operator's model is loaded. */
    public int dimension() {
        return own == null ? DIMENSION : calibration instanceof ModelCalibration known ? known.dimension() : 0;
    }

    /** Below this cosine, two texts have nothing to do with each other. The model must have been loaded. */
    public float minSimilarity() {
        return own != null && own.minSimilarity() instanceof Float configured
                ? configured
                : requireNonNull(calibration).minSimilarity();
    }

    /** The text's vector, which is not normalized. */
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
                OnnxEncoder closing = session;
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
            long[] tokens = tokensOf(text);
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
        return requireNonNull(session).encode(tokens, options);
    }

    private long[] tokensOf(String text) {
        return pieces.get().of(text, own == null ? MAX_TOKENS : own.maxTokens());
    }

    private SubwordTokenizer readTokenizer() {
        try {
            return new SubwordTokenizer(
                    own == null
                            ? Json.MAPPER.readTree(
                                    ClasspathText.of(LocalEmbeddingModel.class, RESOURCE + "-tokenizer.json"))
                            : Json.MAPPER.readTree(own.tokenizer().toFile()));
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("tokenizer.json is not JSON: " + e.getOriginalMessage());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private OnnxEncoder load() throws OrtException, IOException {
        if (own != null) {
            return loadAndTry(own);
        }
        calibration = ModelCalibration.BUNDLED;
        return new OnnxEncoder(
                (environment, options) -> environment.createSession(bundledBytes(), options),
                LocalModelSettings.Pooling.MEAN);
    }

    /** They stay off the heap, which would otherwise grow for good by twice their size. */
    private static ByteBuffer bundledBytes() throws IOException {
        URLConnection resource = Resources.getResource(LocalEmbeddingModel.class, RESOURCE + ".onnx")
                .openConnection();
        ByteBuffer bytes = ByteBuffer.allocateDirect(resource.getContentLength());
        try (ReadableByteChannel in = Channels.newChannel(resource.getInputStream())) {
            IOUtils.readFully(in, bytes);
        }
        return bytes.flip();
    }

    /** The longest text is tried too, so that a wrong limit shows now, and not at some long mail. */
    private OnnxEncoder loadAndTry(LocalModelSettings model) throws OrtException, IOException {
        long[] longest = tokensOf("a ".repeat(model.maxTokens()));
        var encoder = new OnnxEncoder(
                (environment, options) ->
                        environment.createSession(model.model().toString(), options),
                model.pooling());
        try (var options = new OrtSession.RunOptions()) {
            calibration = ModelCalibration.of(text -> encoder.encode(tokensOf(text), options));
            try {
                encoder.encode(longest, options);
            } catch (OrtException tooLong) {
                throw new IllegalArgumentException(
                        "the model cannot read " + model.maxTokens() + " tokens at once. Lower search.local.maxTokens");
            }
            return encoder;
        } catch (OrtException | RuntimeException e) {
            encoder.close();
            throw e;
        }
    }
}
