package org.mailfathom.platform.control;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.SocketException;
import java.nio.channels.SocketChannel;
import java.util.Map;
import org.mailfathom.platform.config.Home;
import org.mailfathom.platform.control.ControlSocketProtocol.Response;
import org.mailfathom.platform.core.Json;
import org.mailfathom.platform.core.Refusal;

/** Sends the requests of {@code mfctl} to the server that runs on a home. */
public record ControlSocketClient(Home home) {
    /** The directory of the index in a snapshot. */
    public static final String INDEX = "index";

    public boolean isServed() {
        try {
            ControlSocketProtocol.open(home, SocketChannel::open).close();
            return true;
        } catch (IOException nobodyListens) {
            return false;
        }
    }

    /** Has the server fill {@link Home#snapshot}. The caller holds {@link Home#backupLock}, and deletes the snapshot. */
    public void snapshot(boolean withIndex) throws IOException {
        send(withIndex ? Map.of() : Map.of(ControlSocketProtocol.SNAPSHOT_WITHOUT_INDEX, true));
    }

    /** Refuses a configuration in which a member or a resource would inherit another's data. */
    public void check(String configuration) throws IOException {
        send(Map.of(ControlSocketProtocol.CHECK_CONFIGURATION, configuration));
    }

    /** Sends a request that an app has declared in its {@link ControlRequestProvider}. */
    public <R> R call(String name, Object argument, Class<R> resultType) throws IOException {
        return Json.EXACT.convertValue(send(Map.of(name, argument)).result(), resultType);
    }

    private Response send(Map<String, Object> request) throws IOException {
        Refusal stopped =
                Refusal.of(Refusal.Code.CONFLICT, "The server has stopped in the middle. Run the same command again.");
        Response response;
        try (SocketChannel channel = ControlSocketProtocol.open(home, SocketChannel::open)) {
            ControlSocketProtocol.send(channel, request);
            response = ControlSocketProtocol.receive(channel, Response.class).orElseThrow(() -> stopped);
        } catch (SocketException broken) {
            throw stopped;
        }
        if (response.refused() instanceof Refusal.Code code) {
            throw Refusal.of(code, requireNonNull(response.advice()));
        }
        return response;
    }
}
