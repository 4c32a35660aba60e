package org.mailfathom.platform.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.mailfathom.platform.config.SearchSettings;

class LocalEmbeddingModelTest {
    private static final String TEXT = "The mechanic has replaced the brakes and changed the oil. ".repeat(20);

    private final LocalEmbeddingModel model =
            new LocalEmbeddingModel(new SearchSettings(SearchSettings.Semantic.LOCAL, null, null, null));

    @AfterEach
    void close() {
        model.stop();
    }

    @Test
    void anAbortEndsABackgroundRunAndNeverAQuery() throws ModelException {
        float[] expected = model.embed(TEXT);
        var aborting = new AtomicBoolean(true);
        Thread caller = Thread.ofPlatform().start(() -> {
            while (aborting.get()) {
                model.abortBackgroundRuns();
                Thread.onSpinWait();
            }
        });
        try {
            await().until(() -> model.embedUnlessAborted(TEXT).isEmpty());
            assertThat(model.embed(TEXT)).isEqualTo(expected);
        } finally {
            aborting.set(false);
            Uninterruptibles.joinUninterruptibly(caller);
        }

        assertThat(model.embedUnlessAborted(TEXT).orElseThrow()).isEqualTo(expected);
    }
}
