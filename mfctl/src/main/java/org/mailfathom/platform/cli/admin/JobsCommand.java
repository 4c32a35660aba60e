package org.mailfathom.platform.cli.admin;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.TerminalFormatter;
import org.mailfathom.platform.cli.TerminalPrompt;
import org.mailfathom.platform.cli.client.ServerClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that list, watch, cancel, retry and drop jobs. */
@Command(
        name = "jobs",
        description = "Lists, follows and cancels jobs; retries or drops those that have stopped.",
        subcommands = {
            JobsCommand.Listing.class,
            JobsCommand.Watch.class,
            JobsCommand.Cancel.class,
            JobsCommand.DeadLetters.class,
            JobsCommand.Retry.class,
            JobsCommand.Drop.class,
            JobsCommand.Compact.class
        })
public final class JobsCommand {
    @Command(name = "list", description = "Lists the jobs of the last 90 days, newest first.")
    static final class Listing extends AdminCommand {
        @Option(names = "--account", description = "Default: all.")
        @Nullable
        String account;

        @Mixin
        PageOptions page;

        @Override
        public JsonNode request(ServerClient server) {
            return server.admin(page.addTo(new AdminUrlBuilder("/jobs").with("account", account)));
        }

        @Override
        public String describe(JsonNode answer, ServerClient server) {
            return table(
                    answer,
                    "There is no job.",
                    List.of("JOB", "TYPE", "ACCOUNT", "STATE", "DONE", "OF", "REQUESTED", "DETAIL"),
                    "job",
                    "type",
                    "account",
                    "state",
                    "doneEmailCount",
                    "totalEmailCount",
                    "requestedAt",
                    "detail");
        }
    }

    @Command(name = "dead-letters", description = "Lists the background work that kept failing, with its reason.")
    static final class DeadLetters extends AdminCommand {
        @Option(names = "--type", description = "As in the TYPE column.")
        @Nullable
        String type;

        @Option(names = "--account", description = "Default: all.")
        @Nullable
        String account;

        @Mixin
        PageOptions page;

        @Override
        public JsonNode request(ServerClient server) {
            return server.admin(page.addTo(
                    new AdminUrlBuilder("/jobs/dead-letters").with("type", type).with("account", account)));
        }

        @Override
        public String describe(JsonNode answer, ServerClient server) {
            return table(
                    answer,
                    "No job has stopped.",
                    List.of("JOB", "TYPE", "ACCOUNT", "ATTEMPTS", "STOPPED", "REASON"),
                    "job",
                    "type",
                    "account",
                    "attemptCount",
                    "deadLetteredAt",
                    "failureReason");
        }
    }

    abstract static class SingleJobCommand extends AdminCommand {
        @Option(
                names = "--job",
                required = true,
                paramLabel = "ID",
                description = "From: jobs list, or jobs dead-letters")
        String job = "";
    }

    @Command(name = "watch", description = "Shows a job's progress until it ends.")
    static final class Watch extends SingleJobCommand {
        @Override
        public JsonNode request(ServerClient server) {
            return JobWaitOptions.awaitEnd(server, job);
        }

        @Override
        public String describe(JsonNode run, ServerClient server) {
            return JobWaitOptions.describe(run);
        }
    }

    abstract static class Change extends SingleJobCommand {
        private final String route;
        private final String done;

        Change(String route, String done) {
            this.route = route;
            this.done = done;
        }

        @Override
        public final JsonNode request(ServerClient server) {
            JsonNode answer = server.admin("POST", route, Map.of("job", job));
            return switch (answer.path("outcome").asText()) {
                case "Accepted" -> answer;
                case "JobNotDeadLettered" ->
                    throw new CommandException("That job has not stopped. Nothing was changed.");
                case "JobNotOutstanding" -> throw new CommandException("That job has ended already.");
                case "JobNotCancellable" ->
                    throw new CommandException(
                            "That kind of job cannot be cancelled. For a change of model, see: embedding cancel-reindex");
                default ->
                    throw new CommandException(CommandException.ExitCode.NOT_FOUND, "No such job. See: jobs list");
            };
        }

        @Override
        public final String describe(JsonNode answer, ServerClient server) {
            return done;
        }
    }

    @Command(name = "cancel", description = "Ends a job that an operator started. What it has done stays done.")
    static final class Cancel extends Change {
        Cancel() {
            super("/jobs/cancellation", "Cancelled. What it has done stays done.");
        }
    }

    @Command(name = "retry", description = "Resumes a stopped job from its checkpoint.")
    static final class Retry extends Change {
        Retry() {
            super("/jobs/dead-letters/retry", "Resumed.");
        }
    }

    @Command(name = "drop", description = "Gives a stopped job up.")
    static final class Drop extends Change {
        Drop() {
            super("/jobs/dead-letters/drop", "Dropped.");
        }
    }

    @Command(name = "compact", description = "Removes deleted data from the home's files, and frees its disk space.")
    static final class Compact extends AdminCommand {
        @Mixin
        JobWaitOptions waiting;

        @Override
        public JsonNode request(ServerClient server) {
            return waiting.follow(
                    this, server, server.admin("POST", "/jobs/compaction", Map.of()), TerminalPrompt.isTerminal());
        }

        @Override
        public String describe(JsonNode run, ServerClient server) {
            return JobWaitOptions.describe(run);
        }
    }

    private static String table(JsonNode answer, String ifNone, List<String> heading, String... fields) {
        return answer.path("jobs").isEmpty()
                ? ifNone
                : TerminalFormatter.table(
                                heading,
                                answer.path("jobs").valueStream().map(job -> TerminalFormatter.cells(job, fields)))
                        + PageOptions.nextPageHint(answer);
    }
}
