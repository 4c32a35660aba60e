package org.mailfathom.mail.outbox;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import jakarta.inject.Inject;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.mailfathom.mail.actions.ActionEmailLookup;
import org.mailfathom.mail.compose.ComposeRequest.AnswerMode;
import org.mailfathom.mail.compose.ComposedMessage.Answered;
import org.mailfathom.mail.compose.InvitationResponse;
import org.mailfathom.mail.compose.OutgoingMessage;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mailbox.EmailContentStore;
import org.mailfathom.mail.mailbox.EmailStore;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.mail.mime.HeaderAddress;
import org.mailfathom.mail.mime.ParsedHeaders;
import org.mailfathom.mail.mime.ParsedMail;
import org.mailfathom.mail.reading.InvitationUpdates;
import org.mailfathom.platform.actions.Action;
import org.mailfathom.platform.actions.ActionRepository;
import org.mailfathom.platform.actions.ReviewContent.Warning;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.DateInputParser;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/** Warns a reviewer of what is odd about the answered email, and of later mail and other replies in its thread. */
@Component
public final class ReplyReviewWarnings {
    @Inject
    EmailContentStore contents;

    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    ActionEmailLookup sources;

    @Inject
    InvitationUpdates updates;

    List<Warning> of(Action action, Answered answered, OutgoingMessage message) {
        if (!(sources.find(action, answered.email()).orElse(null) instanceof VisibleEmail source)) {
            return List.of();
        }
        Email email = source.email();
        List<Warning> warnings = new ArrayList<>();
        ParsedMail mail = database.call(transaction -> contents.parsed(transaction, email));
        if (message.invitationResponse() instanceof InvitationResponse response) {
            warnings.addAll(ofInvitation(updates.addTo(email, mail), message, response));
        } else if (answered.how() != AnswerMode.FORWARD) {
            replyTo(mail.envelope()).ifPresent(warnings::add);
        }
        database.run(transaction -> {
            FolderTree tree = FolderTree.of(transaction, List.of(email.accountId()));
            if (foldersOf(source, tree).anyMatch(tree::isJunkOrTrash)) {
                String folders = String.join(", ", source.folderPaths().values());
                warnings.add(new Warning("In junk or trash", "The mail that this is about lies in " + folders + "."));
            }
            laterMail(transaction, email, answered.newestKey(), tree).ifPresent(warnings::add);
            otherAnswers(transaction, action, email).ifPresent(warnings::add);
        });
        return warnings;
    }

    private static List<Warning> ofInvitation(ParsedMail mail, OutgoingMessage message, InvitationResponse response) {
        String sender = senderOf(mail.envelope());
        String organizer = message.recipients().getFirst();
        String changes = mail.invitations().stream()
                .flatMap(event -> event.laterChanges().stream())
                .map(change -> requireNonNullElse(change.when(), "No time is given"))
                .collect(joining(". "));
        return Stream.of(
                        warning(!changes.isEmpty(), "A later mail changes this event", changes + "."),
                        warning(
                                !Texts.isSameAddress(sender, organizer),
                                "The organizer is not the sender",
                                "The invitation came from " + sender + ", and the answer goes to " + organizer + "."),
                        warning(
                                !response.invited(),
                                "Not among the attendees",
                                "The invitation names none of this account's addresses. The organizer will learn of "
                                        + message.from().address() + ", and may ignore the answer."))
                .flatMap(Optional::stream)
                .toList();
    }

    private static String senderOf(ParsedHeaders parsedHeaders) {
        return parsedHeaders.from() instanceof HeaderAddress from ? from.address() : "nobody";
    }

    private static Optional<Warning> replyTo(ParsedHeaders parsedHeaders) {
        String from = senderOf(parsedHeaders);
        String others = parsedHeaders.replyTo().stream()
                .map(HeaderAddress::address)
                .filter(address -> !Texts.isSameAddress(address, from))
                .collect(joining(", "));
        return warning(
                !others.isEmpty(),
                "Reply-To differs from From",
                "The mail came from " + from + ", and asks that replies go to " + others + ".");
    }

    private Optional<Warning> laterMail(Transaction transaction, Email source, long newestKey, FolderTree tree) {
        List<Long> keys = transaction.numbers(
                "select id from email where thread_key = ? and (id > ? or received_at > ?) order by received_at desc limit "
                        + EmailStore.MAX_BATCH_SIZE,
                source.threadKey(),
                newestKey,
                source.receivedAt().toEpochMilli());
        List<VisibleEmail> later = VisibleEmail.among(transaction, keys, List.of(source.accountId())).values().stream()
                .filter(email -> foldersOf(email, tree).noneMatch(folder -> folder.role() == FolderRole.DRAFTS))
                .toList();
        boolean gained = later.stream().anyMatch(email -> email.email().key() > newestKey);
        ZoneId zone = settings.server().timeZone();
        return later.stream()
                .max(Comparator.comparing(email -> email.email().receivedAt()))
                .map(visible -> contents.summaryOf(transaction, visible))
                .map(newest -> new Warning(
                        gained ? "The thread has gained a mail since this was written" : "The thread has a later mail",
                        "The newest is from " + requireNonNullElse(newest.senderAddress(), "nobody") + ", on "
                                + DateInputParser.inWords(newest.receivedAt(), zone) + ": “" + newest.preview() + "”"));
    }

    /** Also finds an answer that has just gone out, and is not in Sent yet. */
    private static Optional<Warning> otherAnswers(Transaction transaction, Action action, Email source) {
        List<Action> others = new ActionRepository(transaction)
                .where(
                        "source in (select public_id from email where thread_key = ?) and lane = 'SMTP' and id <> ? and (due_at is not null or (state in ('COMPLETED', 'UNKNOWN') and changed_at > ?))",
                        source.threadKey(),
                        action.id().value(),
                        action.request().createdAt().toEpochMilli());
        boolean waiting = others.stream().anyMatch(other -> !other.state().hasEnded());
        String askers = others.stream()
                .map(other -> other.member().equals(action.member())
                        ? other.request().requester().label()
                        : "An agent of " + other.member())
                .distinct()
                .collect(joining(", "));
        String answers = others.size() == 1 ? "another answer" : others.size() + " other answers";
        return warning(
                !others.isEmpty(),
                waiting ? "Another reply is waiting" : "Another reply has gone out",
                askers + " has asked to send " + answers + " in this thread.");
    }

    private static Stream<Folder> foldersOf(VisibleEmail email, FolderTree tree) {
        return email.folderPaths().keySet().stream().flatMap(id -> tree.withId(id).stream());
    }

    private static Optional<Warning> warning(boolean due, String title, String detail) {
        return due ? Optional.of(new Warning(title, detail)) : Optional.empty();
    }
}
