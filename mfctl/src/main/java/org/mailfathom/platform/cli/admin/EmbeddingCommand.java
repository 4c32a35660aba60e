package org.mailfathom.platform.cli.admin;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.mailfathom.platform.cli.InstallationPaths;
import org.mailfathom.platform.cli.TerminalFormatter;
import org.mailfathom.platform.cli.client.ServerClient;
import org.mailfathom.platform.core.UntrustedTextCleaner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The commands about search by meaning. */
@Command(
        name = "embedding",
        description = "Shows how far documents are embedded, and switches to a provider's model.",
        subcommands = {
            EmbeddingCommand.Status.class,
            EmbeddingCommand.Activate.class,
            EmbeddingCommand.CancelReindex.class
        })
public final class EmbeddingCommand {
    @Command(
            name = "status",
            description = "Shows the model that serves, the one that is being built, and today's spend.")
    static final class Status extends AdminCommand {
        @Override
        public JsonNode request(ServerClient serverClient) {
            return serverClient.admin("/embeddings");
        }

        @Override
        public String describe(JsonNode status, ServerClient serverClient) {
            if (!status.hasNonNull("declared")) {
                return "search.semantic is off: search goes by words alone.";
            }
            List<List<String>> rows = new ArrayList<>(List.of(
                    List.of("Declared:", nameOf(status.path("declared"))),
                    List.of(
                            "Serving:",
                            status.hasNonNull("serving")
                                    ? progressOf(status.path("serving"))
                                    : "none, so search goes by words alone")));
            if (status.hasNonNull("building")) {
                rows.add(List.of("Building:", progressOf(status.path("building"))));
            }
            rows.add(List.of(
                    "Model:",
                    status.at("/provider/state").asText() + " "
                            + status.at("/provider/detail").asText("")));
            if (status.hasNonNull("nextBackfillPassDueAt")) {
                rows.add(List.of(
                        "Next try:",
                        TerminalFormatter.cells(status, "nextBackfillPassDueAt").getFirst()));
            }
            if (!status.at("/declared/provider").asText().equals("local")) {
                rows.add(List.of("Today:", spendOf(status.path("spend"))));
            }
            return TerminalFormatter.table(rows)
                    + (status.path("activationOutstanding").asBoolean()
                            ? "\n\n"
                                    + (status.hasNonNull("serving") || status.hasNonNull("building")
                                            ? "No " + typesIn(status, " or ") + " will go"
                                            : "Nothing goes")
                                    + " to the declared model until you run: " + InstallationPaths.command()
                                    + " embedding activate"
                            : "");
        }

        private static String progressOf(JsonNode generation) {
            int partly = generation.at("/progress/partlyEmbeddedEmailCount").asInt();
            return nameOf(generation.path("geometry")) + ", "
                    + generation.at("/progress/embeddedEmailCount").asInt() + " of "
                    + generation.at("/progress/searchableEmailCount").asInt() + " documents embedded"
                    + (partly == 0 ? "" : ", and the start of " + partly + " more");
        }
    }

    @Command(
            name = "activate",
            description =
                    "Shows the cost, asks, and then sends documents to the declared model. The old one serves until that is done.")
    static final class Activate extends AdminCommand {
        @Mixin
        ConfirmOption confirmOption;

        @Override
        public JsonNode request(ServerClient serverClient) throws IOException {
            JsonNode preview = serverClient.admin("/embeddings/activation");
            if (Set.of("WouldStartReindex", "WouldExtend")
                            .contains(preview.path("forecast").asText())
                    && !preview.path("exceedsSpendCeiling").asBoolean()) {
                JsonNode estimate = preview.path("estimate");
                System.err.printf(
                        Locale.ROOT,
                        "This sends the start of %,d documents to %s: about %,d characters, or %,d tokens. New ones and each search follow from then on.%nIt covers: %s.%nToday: %s.%n",
                        estimate.path("outstandingEmailCount").asLong(),
                        nameOf(preview.path("declared")),
                        estimate.path("outstandingCharacterCount").asLong(),
                        estimate.path("approximateTokenCount").asLong(),
                        typesIn(preview, ", "),
                        spendOf(preview.path("spend")));
                if (!preview.path("estimateIsComplete").asBoolean()) {
                    System.err.println(
                            "Not everything is stored and indexed yet, so the real cost may be far higher: the rest is sent too, as it comes.");
                }
                confirmOption.require("Activate it?", "Nothing was activated.");
            }
            return serverClient.admin("POST", "/embeddings/activation", Map.of());
        }

        @Override
        public String describe(JsonNode answer, ServerClient serverClient) {
            return answer.path("outcome").asText().equals("AlreadyServing")
                    ? "That model serves already."
                    : "Its vectors are being built. See: " + InstallationPaths.command() + " embedding status";
        }
    }

    @Command(name = "cancel-reindex", description = "Stops building a new model's vectors, and deletes them.")
    static final class CancelReindex extends AdminCommand {
        @Override
        public JsonNode request(ServerClient serverClient) {
            return serverClient.admin("POST", "/embeddings/reindex/cancellation", Map.of());
        }

        @Override
        public String describe(JsonNode answer, ServerClient serverClient) {
            return answer.path("outcome").asText().equals("Cancelled") ? "Cancelled." : "Nothing is being built.";
        }
    }

    private static String typesIn(JsonNode answer, String between) {
        return UntrustedTextCleaner.line(answer.path("typesAwaitingActivation")
                .valueStream()
                .map(JsonNode::asText)
                .collect(joining(between)));
    }

    private static String nameOf(JsonNode model) {
        return UntrustedTextCleaner.line(
                model.path("model").asText() + " (" + model.path("provider").asText() + ")");
    }

    private static String spendOf(JsonNode spend) {
        return String.format(
                        Locale.ROOT,
                        "%,d characters spent, ",
                        spend.path("consumedInputCharacterCount").asLong())
                + (spend.hasNonNull("ceilingInputCharacterCount")
                        ? String.format(
                                Locale.ROOT,
                                "of at most %,d",
                                spend.path("ceilingInputCharacterCount").asLong())
                        : "with no ceiling");
    }
}
