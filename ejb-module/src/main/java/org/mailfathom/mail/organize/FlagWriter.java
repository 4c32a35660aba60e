package org.mailfathom.mail.organize;

import static org.mailfathom.mail.organize.EmailChangeFailureReasons.CHANGED_SINCE;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.GONE;
import static org.mailfathom.mail.organize.EmailChangeFailureReasons.NOT_KEPT;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.actions.MailActionFailures;
import org.mailfathom.mail.actions.MutationAuditRecord;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.imap.ImapException;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.mail.imap.RemoteMailState;
import org.mailfathom.mail.imap.WritableFolder;
import org.mailfathom.mail.mailbox.EmailPlacements;
import org.mailfathom.mail.mailbox.ImapLocation;
import org.mailfathom.mail.mailbox.Placement;
import org.mailfathom.platform.actions.ActionChunk;
import org.mailfathom.platform.actions.ActionFailureReason;

/** Writes the flags of one chunk's emails at each of their placements, and then into the mirror. */
final class FlagWriter {
    private record Target(FlagChangeItem item, EmailPlacements email, Placement placement) {
        Map<String, Boolean> restored() {
            return item.restoredIn(placement.folderId(), email);
        }
    }

    private final MirrorWriteThroughRepository mirror;
    private final ActionChunk<FlagChangeItem> chunk;
    private final @Nullable FlagChange change;

    /** The items that were not where the mirror has them. The mirror syncs {@link #outdatedFolders} to find them. */
    private final Set<FlagChangeItem> misplaced = Sets.newIdentityHashSet();

    private final Set<Long> outdatedFolders = new HashSet<>();
    private boolean mirrorHasSynced;

    /** With no {@code change}, it writes an undo. */
    FlagWriter(MirrorWriteThroughRepository mirror, ActionChunk<FlagChangeItem> chunk, @Nullable FlagChange change) {
        this.mirror = mirror;
        this.chunk = chunk;
        this.change = change;
    }

    /** A mail that has been moved is changed where it now lies. */
    void write() throws ImapException, IOException {
        writeOpenItems();
        if (!chunk.open().isEmpty()) {
            mirrorHasSynced = mirror.workers.syncFoldersAndFindMoves(chunk.resourceId(), Set.copyOf(outdatedFolders));
            writeOpenItems();
        }
    }

    private void writeOpenItems() throws ImapException, IOException {
        misplaced.clear();
        Map<Long, EmailPlacements> emails = mirror.placementsOf(chunk.open());
        ListMultimap<Long, Target> byFolder =
                MultimapBuilder.treeKeys().arrayListValues().build();
        for (FlagChangeItem item : chunk.open()) {
            if (emails.get(item.key) instanceof EmailPlacements email && email.isVisible() && !email.isOnlyInMirror()) {
                email.shown().stream()
                        .filter(placement -> !placement.retired())
                        .forEach(placement -> byFolder.put(placement.folderId(), new Target(item, email, placement)));
                if (email.shown().stream().anyMatch(Placement::retired)) {
                    misplaced.add(item);
                }
            } else {
                handleMissing(item);
            }
        }
        for (Folder folder : mirror.folders(chunk.resourceId())
                .where(folder -> folder.isShown() && byFolder.containsKey(folder.id()))) {
            List<Target> targets = byFolder.removeAll(folder.id()).stream()
                    .filter(target -> target.item().isOpen())
                    .toList();
            try {
                mirror.connections.use(chunk.resourceId(), List.of(folder.id()), connection -> {
                    write(folder, connection.select(folder.remoteName()), targets);
                    return true;
                });
            } catch (ImapException exception) {
                if (!exception.isFinal()) {
                    throw exception;
                }
                ActionFailureReason failure = MailActionFailures.of(exception);
                targets.forEach(target -> fail(target.item(), failure));
                mirror.save(chunk, mutations(folder, targets, target -> failure.code()), transaction -> {});
            }
        }
        byFolder.values().forEach(target -> misplaced.add(target.item()));
        chunk.open().stream().filter(item -> !misplaced.contains(item)).forEach(chunk::complete);
    }

