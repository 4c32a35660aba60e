package org.mailfathom.mail.cli.admin;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mailfathom.platform.cli.CommandException;
import org.mailfathom.platform.cli.TerminalFormatter;
import org.mailfathom.platform.cli.admin.BatchedEraseCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands that erase stored mail. */
public abstract class MailEraseCommand extends BatchedEraseCommand {
    private final String alsoErased;

    MailEraseCommand(String route, String alsoErased) {
        super(route, "mails");
        this.alsoErased = alsoErased;
    }

    @Command(
            name = "erase",
            description = "Erases all that is stored of an account that has been removed from the configuration.")
    public static final class OfAccount extends MailEraseCommand {
        @Option(names = "--account", required = true, description = "Its id.")
        String account = "";

        OfAccount() {
            super("/accounts/erasure", "its drafts, outbox, signature, refresh token and collected contacts");
        }

        @Override
        protected Map<String, Object> target() {
            return Map.of("account", account);
        }
    }

    @Command(
            name = "erase",
            description = "Erases the stored mail of an excluded folder, or the mail that was deleted on the server.")
    public static final class OfFolder extends MailEraseCommand {
        @Option(names = "--account", required = true, description = "Its id.")
        String account = "";

        @Option(
                names = "--folder",
                description = "One under folders.exclude. Its subfolders go too, and what --deleted erases.")
        @Nullable
        String folder;

        @Option(
                names = "--deleted",
                description =
                        "Instead: what has left the server, which is otherwise kept for 7 days. What keepDeleted has kept goes only once that is off.")
        boolean deleted;

        OfFolder() {
            super("/folders/erasure", "the drafts and unsent mail that answer or attach them");
        }

        @Override
        protected Map<String, Object> target() {
            if ((folder != null) == deleted) {
                throw new CommandException("Give either --folder or --deleted.");
            }
            return folder == null
                    ? Map.of("account", account, "deleted", true)
                    : Map.of("account", account, "folder", folder);
        }
    }

    @Override
    protected String costOf(JsonNode preview) {
        long kept = preview.path("keptEmailCount").asLong();
        return String.format(
                Locale.ROOT,
                "This erases %,d stored mails (%s), with %s. Nothing changes on a mail server.%s",
                preview.path("erasableEmailCount").asLong(),
                TerminalFormatter.size(preview.path("erasableByteCount").asLong()),
                alsoErased,
                kept == 0 ? "" : " " + kept + " more are in a mirrored folder too, and stay.");
    }
}
