package org.mailfathom.mfctl.admin;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.function.Function;
import org.mailfathom.mfctl.client.Endpoint;
import picocli.CommandLine.Mixin;

/** Shows an account's last run of the rules, or of the spam filter. */
abstract class RunStatusCommand extends AdminCommand {
    @Mixin
    AccountOption account;

    private final String route;
    private final Function<JsonNode, String> inWords;

    RunStatusCommand(String route, Function<JsonNode, String> inWords) {
        this.route = route;
        this.inWords = inWords;
    }

    @Override
    JsonNode ask(Endpoint endpoint) throws IOException {
        return endpoint.admin(account.call(endpoint, route).toString());
    }

    @Override
    final String describe(JsonNode answer, Endpoint endpoint) {
        return answer.hasNonNull("run") ? inWords.apply(answer.path("run")) : "None has been asked for.";
    }
}