    private void write(Folder folder, WritableFolder open, List<Target> targets) throws ImapException {
        // Under another UIDVALIDITY, a UID names another mail.
        List<Target> valid = targets.stream()
                .filter(target -> target.placement().uidValidity() == open.uidValidity())
                .toList();
        if (valid.size() < targets.size()) {
            outdatedFolders.add(folder.id());
            targets.forEach(target -> misplaced.add(target.item()));
        }
        Map<Long, RemoteMailState> before = open.fetchStates(uidsOf(valid));
        ListMultimap<Map<String, Boolean>, Target> bySteps = LinkedListMultimap.create();
        for (Target target : valid) {
            FlagChangeItem item = target.item();
            if (!(before.get(target.placement().uid()) instanceof RemoteMailState mail)) {
                outdatedFolders.add(folder.id());
                handleMissing(item);
            } else if (item.isOpen()) {
                Map<String, Boolean> steps = stepsFor(target, mail.flags());
                if (change == null
                        && !item.isInFlight()
                        && steps.size() < target.restored().size()) {
                    chunk.skip(item, CHANGED_SINCE);
                } else if (!steps.keySet().stream().allMatch(open::isPermanent)) {
                    fail(item, NOT_KEPT);
                } else {
                    item.taken
                            .computeIfAbsent(folder.id(), unused -> new HashMap<>())
                            .putAll(steps);
                    bySteps.put(steps, target);
                }
            }
        }
        chunk.save(transaction -> {});
        for (var group : bySteps.asMap().entrySet()) {
            for (boolean set : List.of(true, false)) {
                open.store(
                        uidsOf(group.getValue()),
                        Maps.filterValues(group.getKey(), wanted -> wanted == set)
                                .keySet(),
                        set);
            }
        }
        verify(folder, open, List.copyOf(bySteps.values()));
    }

    private void verify(Folder folder, WritableFolder open, List<Target> written) throws ImapException {
        Map<Long, RemoteMailState> after = open.fetchStates(uidsOf(written));
        List<Target> present = new ArrayList<>();
        for (Target target : written) {
            if (after.get(target.placement().uid()) instanceof RemoteMailState mail) {
                present.add(target);
                if (!stepsFor(target, mail.flags()).isEmpty()) {
                    fail(target.item(), NOT_KEPT);
                }
            } else {
                outdatedFolders.add(folder.id());
                misplaced.add(target.item());
            }
        }
        Map<Long, MailFlags> flags = Maps.transformValues(after, RemoteMailState::flags);
        mirror.save(
                chunk,
                mutations(folder, present, target -> target.item().isOpen() ? null : NOT_KEPT.code()),
                transaction -> mirror.update(
                        transaction, folder, open.uidValidity(), placements -> placements.changeFlags(flags)));
    }

    private Map<String, Boolean> stepsFor(Target target, MailFlags now) {
        return change != null
                ? change.stepsFrom(now)
                : Map.copyOf(Maps.filterEntries(
                        target.restored(), step -> FlagChange.isSet(now, step.getKey()) != step.getValue()));
    }

    private void handleMissing(FlagChangeItem item) {
        if (mirrorHasSynced && item.isOpen() && !item.isInFlight()) {
            chunk.skip(item, GONE);
        } else if (!mirrorHasSynced) {
            misplaced.add(item);
        }
    }

    private void fail(FlagChangeItem item, ActionFailureReason cause) {
        if (item.isOpen()) {
            chunk.fail(item, cause);
        }
    }

    private List<MutationAuditRecord> mutations(
            Folder folder, List<Target> targets, Function<Target, @Nullable String> failure) {
        return targets.stream()
                .flatMap(target -> {
                    var location = new ImapLocation(
                            folder,
                            target.placement().uidValidity(),
                            target.placement().uid());
                    return change == null
                            ? Stream.of(new MutationAuditRecord(
                                    "restore-flags", target.email().id(), location, null, null, failure.apply(target)))
                            : change.mutationsAt(target.email().id(), location, failure.apply(target)).stream();
                })
                .toList();
    }

    private static List<Long> uidsOf(Collection<Target> targets) {
        return targets.stream().map(target -> target.placement().uid()).toList();
    }
}
