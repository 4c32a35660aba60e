package org.mailfathom.platform.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.mailfathom.platform.core.ProductInfo;

class ServerLogTest {
    private final ByteArrayOutputStream shown = new ByteArrayOutputStream();
    private final AtomicBoolean stopped = new AtomicBoolean();
    private final ServerLog log = new ServerLog(new PrintStream(shown, true, UTF_8), () -> stopped.set(true));

    @Test
    void linesPassWholeHoweverTheyAreWrittenButPayarasNoiseDoesNot() {
        for (byte part : ("Zoë\nJdbcRuntimeExtension, noise\n" + ProductInfo.STOPPED_LINE + "\n").getBytes(UTF_8)) {
            assertThat(stopped).isFalse();
            log.write(part);
        }

        assertThat(shown.toString(UTF_8).lines()).containsExactly("Zoë", ProductInfo.STOPPED_LINE);
        assertThat(stopped).isTrue();
    }

    @Test
    void nothingIsShownAfterARefusal() throws IOException {
        log.write(("before\n" + ProductInfo.START_REFUSED_PREFIX + "the cause\nafter\n").getBytes(UTF_8));

        assertThat(shown.toString(UTF_8).lines()).containsExactly("before");
        assertThat(log.refusal()).contains(ProductInfo.START_REFUSED_PREFIX + "the cause");
    }
}
