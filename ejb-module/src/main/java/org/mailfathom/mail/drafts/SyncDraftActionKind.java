package org.mailfathom.mail.drafts;

import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.mailfathom.mail.DraftId;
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
import org.mailfathom.mail.imap.WritableFolder;
import org.mailfathom.mail.mailbox.ImapLocation;
import org.mailfathom.mail.sync.ImapWriteConnections;
import org.mailfathom.mail.sync.SyncWorkers;
import org.mailfathom.platform.actions.ActionAttempt;
import org.mailfathom.platform.actions.ActionAttemptResult;
import org.mailfathom.platform.actions.ActionFailureReason;
import org.mailfathom.platform.actions.ActionImpact;
import org.mailfathom.platform.actions.ActionKind;
import org.mailfathom.platform.actions.ActionOutcome;
import org.mailfathom.platform.actions.ActionRetryMode;
import org.mailfathom.platform.actions.ActionState;
import org.mailfathom.platform.actions.ItemCounts;
import org.mailfathom.platform.actions.ProposedAction;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.encryption.ScratchFile;

/** Brings the Drafts folder in line with a draft: it appends the new revision, and then removes the old ones. It is safe to repeat. */
@Component
public final class SyncDraftActionKind implements ActionKind<SyncDraftActionKind.Input> {
    static final ActionFailureReason LEFT_BEHIND = new ActionFailureReason(
            "copy_left_behind",
            "An old copy could not be taken out of the Drafts folder. The owner's mail client can remove it.");

    private static final ActionFailureReason NO_FOLDER = new ActionFailureReason(
            "no_drafts_folder",
            "The account has no Drafts folder that tools may use. The draft is kept here, and can be sent.");

    public record Input(DraftId draft) {}

    @Inject
    Database database;

    @Inject
    ImapWriteConnections connections;

    @Inject
    DraftRepository drafts;

    @Inject
    DraftCopyVerifier verifier;

    @Inject
    SyncWorkers mirrors;

    @Inject
    MimeMessageWriter writer;

    @Inject
    Clock clock;

    ProposedAction<Input> propose(DraftId draft, String accountId, String... permissions) {
        return ProposedAction.of(this, new Input(draft), accountId, ActionImpact.NONE, permissions);
    }

    @Override
    public Definition<Input> definition() {
        return new Definition<>(
                "file_draft",
                "File a draft",
                Input.class,
                MailActionLane.IMAP,
                ActionRetryMode.REPEATABLE,
                Duration.ofDays(30));
    }

    @Override
    public ActionAttemptResult run(ActionAttempt<Input> attempt) throws IOException {
        DraftId id = attempt.frozen().draft();
        Draft draft = drafts.get(id);
        boolean open = draft.is(Draft.State.OPEN);
        Optional<Folder> folder = database.call(transaction -> FolderTree.of(transaction, List.of(draft.accountId())))
                .withRole(FolderRole.DRAFTS)
                .filter(Folder::isShown);
        if (!open && drafts.copiesOf(id).isEmpty()) {
            return ActionOutcome.completed(ItemCounts.NONE);
        }
        if (open && folder.isEmpty()) {
            return ActionOutcome.retry(NO_FOLDER);
        }
        List<MutationAuditRecord> mutations = new ArrayList<>();
        ActionOutcome outcome;
        try {
            outcome = connections.use(draft.accountId(), connection -> {
                if (!verifier.isUntouched(id, connection)) {
                    return ActionOutcome.ended(ActionState.STALE, Draft.TAKEN_OVER);
                }
                if (open && drafts.copiesOf(id).stream().noneMatch(copy -> copy.revision() == draft.revision())) {
                    mutations.add(append(draft, folder.orElseThrow(), connection));
                }
                return removeOutdated(draft, connection, mutations)
                        ? ActionOutcome.completed(ItemCounts.ONE_COMPLETED)
                        : ActionOutcome.ended(ActionState.COMPLETED, LEFT_BEHIND)
                                .with(ItemCounts.ONE_COMPLETED, null);
            });
        } catch (ImapException exception) {
            outcome = ActionOutcome.retry(MailActionFailures.of(exception));
        }
        if (!mutations.isEmpty()) {
            mirrors.syncFolders(
                    draft.accountId(),
                    mutations.stream()
                            .map(mutation -> mutation.location().folder().id())
                            .toList());
        }
        return outcome.and(
                transaction -> MutationAuditRecord.record(transaction, attempt.action(), mutations, clock.instant()));
    }

    private MutationAuditRecord append(Draft draft, Folder target, ImapConnection connection)
            throws ImapException, IOException {
        OutgoingMessage message = draft.content().composed().letter();
        var stamp = new Stamp(message.newMessageId(), draft.savedAt(), true);
        WritableFolder folder = connection.select(target.remoteName());
        try (ScratchFile mail = writer.spool(message, stamp)) {
            // Stored before the APPEND, so that the next attempt finds the copy if the answer is lost.
            var copy = new DraftCopy(draft, target.id(), folder.uidValidity(), stamp.messageId(), mail.sha256());
            drafts.storeCopy(copy);
            long uid = folder.append(
                            mail.source(), List.of(WritableFolder.DRAFT, WritableFolder.SEEN), stamp.messageId())
                    .orElse(0);
            copy.foundAt(folder.uidValidity(), uid);
            drafts.storeCopy(copy);
            return MutationAuditRecord.of("file-draft", new ImapLocation(target, folder.uidValidity(), uid));
        }
    }

    /** Says whether all are gone. */
    private boolean removeOutdated(Draft draft, ImapConnection connection, List<MutationAuditRecord> mutations)
            throws ImapException {
        boolean all = true;
        for (DraftCopy copy : drafts.copiesOf(draft.id())) {
            if (!draft.is(Draft.State.OPEN) || copy.revision() < draft.revision()) {
                Folder folder = drafts.folderOf(copy).filter(Folder::isShown).orElse(null);
                boolean gone = folder != null && remove(copy, connection.select(folder.remoteName()));
                if (folder != null) {
                    mutations.add(new MutationAuditRecord(
                            "remove-draft",
                            null,
                            new ImapLocation(folder, copy.uidValidity(), copy.uid()),
                            null,
                            null,
                            gone ? null : LEFT_BEHIND.code()));
                }
                drafts.forgetCopy(draft.id(), copy);
                all &= gone;
            }
        }
        return all;
    }

    private static boolean remove(DraftCopy copy, WritableFolder folder) throws ImapException {
        try {
            return folder.uidValidity() == copy.uidValidity()
                    && folder.remove(List.of(copy.uid())).isEmpty();
        } catch (ImapException exception) {
            exception.rethrowUnlessRefusal();
            return false;
        }
    }
}
