package org.mailfathom.mfctl.client;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.mailfathom.mfctl.Output;
import org.mailfathom.mfctl.server.Installation;
import picocli.CommandLine.Command;

/** Says whether the server answers, and who the key is to it. */
@Command(name = "status", description = "Shows the server's version, and what the admin key holds.")
public final class StatusCommand extends AdminCommand {

    @Override
    JsonNode ask(Endpoint endpoint) {
        return endpoint.admin("/session");
    }

    @Override
    String describe(JsonNode session, Endpoint endpoint) {
        String permissions =
                session.path("permissions").valueStream().map(JsonNode::asText).collect(joining(", "));
        return Output.table(List.of(
                List.of(
                        "Server",
                        session.path("service").asText() + " "
                                + session.path("version").asText() + " at " + endpoint.url()),
                List.of("Credential", session.path("credential").asText()),
                List.of("Permissions", permissions.isEmpty() ? "none" : permissions),
                List.of("Accounts", "see: " + Installation.command() + " mailbox status")));
    }
}
