package org.mailfathom.mail.organize;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.CHANGED_SINCE;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.GONE;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.LOCKED;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.MARKED;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.NOT_FOUND_AFTER;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.OTHERS_MARKED;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Collections2;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.actions.MailActionFailures;
import org.mailfathom.mail.actions.MutationAuditRecord;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.imap.FolderState;
import org.mailfathom.mail.imap.ImapConnection;
import org.mailfathom.mail.imap.ImapCopyResult;
import org.mailfathom.mail.imap.ImapException;
import org.mailfathom.mail.imap.RemoteMailMetadata;
import org.mailfathom.mail.imap.RemoteMailState;
import org.mailfathom.mail.imap.WritableFolder;
import org.mailfathom.mail.mailbox.EmailPlacements;
import org.mailfathom.mail.organize.MoveStep.Operation;
import org.mailfathom.mail.organize.MoveStep.Stage;
import org.mailfathom.platform.actions.ActionChunk;

/** Copies or moves emails from one folder into another. An email counts as arrived only if the server then shows it there. */
record EmailMoveBatch(
        EmailMover mover,
        MirrorWriteThroughRepository mirror,
        ActionChunk<EmailMoveSteps> chunk,
        ImapConnection connection,
        Folder from,
        Folder to) {
    /** A server may still run a command whose connection has broken. We wait this long, plus ten times its silence. */
    private static final Duration SETTLE_TIMEOUT = Duration.ofSeconds(5);

    void send(List<EmailMoveSteps> items) throws ImapException {
        WritableFolder destination = connection.select(to.remoteName());
        if (destination.uidValidity() != to.checkpoint().uidValidity()) {
            items.forEach(steps -> mover.postpone(steps, to));
            return;
        }
        long nextUid = destination.nextUid();
        WritableFolder source = connection.select(from.remoteName());
        Map<Long, EmailPlacements> emails = mirror.placementsOf(items);
        Map<Long, EmailMoveSteps> byUid = locate(items, emails, source);
        Map<Long, RemoteMailState> states = source.fetchStatesWithFingerprints(byUid.keySet());
        // Two mails with one fingerprint could not be told apart after a crash, so the second goes in the next command.
        Set<Long> fingerprints = new HashSet<>();
        Map<Long, EmailMoveSteps> going = new TreeMap<>();
        byUid.forEach((uid, steps) -> {
            if (!(states.get(uid) instanceof RemoteMailState mail)) {
                mover.markOutdated(from);
                handleAbsent(steps);
            } else if (mail.deleted()) {
                mover.skipStep(steps, MARKED);
            } else if (fingerprints.add(mail.fingerprint())) {
                going.put(uid, steps);
            }
        });
        if (going.isEmpty()) {
            return;
        }
        boolean move = Iterables.get(going.values(), 0).nextStep().operation == Operation.MOVE;
        if (move
                && !source.canMove()
                && !(source.isPermanent(WritableFolder.DELETED) && source.canExpungeOnly(List.of()))) {
            going.values()
                    .forEach(steps ->
                            chunk.fail(steps, source.isPermanent(WritableFolder.DELETED) ? OTHERS_MARKED : LOCKED));
            return;
        }
        going.forEach((uid, steps) -> {
            MoveStep step = steps.nextStep();
            step.reach(Stage.SENT);
            step.uidValidity = source.uidValidity();
            step.uid = uid;
            step.mark = requireNonNull(states.get(uid)).fingerprint();
            step.toUidValidity = destination.uidValidity();
            step.nextUid = nextUid;
            step.there =
                    requireNonNull(emails.get(steps.key)).currentIn(to.id()).size();
        });
        chunk.save(transaction -> {});
        var waited = Stopwatch.createStarted();
        ImapCopyResult answer;
        try {
            answer = source.copyOrMove(going.keySet(), to.remoteName(), move && source.canMove());
        } catch (ImapException lost) {
            going.values()
                    .forEach(steps ->
                            steps.nextStep().silenceMillis = waited.elapsed().toMillis());
            throw lost;
        }
        settle(List.copyOf(going.values()), answer, emails);
    }

    private Map<Long, EmailMoveSteps> locate(
            List<EmailMoveSteps> items, Map<Long, EmailPlacements> emails, WritableFolder source) {
        Map<Long, EmailMoveSteps> byUid = new TreeMap<>();
        for (EmailMoveSteps steps : items) {
            if (!(emails.get(steps.key) instanceof EmailPlacements email)
                    || (!email.isVisible() && !email.places().isEmpty())) {
                mover.skipStep(steps, GONE);
            } else if (steps.nextStep().unlessThere && email.isIn(to.id())) {
                mover.skipStep(steps, CHANGED_SINCE);
            } else {
                mover.locate(steps, email, from, source.uidValidity(), this::handleAbsent)
                        .ifPresent(placement -> byUid.put(placement.uid(), steps));
            }
        }
        return byUid;
    }

    /** Handles an email that is not in the source. Gmail takes every label off a trashed mail, and an undo must put those back too. */
    private void handleAbsent(EmailMoveSteps steps) {
        if (steps.hasChanged() && connection.isGmail()) {
            mover.finish(steps, Stage.DONE);
        } else {
            mover.skipStep(steps, CHANGED_SINCE);
        }
    }

    /** Finds out the result of steps that were sent together, after the connection or the process was lost. */
    void settle(List<EmailMoveSteps> items) throws ImapException {
        settle(items, null, mirror.placementsOf(items));
    }

    /** {@code emails} gives the ids for the audit. */
    private void settle(List<EmailMoveSteps> items, @Nullable ImapCopyResult answer, Map<Long, EmailPlacements> emails)
            throws ImapException {
        MoveStep first = items.getFirst().nextStep();
        long uidValidity = first.uidValidity;
        WritableFolder source = connection.select(from.remoteName());
        Set<Long> sent = items.stream().map(steps -> steps.nextStep().uid).collect(toSet());
        Set<Long> left = source.uidValidity() == uidValidity
                ? Set.copyOf(Sets.difference(sent, source.fetchStates(sent).keySet()))
                : Set.of();
        WritableFolder destination = connection.select(to.remoteName());
        boolean renumbered = destination.uidValidity() != first.toUidValidity;
        if (renumbered && !isMirrored(destination)) {
            items.forEach(steps -> mover.postpone(steps, to));
            return;
        }
        ListMultimap<Long, Long> landed = renumbered ? mirrored(items) : landed(items, destination, answer);
        Map<Long, RemoteMailMetadata> described =
                Maps.uniqueIndex(destination.describe(landed.values()), RemoteMailMetadata::uid);
        Map<Long, RemoteMailMetadata> placed = new HashMap<>();
        List<MutationAuditRecord> mutations = new ArrayList<>();
        ImapException refusal = answer == null ? null : answer.refusal();
        boolean accepted = answer != null && refusal == null;
        for (EmailMoveSteps steps : items) {
            MoveStep step = steps.nextStep();
            List<Long> uids = landed.get(step.uid);
            boolean gone = left.contains(step.uid);
            // After a lost answer, a fingerprint is not enough to expunge on: the mirror must find the same bytes
            // there.
            if (uids.size() == 1
                    && (answer != null || gone)
                    && described.get(uids.getFirst()) instanceof RemoteMailMetadata mail) {
                placed.put(steps.key, mail);
            } else if (!uids.isEmpty()) {
                mover.markOutdated(to);
            }
            if (!uids.isEmpty() || (step.there > 0 && (accepted || gone))) {
                step.added = !uids.isEmpty();
                step.operation = gone ? Operation.MOVE : step.operation;
                if (gone || step.operation == Operation.COPY) {
                    mutations.add(EmailMover.mutation(step, emails.get(steps.key), from, to, null));
                    mover.finish(steps, Stage.DONE);
                } else {
                    step.reach(Stage.COPIED);
                }
            } else if (gone || accepted) {
                mutations.add(EmailMover.mutation(step, emails.get(steps.key), from, to, NOT_FOUND_AFTER));
                mover.markOutdated(to);
                chunk.markUnknown(steps, NOT_FOUND_AFTER);
            } else if (refusal != null && refusal.isFinal() && landed.keySet().containsAll(left)) {
                mutations.add(
                        EmailMover.mutation(step, emails.get(steps.key), from, to, MailActionFailures.of(refusal)));
                chunk.fail(steps, MailActionFailures.of(refusal));
            } else if (refusal != null
                    || step.hasBeenSought(SETTLE_TIMEOUT.plusMillis(10 * step.silenceMillis), mirror.now())) {
                // This also retries the others, if the server refused them for one mail that somebody had just
                // expunged.
                step.reach(Stage.PENDING);
            } else {
                mover.postpone(steps, to);
            }
        }
        mirror.save(chunk, mutations, transaction -> {
            Set<Long> revised = new HashSet<>();
            mirror.update(transaction, to, destination.uidValidity(), placements -> {
                placements.addStored(placed);
                revised.addAll(placed.keySet());
            });
            mirror.update(transaction, from, uidValidity, placements -> placements.remove(left, mirror.now(), revised));
        });
        if (refusal != null && !refusal.isFinal()) {
            throw refusal;
        }
    }

    private boolean isMirrored(WritableFolder destination) throws ImapException {
        FolderState known = to.checkpoint();
        return to.isComplete()
                && known.uidValidity() == destination.uidValidity()
                && (known.uidNext() == 0 || known.uidNext() == destination.nextUid());
    }

    /** Under a new UIDVALIDITY, old mail with the same fingerprint could be taken for new, so this asks the mirror. */
    private ListMultimap<Long, Long> mirrored(List<EmailMoveSteps> items) {
        Map<Long, EmailPlacements> emails = mirror.placementsOf(items);
        ListMultimap<Long, Long> landed = ArrayListMultimap.create();
        for (EmailMoveSteps steps : items) {
            Stream.ofNullable(emails.get(steps.key))
                    .flatMap(email -> email.currentIn(to.id()).stream())
                    .skip(steps.nextStep().there)
                    .forEach(placement -> landed.put(steps.nextStep().uid, placement.uid()));
        }
        return landed;
    }

    /** Maps the old UIDs to the new ones in the destination: by the server's COPYUID, or else by fingerprint. */
    private ListMultimap<Long, Long> landed(
            List<EmailMoveSteps> items, WritableFolder destination, @Nullable ImapCopyResult answer)
            throws ImapException {
        MoveStep first = items.getFirst().nextStep();
        Map<Long, Long> named =
                answer != null && answer.uidValidity() == destination.uidValidity() ? answer.newUids() : Map.of();
        ListMultimap<Long, Long> byFingerprint = ArrayListMultimap.create();
        if (items.stream().anyMatch(steps -> !named.containsKey(steps.nextStep().uid))) {
            destination
                    .fetchStatesFrom(first.nextUid)
                    .forEach((uid, mail) -> byFingerprint.put(mail.fingerprint(), uid));
        }
        Map<Long, Long> known = mirror.emailsAt(to, byFingerprint.values());
        ListMultimap<Long, Long> landed = ArrayListMultimap.create();
        for (EmailMoveSteps steps : items) {
            MoveStep step = steps.nextStep();
            if (named.get(step.uid) instanceof Long uid) {
                landed.putAll(step.uid, uid >= step.nextUid ? List.of(uid) : List.of());
            } else {
                landed.putAll(
                        step.uid,
                        Collections2.filter(
                                byFingerprint.get(step.mark), uid -> known.getOrDefault(uid, steps.key) == steps.key));
            }
        }
        return landed;
    }
}
