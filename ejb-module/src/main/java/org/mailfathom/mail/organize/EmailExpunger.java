package org.mailfathom.mail.organize;

import static java.util.Objects.requireNonNull;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.CHANGED_SINCE;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.GONE;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.NOT_FOUND_AFTER;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.NOT_REMOVED;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.ORIGINAL_STAYS;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.OTHERS_MARKED;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.mailfathom.mail.actions.MutationAuditRecord;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.imap.ImapConnection;
import org.mailfathom.mail.imap.ImapException;
import org.mailfathom.mail.imap.RemoteMailState;
import org.mailfathom.mail.imap.WritableFolder;
import org.mailfathom.mail.mailbox.EmailPlacements;
import org.mailfathom.mail.organize.MoveStep.Operation;
import org.mailfathom.mail.organize.MoveStep.Stage;
import org.mailfathom.platform.actions.ActionChunk;
import org.mailfathom.platform.actions.ActionFailureReason;

/** Expunges emails from a folder, and no others with them. Unless it is deleting for good, it first checks that each has a copy in {@code to}. */
record EmailExpunger(
        EmailMover mover,
        MirrorWriteThroughRepository mirror,
        ActionChunk<EmailMoveSteps> chunk,
        ImapConnection connection,
        Folder from,
        Folder to) {
    /** How long the mirror has to download a copy whose UID could not be determined. */
    private static final Duration COPY_TIMEOUT = Duration.ofMinutes(2);

    void remove(List<EmailMoveSteps> items) throws ImapException {
        Map<Long, EmailPlacements> emails = mirror.placementsOf(items);
        boolean forGood = items.getFirst().nextStep().operation == Operation.DELETE;
        List<EmailMoveSteps> safe = forGood ? items : withCopyInDestination(items, emails);
        WritableFolder source = connection.select(from.remoteName());
        List<MutationAuditRecord> mutations = new ArrayList<>();
        Consumer<EmailMoveSteps> gone = steps -> {
            if (steps.nextStep().stage == Stage.PENDING) {
                mover.skipStep(steps, CHANGED_SINCE);
            } else {
                mutations.add(EmailMover.mutation(steps.nextStep(), emails.get(steps.key), from, to, null));
                mover.finish(steps, Stage.DONE);
            }
        };
        Map<Long, EmailMoveSteps> byUid = locate(safe, emails, source, gone);
        Map<Long, RemoteMailState> present = source.fetchStates(byUid.keySet());
        Set<Long> staying = expunge(Maps.filterKeys(byUid, present::containsKey), source);
        byUid.forEach((uid, steps) -> {
            if (!staying.contains(uid)) {
                gone.accept(steps);
            } else if (steps.isOpen()) {
                ActionFailureReason cause = steps.nextStep().operation == Operation.MOVE ? ORIGINAL_STAYS : NOT_REMOVED;
                mutations.add(EmailMover.mutation(steps.nextStep(), emails.get(steps.key), from, to, cause));
                chunk.fail(steps, cause);
            }
        });
        Set<Long> removed = Sets.difference(byUid.keySet(), staying);
        mirror.save(chunk, mutations, transaction -> {
            mirror.update(
                    transaction, from, source.uidValidity(), placements -> placements.remove(removed, mirror.now()));
            if (forGood) {
                mirror.forget(
                        transaction,
                        from.accountId(),
                        removed.stream()
                                .map(uid -> requireNonNull(byUid.get(uid)).key)
                                .toList());
            }
        });
    }

    private List<EmailMoveSteps> withCopyInDestination(List<EmailMoveSteps> items, Map<Long, EmailPlacements> emails)
            throws ImapException {
        WritableFolder other = connection.select(to.remoteName());
        Map<Long, EmailMoveSteps> byUid = new TreeMap<>();
        for (EmailMoveSteps steps : items) {
            mover.locate(steps, emails.get(steps.key), to, other.uidValidity(), this::awaitCopy)
                    .ifPresent(placement -> byUid.put(placement.uid(), steps));
        }
        Map<Long, RemoteMailState> states = other.fetchStates(byUid.keySet());
        List<EmailMoveSteps> seen = new ArrayList<>();
        byUid.forEach((uid, steps) -> {
            if (states.get(uid) instanceof RemoteMailState copy && !copy.deleted()) {
                seen.add(steps);
            } else {
                keepOriginal(steps);
            }
        });
        return seen;
    }

    private void awaitCopy(EmailMoveSteps steps) {
        if (steps.nextStep().stage == Stage.COPIED && !steps.nextStep().hasBeenSought(COPY_TIMEOUT, mirror.now())) {
            mover.postpone(steps, to);
        } else {
            keepOriginal(steps);
        }
    }

    /** Leaves the email in its folder, since this may be its last copy. */
    private void keepOriginal(EmailMoveSteps steps) {
        if (steps.nextStep().stage == Stage.PENDING) {
            mover.skipStep(steps, CHANGED_SINCE);
        } else {
            chunk.markUnknown(steps, NOT_FOUND_AFTER);
        }
    }

    private Map<Long, EmailMoveSteps> locate(
            List<EmailMoveSteps> items,
            Map<Long, EmailPlacements> emails,
            WritableFolder source,
            Consumer<EmailMoveSteps> gone) {
        Map<Long, EmailMoveSteps> byUid = new TreeMap<>();
        for (EmailMoveSteps steps : items) {
            MoveStep step = steps.nextStep();
            EmailPlacements email = emails.get(steps.key);
            if (step.stage != Stage.PENDING && step.uidValidity == source.uidValidity()) {
                byUid.put(step.uid, steps);
            } else if (step.stage == Stage.PENDING && (email == null || !email.isVisible())) {
                mover.skipStep(steps, GONE);
            } else {
                mover.locate(steps, email, from, source.uidValidity(), gone)
                        .ifPresent(placement -> byUid.put(placement.uid(), steps));
            }
        }
        return byUid;
    }

    /** Gives the UIDs that are still there. The original of a move then stays marked as deleted, as any client would leave it. */
    private Set<Long> expunge(Map<Long, EmailMoveSteps> byUid, WritableFolder source) throws ImapException {
        Set<Long> uids = Set.copyOf(byUid.keySet());
        if (uids.isEmpty()) {
            return uids;
        }
        MoveStep first = Iterables.get(byUid.values(), 0).nextStep();
        if (first.stage == Stage.PENDING && !source.canExpungeOnly(uids)) {
            byUid.values().forEach(steps -> chunk.fail(steps, OTHERS_MARKED));
            return uids;
        }
        byUid.forEach((uid, steps) -> {
            MoveStep step = steps.nextStep();
            step.stage = step.stage == Stage.PENDING ? Stage.SENT : step.stage;
            step.uidValidity = source.uidValidity();
            step.uid = uid;
        });
        chunk.save(transaction -> {});
        Set<Long> staying;
        try {
            staying = source.remove(uids);
        } catch (ImapException exception) {
            if (!exception.isFinal()) {
                throw exception;
            }
            staying = source.fetchStates(uids).keySet();
        }
        if (first.operation != Operation.MOVE) {
            unmark(staying, source);
        }
        return staying;
    }

    private static void unmark(Set<Long> uids, WritableFolder source) throws ImapException {
        try {
            source.store(uids, List.of(WritableFolder.DELETED), false);
        } catch (ImapException exception) {
            exception.rethrowUnlessRefusal();
        }
    }
}
