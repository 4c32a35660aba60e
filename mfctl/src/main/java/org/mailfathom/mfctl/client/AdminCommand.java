package org.mailfathom.mfctl.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.mailfathom.kernel.Surface;
import org.mailfathom.mfctl.Output;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command over an admin route: it prints the route's answer, as JSON or for a person. */
abstract class AdminCommand implements Callable<Integer> {
    @Mixin
    EndpointOptions options;

    @Option(names = "--json", description = "Print the server's answer as JSON.")
    boolean json;

    abstract JsonNode ask(Endpoint endpoint);

    abstract String describe(JsonNode answer, Endpoint endpoint);

    @Override
    public final Integer call() throws IOException {
        Endpoint endpoint = options.resolve(Surface.ADMIN);
        JsonNode answer = ask(endpoint);
        System.out.println(json ? Output.pretty(answer) : describe(answer, endpoint));
        return 0;
    }
}
