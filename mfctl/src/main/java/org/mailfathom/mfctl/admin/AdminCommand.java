package org.mailfathom.mfctl.admin;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.mailfathom.kernel.Surface;
import org.mailfathom.mfctl.JsonOption;
import org.mailfathom.mfctl.client.Endpoint;
import org.mailfathom.mfctl.client.EndpointOptions;
import picocli.CommandLine.Mixin;

/** A command over admin routes: it prints the last answer, as JSON or for a person. */
abstract class AdminCommand implements Callable<Integer> {
    @Mixin
    EndpointOptions options;

    @Mixin
    JsonOption output;

    abstract JsonNode ask(Endpoint endpoint) throws IOException;

    abstract String describe(JsonNode answer, Endpoint endpoint);

    @Override
    public final Integer call() throws IOException {
        Endpoint endpoint = options.resolve(Surface.ADMIN);
        JsonNode answer = ask(endpoint);
        output.print(answer, () -> describe(answer, endpoint));
        return 0;
    }
}
