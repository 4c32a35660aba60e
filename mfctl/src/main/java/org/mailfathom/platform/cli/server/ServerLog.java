package org.mailfathom.platform.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.core.ProductInfo;

/** Passes on the lines that the server prints, and notices those by which the application reports its end. */
final class ServerLog extends OutputStream {
    /** Payara prints these whatever the log levels are. */
    private static final Pattern PAYARA_NOISE = Pattern.compile(
            "^JdbcRuntimeExtension, |^[\\d :-]+ INFO (Created virtual server|Virtual server|Loading application) ");

    private final PrintStream destination;
    private final Runnable whenStopped;
    private final ByteArrayOutputStream unfinished = new ByteArrayOutputStream();
    private volatile @Nullable String refusal;

    ServerLog(PrintStream destination, Runnable whenStopped) {
        this.destination = destination;
        this.whenStopped = whenStopped;
    }

    /** Why the application has refused to start, if it has. */
    Optional<String> refusal() {
        return Optional.ofNullable(refusal);
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        for (int at = offset; at < offset + length; at++) {
            if (bytes[at] == '\n') {
                String line = unfinished.toString(UTF_8);
                unfinished.reset();
                pass(line);
            } else {
                unfinished.write(bytes[at]);
            }
        }
    }

    private void pass(String line) {
        if (line.startsWith(ProductInfo.START_REFUSED_PREFIX)) {
            refusal = line;
        } else if (refusal == null && !PAYARA_NOISE.matcher(line).find()) {
            destination.println(line);
        }
        if (line.equals(ProductInfo.STOPPED_LINE)) {
            whenStopped.run();
        }
    }
}
