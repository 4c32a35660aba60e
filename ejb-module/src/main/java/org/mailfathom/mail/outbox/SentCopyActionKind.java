package org.mailfathom.mail.outbox;

import static java.util.Objects.requireNonNullElse;

import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.actions.MailActionFailures;
import org.mailfathom.mail.actions.MailActionLane;
import org.mailfathom.mail.actions.MutationAuditRecord;
import org.mailfathom.mail.compose.MimeMessageWriter;
import org.mailfathom.mail.compose.MimeMessageWriter.Stamp;
import org.mailfathom.mail.compose.OutgoingMessage;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.imap.ImapConnection;
import org.mailfathom.mail.imap.ImapException;
import org.mailfathom.mail.imap.RemoteFolder;
import org.mailfathom.mail.imap.WritableFolder;
import org.mailfathom.mail.mailbox.ImapLocation;
import org.mailfathom.mail.sync.ImapWriteConnections;
import org.mailfathom.mail.sync.SyncWorkers;
import org.mailfathom.platform.actions.ActionAttempt;
import org.mailfathom.platform.actions.ActionAttemptResult;
import org.mailfathom.platform.actions.ActionImpact;
import org.mailfathom.platform.actions.ActionKind;
import org.mailfathom.platform.actions.ActionOutcome;
import org.mailfathom.platform.actions.ActionRetryMode;
import org.mailfathom.platform.actions.ItemCounts;
import org.mailfathom.platform.actions.ProposedAction;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.encryption.ScratchFile;

/**
 * Makes sure that the Sent folder holds a sent mail exactly once. Gmail and Outlook file it themselves, a little later, so our copy waits
 * for theirs, and is taken out again if theirs comes later still. This never sends mail.
 */
@Component
public final class SentCopyActionKind implements ActionKind<SentCopyActionKind.Copy> {
    private static final Duration PROVIDER_COPY_TIMEOUT = Duration.ofSeconds(10);

    /** When the Sent folder is checked, counted from when the mail was accepted. */
    private static final List<Duration> CHECK_DELAYS =
            Stream.of(2, 10, 14, 25, 60, 300, 1_800).map(Duration::ofSeconds).toList();

    /** {@code serverMessageId} is the one that the SMTP server gave the mail in place of ours. Replies name that. */
    public record Copy(
            OutgoingMessage letter,
            String messageId,
            @Nullable String serverMessageId,
            Instant date) {
        String deliveredId() {
            return requireNonNullElse(serverMessageId, messageId);
        }
    }

    /** Where our own copy lies. */
    record Filed(long uidValidity, long uid) {}

    @Inject
    Database database;

    @Inject
    ImapWriteConnections connections;

    @Inject
    SyncWorkers mirrors;

    @Inject
    MimeMessageWriter writer;

    @Inject
    Clock clock;

    ProposedAction<Copy> propose(
            String accountId, OutgoingEmail email, @Nullable String serverMessageId, Instant date) {
        var copy = new Copy(email.letter(), email.messageId(), serverMessageId, date);
        return ProposedAction.of(this, copy, accountId, ActionImpact.NONE)
                .scheduledFor(clock.instant().plus(CHECK_DELAYS.getFirst()))
                .aboutSource(email.answeredId())
                .withFiles(email.letter().storedFiles());
    }

    @Override
    public Definition<Copy> definition() {
        return new Definition<>(
                "file_sent",
                "File a sent mail",
                Copy.class,
                MailActionLane.IMAP,
                ActionRetryMode.REPEATABLE,
                Duration.ofDays(30));
    }

    @Override
    public ActionAttemptResult run(ActionAttempt<Copy> attempt) throws IOException {
        List<MutationAuditRecord> mutations = new ArrayList<>();
        List<Long> changed = new ArrayList<>();
        ActionOutcome outcome;
        try {
            outcome = connections.use(attempt.resourceId(), connection -> {
                Folder sent = sentFolder(attempt.resourceId(), connection);
                ActionOutcome checked = check(attempt, sent, connection.select(sent.remoteName()), mutations);
                if (checked.state().hasEnded() || !mutations.isEmpty()) {
                    changed.add(sent.id());
                }
                return checked;
            });
        } catch (ImapException exception) {
            outcome = ActionOutcome.retry(MailActionFailures.of(exception));
        }
        if (!changed.isEmpty()) {
            mirrors.syncFolders(attempt.resourceId(), changed);
        }
        return outcome.and(
                transaction -> MutationAuditRecord.record(transaction, attempt.action(), mutations, clock.instant()));
    }

    private ActionOutcome check(
            ActionAttempt<Copy> attempt, Folder sent, WritableFolder folder, List<MutationAuditRecord> mutations)
            throws ImapException, IOException {
        Copy copy = attempt.frozen();
        Instant accepted = attempt.action().request().createdAt();
        Instant now = clock.instant();
        ActionOutcome next = CHECK_DELAYS.stream()
                .map(accepted::plus)
                .filter(now::isBefore)
                .findFirst()
                .map(ActionOutcome::resumeAt)
                .orElse(ActionOutcome.completed(ItemCounts.ONE_COMPLETED));
        Set<Long> found = new HashSet<>(folder.find(copy.deliveredId(), copy.date()));
        if (!copy.deliveredId().equals(copy.messageId())) {
            found.addAll(folder.find(copy.messageId(), copy.date()));
        }
        if (attempt.action().progress(Filed.class).orElse(null) instanceof Filed ours) {
            if (ours.uidValidity() != folder.uidValidity() || !found.contains(ours.uid()) || found.size() < 2) {
                return next;
            }
            folder.remove(List.of(ours.uid()));
            mutations.add(
                    MutationAuditRecord.of("remove-sent", new ImapLocation(sent, ours.uidValidity(), ours.uid())));
            return ActionOutcome.completed(ItemCounts.ONE_COMPLETED);
        }
        // This is the provider's copy, or ours from an APPEND whose answer was lost.
        if (!found.isEmpty()) {
            return ActionOutcome.completed(ItemCounts.ONE_COMPLETED);
        }
        if (now.isBefore(accepted.plus(PROVIDER_COPY_TIMEOUT))) {
            return next;
        }
        try (ScratchFile mail = writer.spool(copy.letter(), new Stamp(copy.deliveredId(), copy.date(), true))) {
            long uid = folder.append(mail.source(), List.of(WritableFolder.SEEN), copy.deliveredId())
                    .orElse(0);
            mutations.add(MutationAuditRecord.of("file-sent", new ImapLocation(sent, folder.uidValidity(), uid)));
            return next.with(ItemCounts.ONE_COMPLETED, new Filed(folder.uidValidity(), uid));
        }
    }

    /** Finds the Sent folder even if it is hidden or excluded, since the owner must see what was sent. Creates one if there is none. */
    private Folder sentFolder(String accountId, ImapConnection connection) throws ImapException {
        Optional<Folder> known = database.call(transaction -> FolderTree.of(transaction, List.of(accountId)))
                .withRole(FolderRole.SENT);
        if (known.isPresent()) {
            return known.get();
        }
        Optional<RemoteFolder> listed = connection.folders().stream()
                .filter(folder -> folder.role() == FolderRole.SENT)
                .findFirst();
        return new Folder(
                accountId,
                listed.isPresent()
                        ? listed.get()
                        : new RemoteFolder(connection.create("Sent"), "Sent", FolderRole.SENT, true));
    }
}
