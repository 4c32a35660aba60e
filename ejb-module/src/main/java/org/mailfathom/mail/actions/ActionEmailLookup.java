package org.mailfathom.mail.actions;

import jakarta.inject.Inject;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.mailfathom.mail.EmailId;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.config.SendingSettings;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.ImapLocation;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.mail.mime.ParsedHeaders;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.sync.SyncWorkers;
import org.mailfathom.platform.actions.Action;
import org.mailfathom.platform.actions.ActionFailureReason;
import org.mailfathom.platform.actions.ReviewContent;
import org.mailfathom.platform.actions.ReviewContent.Fact;
import org.mailfathom.platform.actions.ReviewContent.Line;
import org.mailfathom.platform.actions.ReviewContent.Passage;
import org.mailfathom.platform.actions.SourceCheck;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.DateInputParser;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Database;

/** Finds, checks and shows the stored email that an action is about. */
@Component
public final class ActionEmailLookup {
    private static final int MAX_SHOWN_CHARACTERS = 20_000;

    @Inject
    EmailContentStore contents;

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    SyncWorkers mirrors;

    /** Finds it in the mirror, without asking the mail server. */
    public Optional<VisibleEmail> find(Action action, EmailId id) {
        List<String> accounts = MailSettings.of(settings).accountsOf(action.member()).stream()
                .filter(action.request().resourceId()::equals)
                .toList();
        return database.call(transaction -> VisibleEmail.find(transaction, id, accounts));
    }

    /** Like {@link #checkSource}, but asks the mail server only if the mirror has lost the email. */
    public SourceCheck checkIfMissing(Action action, EmailId id) {
        return find(action, id).isPresent() ? SourceCheck.UNCHANGED : checkSource(action, id);
    }

    /** Syncs the email's folders first. An email that is on its way between two folders does not count as gone. */
    public SourceCheck checkSource(Action action, EmailId id) {
        String account = action.request().resourceId();
        boolean synced = mirrors.syncFoldersAndFindMoves(
                account,
                find(action, id).map(email -> email.folderPaths().keySet()).orElse(Set.of()));
        if (find(action, id).isPresent()) {
            return SourceCheck.UNCHANGED;
        }
        boolean settled = database.call(transaction ->
                (synced && FolderTree.of(transaction, List.of(account)).isComplete())
                        || !transaction
                                .numbers(
                                        "select 1 from placement where retired_at is null and email_id = (select id from email where public_id = ?)",
                                        id.value())
                                .isEmpty());
        return settled
                ? new SourceCheck.Stale(
                        ActionFailureReason.sourceChanged("The email that it is about has been deleted or hidden."))
                : new SourceCheck.Unsure(new ActionFailureReason(
                        "source_missing",
                        "The email that it is about has left its folder, and has not been found in another yet."));
    }

    /** Lists the places at which a tool may change it. */
    public List<ImapLocation> locations(Action action, EmailId id) {
        return find(action, id)
                .map(visible -> database.call(transaction -> ImapLocation.of(transaction, visible.email())))
                .orElse(List.of());
    }

    public Optional<Passage> passage(String heading, Action action, EmailId id) {
        return find(action, id).map(visible -> {
            ParsedMail mail = database.call(transaction -> contents.parsed(transaction, visible.email()));
            ParsedHeaders parsedHeaders = mail.envelope();
            ZoneId zone = settings.server().timeZone();
            List<Fact> facts = List.of(
                    people("From", parsedHeaders.authors()),
                    people("Reply-To", parsedHeaders.replyTo()),
                    people("To", parsedHeaders.to()),
                    people("Cc", parsedHeaders.cc()),
                    Fact.of(
                            "Date",
                            parsedHeaders.sentAt() instanceof Instant at
                                    ? List.of(DateInputParser.inWords(at, zone))
                                    : List.of()),
                    Fact.of("Subject", parsedHeaders.subject()));
            String text = Texts.abbreviated(mail.body().text(), MAX_SHOWN_CHARACTERS);
            return new Passage(heading, facts, text, ReviewContent.Format.CONTEXT);
        });
    }

    private static Fact people(String label, List<HeaderAddress> addresses) {
        return new Fact(
                label,
                addresses.stream()
                        .limit(SendingSettings.MAX_RECIPIENTS)
                        .map(address -> new Line(address.address(), address.displayName(), null))
                        .toList());
    }
}
