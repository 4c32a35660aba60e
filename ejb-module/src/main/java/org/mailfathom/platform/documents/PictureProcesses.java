package org.mailfathom.platform.documents;

import jakarta.annotation.Priority;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import org.mailfathom.platform.background.Service;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;

/** Keeps one {@link PictureProcess} for calls and another for the background, so that no call waits for a long scan. Each runs only while it has work. */
@Component
@Priority(Service.STORAGE)
public final class PictureProcesses implements Service {
    /** The heap holds a few large arrays, so collecting it often costs little. */
    private static final String[] TIGHT_HEAP = {
        "-Xmn8m", "-XX:MinHeapFreeRatio=10", "-XX:MaxHeapFreeRatio=20", "-XX:-ShrinkHeapInSteps"
    };

    private final DocumentProcess forCalls;
    private final DocumentProcess forBackground;

    @Inject
    public PictureProcesses(Settings settings, ScheduledExecutorService timer) {
        // A model takes a while to look at one page before it asks for the next.
        forCalls = new DocumentProcess(
                "pictures", PictureProcess.class, Duration.ofSeconds(20), settings, timer, TIGHT_HEAP);
        forBackground =
                new DocumentProcess("ocr", PictureProcess.class, Duration.ofSeconds(5), settings, timer, TIGHT_HEAP);
    }

    DocumentProcess forCalls() {
        return forCalls;
    }

    DocumentProcess forBackground() {
        return forBackground;
    }

    @Override
    public void start() throws IOException {
        deleteFiles();
    }

    @Override
    public void stop() {
        forCalls.stop();
        forBackground.stop();
    }

    @Override
    public void close(Database closing) throws IOException {
        deleteFiles();
    }

    private void deleteFiles() throws IOException {
        forCalls.deleteFiles();
        forBackground.deleteFiles();
    }
}
