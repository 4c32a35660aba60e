package org.mailfathom.mail.organize;

import static org.mailfathom.mail.organize.EmailChangeFailureReasons.NOT_IN_TRASH;
import static org.mailfathom.mail.organize.EmailReviewFacts.count;

import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.mailfathom.mail.MailPermissions;
import org.mailfathom.mail.actions.MutationAuditRecord;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.imap.ImapException;
import org.mailfathom.mail.mailbox.EmailPlacements;
import org.mailfathom.mail.mailbox.KeptMail;
import org.mailfathom.mail.organize.MoveStep.Operation;
import org.mailfathom.platform.actions.ActionChunk;
import org.mailfathom.platform.actions.ActionChunkPlan;
import org.mailfathom.platform.actions.ActionFailureReason;
import org.mailfathom.platform.actions.ActionImpact;
import org.mailfathom.platform.actions.ProposedAction;
import org.mailfathom.platform.actions.ReviewContent.Fact;
import org.mailfathom.platform.actions.ReviewHeadline;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Refusal;

/** Expunges emails from the trash, and deletes those that are only in the mirror. An email's placements in other folders stay. */
@Component
public final class DeleteActionKind extends EmailChangeActionKind<EmailMoveSteps> {
    public DeleteActionKind() {
        super(
                "delete",
                "Delete mail for good",
                EmailMoveSteps[].class,
                ActionImpact.IRREVERSIBLE,
                MailPermissions.DELETE);
    }

    ProposedAction<EmailChange> propose(EmailsToChange toChange) {
        var anyKept = new AtomicBoolean();
        ActionChunkPlan plan = plan(toChange, (email, tree, leftOut) -> {
            anyKept.compareAndSet(false, email.isOnlyInMirror());
            return itemFor(email, tree, leftOut);
        });
        int outside = plan.leftOut().count(NOT_IN_TRASH);
        if (outside > 0 && (plan.size() == 0 || toChange.byId())) {
            throw Refusal.of(
                    Refusal.Code.CONFLICT,
                    "Only mail in the trash can be deleted, and " + outside
                            + " of these are not there. Move them to role:trash first.");
        }
        var headline = new ReviewHeadline("Delete " + count(plan.size()) + " for good", "", "Approve and delete");
        boolean keeps = anyKept.get() || plan.resourceIds().stream().anyMatch(MailSettings.of(settings)::keepsDeleted);
        Fact change = Fact.of(
                "Change",
                keeps
                        ? "Expunge from the trash, and delete the mirror's copy too, even if it is the only one. This cannot be undone"
                        : "Expunge from the trash. This cannot be undone");
        return freeze(toChange, plan, headline, List.of(change), null);
    }

    @Override
    void work(ActionChunk<EmailMoveSteps> chunk, EmailChange change) throws ImapException, IOException {
        deleteKept(chunk);
        new EmailMover(mirror, chunk).move();
    }

    @Override
    boolean takesKeptMail() {
        return true;
    }

    /** This includes mail that the server has deleted by itself since the request. */
    private void deleteKept(ActionChunk<EmailMoveSteps> chunk) {
        Map<Long, EmailPlacements> emails =
                Maps.filterValues(mirror.placementsOf(chunk.open()), EmailPlacements::isOnlyInMirror);
        List<EmailMoveSteps> kept = chunk.open().stream()
                .filter(item -> emails.containsKey(item.key))
                .toList();
        if (kept.isEmpty()) {
            return;
        }
        FolderTree tree = mirror.folders(chunk.resourceId());
        List<MutationAuditRecord> mutations = new ArrayList<>();
        for (EmailMoveSteps item : kept) {
            tree.withId(item.nextStep().from)
                    .ifPresent(folder -> mutations.add(
                            EmailMover.mutation(item.nextStep(), emails.get(item.key), folder, folder, null)));
            chunk.complete(item);
        }
        mirror.save(
                chunk,
                mutations,
                transaction -> new KeptMail(transaction, chunk.resourceId()).forget(List.copyOf(emails.keySet())));
    }

    private static Optional<EmailMoveSteps> itemFor(
            EmailPlacements email, FolderTree tree, Multiset<ActionFailureReason> leftOut) {
        List<MoveStep> steps = email.shown().stream()
                .flatMap(placement -> tree.withId(placement.folderId()).stream())
                .filter(folder -> email.isOnlyInMirror() || tree.isWithin(folder, FolderRole.TRASH))
                .map(folder -> MoveStep.of(Operation.DELETE, folder.id(), folder.id()))
                .toList();
        if (steps.isEmpty()) {
            leftOut.add(NOT_IN_TRASH);
            return Optional.empty();
        }
        return Optional.of(EmailMoveSteps.of(email.key(), steps));
    }
}
