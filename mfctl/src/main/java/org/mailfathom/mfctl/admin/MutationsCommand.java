package org.mailfathom.mfctl.admin;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mfctl.Output;
import org.mailfathom.mfctl.client.Endpoint;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Shows what was changed on an account's mail server. */
@Command(
        name = "mutations",
        sortOptions = false,
        description = "Lists what was changed on an account's mail server, newest first.")
final class MutationsCommand extends AdminCommand {
    @Option(names = "--account", required = true, description = "The account's id.")
    String account = "";

    @Option(names = "--mutation", description = "Such as move, set-seen or file-draft.")
    @Nullable
    String mutation;

    @Mixin
    TimeOptions times;

    @Mixin
    PageOptions page;

    @Override
    JsonNode ask(Endpoint endpoint) {
        return endpoint.admin(page.of(times.of(new RouteCall("/mailbox/mutations/audit")
                .with("account", account)
                .with("mutation", mutation))));
    }

    @Override
    String describe(JsonNode answer, Endpoint endpoint) {
        return answer.path("entries").isEmpty()
                ? "Nothing like that has been changed."
                : Output.table(
                                List.of("TIME", "CREDENTIAL", "MUTATION", "FOLDER", "UID", "TO", "EMAIL", "FAILURE"),
                                answer.path("entries")
                                        .valueStream()
                                        .map(entry -> Output.cells(
                                                entry,
                                                "completedAt",
                                                "requester",
                                                "mutation",
                                                "sourceFolder",
                                                "sourceUid",
                                                "destinationFolder",
                                                "email",
                                                "failureCode")))
                        + PageOptions.more(answer);
    }
}
