package org.mailfathom.platform.models;

import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OnnxValue;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.TensorInfo;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.mailfathom.platform.config.LocalModelSettings.Pooling;

/** A text encoder under ONNX Runtime, which turns tokens into one vector. */
final class OnnxEncoder implements AutoCloseable {
    private static final Set<String> KNOWN_INPUTS =
            Set.of("input_ids", "attention_mask", "token_type_ids", "position_ids");

    /** An export by Sentence Transformers has this output, which is pooled already. */
    private static final String POOLED = "sentence_embedding";

    /** Opens a model's session. */
    interface Source {
        OrtSession open(OrtEnvironment environment, OrtSession.SessionOptions options) throws OrtException, IOException;
    }

    private final OrtSession session;
    private final Pooling pooling;
    private final Map<String, NodeInfo> inputs;
    private final String output;

    OnnxEncoder(Source source, Pooling pooling) throws OrtException, IOException {
        OrtEnvironment environment = OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
        environment.setTelemetry(false);
        try (var options = new OrtSession.SessionOptions()) {
            options.setIntraOpNumThreads(1);
            // Texts differ in length, and the runtime would keep a plan of its memory for each.
            options.setMemoryPatternOptimization(false);
            // An arena never gives back what the longest text took.
            options.setCPUArenaAllocator(false);
            this.session = source.open(environment, options);
        }
        this.pooling = pooling;
        this.inputs = session.getInputInfo();
        this.output = session.getOutputNames().contains(POOLED)
                ? POOLED
                : session.getOutputNames().iterator().next();
        if (!inputs.containsKey("input_ids") || !KNOWN_INPUTS.containsAll(inputs.keySet())) {
            session.close();
            throw new IllegalArgumentException("the model is no text encoder: its inputs are " + inputs.keySet());
        }
    }

    /** It is not normalized. */
    float[] encode(long[] tokens, OrtSession.RunOptions options) throws OrtException {
        Map<String, OnnxTensor> tensors = new HashMap<>();
        try {
            for (NodeInfo input : inputs.values()) {
                tensors.put(input.getName(), tensorFor(input, tokens));
            }
            try (OrtSession.Result result = session.run(tensors, Set.of(output), options)) {
                if (!(result.get(0) instanceof OnnxTensor states
                        && states.getFloatBuffer() instanceof FloatBuffer values)) {
                    throw new IllegalArgumentException("the model's output " + output + " holds no vectors");
                }
                long[] shape = states.getInfo().getShape();
                return pooled(values, (int) shape[shape.length - 1]);
            }
        } finally {
            OnnxValue.close(tensors);
        }
    }

    @Override
    public void close() throws OrtException {
        session.close();
    }

    private float[] pooled(FloatBuffer states, int dimension) {
        if (pooling == Pooling.CLS) {
            states.limit(dimension);
        } else if (pooling == Pooling.LAST) {
            states.position(states.limit() - dimension);
        }
        float[] token = new float[dimension];
        float[] sum = new float[dimension];
        while (states.hasRemaining()) {
            states.get(token);
            for (int at = 0; at < dimension; at++) {
                sum[at] += token[at];
            }
        }
        return sum;
    }

    private static OnnxTensor tensorFor(NodeInfo input, long[] tokens) throws OrtException {
        long[] values = new long[tokens.length];
        switch (input.getName()) {
            case "input_ids" -> Arrays.setAll(values, at -> tokens[at]);
            case "attention_mask" -> Arrays.fill(values, 1);
            case "position_ids" -> Arrays.setAll(values, at -> at);
            default -> {}
        }
        return OnnxTensor.createTensor(
                OrtEnvironment.getEnvironment(),
                input.getInfo() instanceof TensorInfo tensor && tensor.type == OnnxJavaType.INT32
                        ? new int[][] {
                            Arrays.stream(values).mapToInt(Math::toIntExact).toArray()
                        }
                        : new long[][] {values});
    }
}
