package org.mailfathom.mail.organize;

import static org.mailfathom.mail.organize.EmailChangeFailureReasons.CHANGED_SINCE;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.NO_FOLDER;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.actions.MailActionFailures;
import org.mailfathom.mail.actions.MutationAuditRecord;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.imap.ImapException;
import org.mailfathom.mail.mailbox.EmailPlacements;
import org.mailfathom.mail.mailbox.ImapLocation;
import org.mailfathom.mail.mailbox.Placement;
import org.mailfathom.mail.organize.MoveStep.Operation;
import org.mailfathom.mail.organize.MoveStep.Stage;
import org.mailfathom.platform.actions.ActionChunk;
import org.mailfathom.platform.actions.ActionFailureReason;
import org.mailfathom.platform.actions.ActionItem;
import org.mailfathom.platform.core.Texts;

/** Performs the move steps of one chunk's emails. Steps with the same folders and operation go in one command. */
final class EmailMover {
    private record StepGroup(
            Stage stage, Operation operation, long from, long to, long uidValidity, long toUidValidity, long nextUid) {
        static StepGroup of(EmailMoveSteps steps) {
            MoveStep step = steps.nextStep();
            return new StepGroup(
                    step.stage,
                    step.operation,
                    step.from,
                    step.to,
                    step.stage == Stage.PENDING ? 0 : step.uidValidity,
                    step.toUidValidity,
                    step.nextUid);
        }
    }

    private final MirrorWriteThroughRepository mirror;
    private final ActionChunk<EmailMoveSteps> chunk;
    private final Set<EmailMoveSteps> postponed = Sets.newIdentityHashSet();
    private final Set<Long> outdatedFolders = new HashSet<>();

    EmailMover(MirrorWriteThroughRepository mirror, ActionChunk<EmailMoveSteps> chunk) {
        this.mirror = mirror;
        this.chunk = chunk;
    }

    void move() throws ImapException, IOException {
        for (List<EmailMoveSteps> ready = ready(); !ready.isEmpty(); ready = ready()) {
            // Steps that have begun come first.
            StepGroup group =
                    Collections.max(Lists.transform(ready, StepGroup::of), Comparator.comparing(StepGroup::stage));
            take(
                    group,
                    ready.stream()
                            .filter(steps -> StepGroup.of(steps).equals(group))
                            .toList());
        }
        if (!outdatedFolders.isEmpty()) {
            mirror.workers.syncFolders(chunk.resourceId(), outdatedFolders);
        }
    }

    private List<EmailMoveSteps> ready() {
        return chunk.open().stream().filter(steps -> !postponed.contains(steps)).toList();
    }

    private void take(StepGroup group, List<EmailMoveSteps> items) throws ImapException, IOException {
        try {
            mirror.connections.use(chunk.resourceId(), List.of(group.from(), group.to()), connection -> {
                FolderTree tree = mirror.folders(chunk.resourceId());
                Folder from = tree.withId(group.from()).filter(Folder::isShown).orElse(null);
                Folder to = tree.withId(group.to()).filter(Folder::isShown).orElse(null);
                if (from == null
                        || to == null
                        || (group.operation() == Operation.DELETE && !tree.isWithin(from, FolderRole.TRASH))) {
                    items.forEach(steps -> handleMissingFolder(steps, to == null && from != null));
                } else if (items.getFirst().nextStep().isRemoval()) {
                    new EmailExpunger(this, mirror, chunk, connection, from, to).remove(items);
                } else if (group.stage() == Stage.SENT) {
                    new EmailMoveBatch(this, mirror, chunk, connection, from, to).settle(items);
                } else {
                    new EmailMoveBatch(this, mirror, chunk, connection, from, to).send(items);
                    if (tree.isJunkOrTrash(to) || tree.isJunkOrTrash(from)) {
                        // Gmail takes what goes into the trash out of All Mail, and puts back what comes out.
                        tree.where(Folder::isView).forEach(this::markOutdated);
                    }
                }
                return true;
            });
        } catch (ImapException exception) {
            List<EmailMoveSteps> open =
                    items.stream().filter(ActionItem::isOpen).toList();
            if (!exception.isFinal() || open.stream().anyMatch(steps -> steps.nextStep().stage != Stage.PENDING)) {
                throw exception;
            }
            open.forEach(steps -> chunk.fail(steps, MailActionFailures.of(exception)));
        }
    }

    /** Leaves an item for a later attempt, by which the mirror may have read the folder again. */
    void postpone(EmailMoveSteps steps, Folder outdated) {
        postponed.add(steps);
        markOutdated(outdated);
    }

    void markOutdated(Folder outdated) {
        outdatedFolders.add(outdated.id());
    }

    /**
     * Finds the item's newest placement in a folder, under the server's current UIDVALIDITY. If there is none, it postpones
     * the item while the mirror is behind, and otherwise passes it to {@code absent}.
     */
    Optional<Placement> locate(
            EmailMoveSteps steps,
            @Nullable EmailPlacements email,
            Folder folder,
            long uidValidity,
            Consumer<EmailMoveSteps> absent) {
        List<Placement> current = email == null ? List.of() : email.currentIn(folder.id());
        if (folder.checkpoint().uidValidity() != uidValidity
                || (current.isEmpty() && email != null && email.isIn(folder.id()))) {
            postpone(steps, folder);
            return Optional.empty();
        }
        if (current.isEmpty()) {
            absent.accept(steps);
        }
        return Optional.ofNullable(Iterables.getLast(current, null));
    }

    void finish(EmailMoveSteps steps, Stage stage) {
        steps.nextStep().reach(stage);
        if (steps.steps.stream().allMatch(MoveStep::isOver)) {
            chunk.complete(steps);
        }
    }

    /** Skips a step that no longer fits. If no step of the email is done yet, it skips the whole email. */
    void skipStep(EmailMoveSteps steps, ActionFailureReason cause) {
        if (steps.hasChanged()) {
            finish(steps, Stage.SKIPPED);
        } else {
            chunk.skip(steps, cause);
        }
    }

    /** One of the two folders of its next step is gone. */
    private void handleMissingFolder(EmailMoveSteps steps, boolean onlyTheDestination) {
        if (steps.nextStep().stage != Stage.PENDING) {
            chunk.markUnknown(steps, NO_FOLDER);
        } else if (onlyTheDestination) {
            chunk.fail(steps, NO_FOLDER);
        } else {
            skipStep(steps, CHANGED_SINCE);
        }
    }

    static MutationAuditRecord mutation(
            MoveStep step,
            @Nullable EmailPlacements email,
            Folder from,
            Folder to,
            @Nullable ActionFailureReason failure) {
        return new MutationAuditRecord(
                step.operation == Operation.REMOVE ? "remove-copy" : Texts.word(step.operation),
                email == null ? null : email.id(),
                new ImapLocation(from, step.uidValidity, step.uid),
                null,
                step.operation == Operation.MOVE || step.operation == Operation.COPY ? to.path() : null,
                failure == null ? null : failure.code());
    }
}
