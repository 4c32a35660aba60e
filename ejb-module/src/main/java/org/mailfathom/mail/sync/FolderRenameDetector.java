package org.mailfathom.mail.sync;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.Folder.Exposure;
import org.mailfathom.mail.folders.FolderExposureRules;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.imap.FolderState;
import org.mailfathom.mail.imap.ImapConnection;
import org.mailfathom.mail.imap.ImapException;
import org.mailfathom.mail.imap.RemoteFolder;
import org.mailfathom.mail.imap.RemoteMailMetadata;
import org.mailfathom.mail.mailbox.PlacementWriter;

/**
 * Matches new folders with vanished ones. IMAP does not report a rename: a client only sees that one name is gone and
 * another has appeared. Most servers keep the UIDVALIDITY and the UIDs.
 */
final class FolderRenameDetector {
    private final SyncContext context;
    private final ImapConnection connection;
    private final FolderExposureRules rules;
    private final List<Folder> gone;
    private final List<RemoteFolder> fresh;
    private final Map<Folder, RemoteFolder> successors = new LinkedHashMap<>();
    private final SetMultimap<String, String> inherited = LinkedHashMultimap.create();

    private final Map<RemoteFolder, Long> uidValidities = new HashMap<>();

    FolderRenameDetector(
            SyncContext context,
            ImapConnection connection,
            FolderExposureRules rules,
            List<Folder> gone,
            List<RemoteFolder> fresh)
            throws ImapException {
        this.context = context;
        this.connection = connection;
        this.rules = rules;
        this.gone = new ArrayList<>(gone);
        this.fresh = new ArrayList<>(fresh);
        recognise();
        guessRestricted();
    }

    /** The stored folders that have been renamed, each with its new description. */
    Map<Folder, RemoteFolder> successors() {
        return successors;
    }

    /** The configured names that must cover a folder because it is, or may be, a renamed restricted folder. */
    Set<String> inheritedBy(String remoteName) {
        return inherited.get(remoteName);
    }

    private void recognise() throws ImapException {
        for (Folder old : List.copyOf(gone)) {
            List<RemoteFolder> candidates = new ArrayList<>();
            for (RemoteFolder folder : fresh) {
                if (old.isSelectable()
                        && uidValidityOf(folder) == old.checkpoint().uidValidity()
                        && mayHoldMailOf(old, folder.name())) {
                    candidates.add(folder);
                }
            }
            if (candidates.size() == 1) {
                pair(old, candidates.getFirst());
                pairParents(old, candidates.getFirst());
            }
        }
    }

    /** A parent that holds no mail has no UIDVALIDITY, and is known by its children. */
    private void pairParents(Folder child, RemoteFolder renamed) {
        List<String> before = FolderTree.pathAndParents(child.path());
        List<String> after = FolderTree.pathAndParents(renamed.path());
        for (int level = 1; level < Math.min(before.size(), after.size()); level++) {
            String from = before.get(level);
            String to = after.get(level);
            Optional<Folder> parent = gone.stream()
                    .filter(folder -> !folder.isSelectable()
                            && !folder.isDeletedOnServer()
                            && folder.path().equals(from))
                    .findAny();
            Optional<RemoteFolder> renamedParent = fresh.stream()
                    .filter(folder -> !folder.selectable() && folder.path().equals(to))
                    .findAny();
            if (parent.isPresent() && renamedParent.isPresent()) {
                pair(parent.get(), renamedParent.get());
            }
        }
    }

    /**
     * If a restricted folder's mail has left its name and is not found elsewhere, any new folder may hold it. All new
     * folders are then restricted, since hiding too much is a nuisance and showing too much is a leak.
     */
    private void guessRestricted() throws ImapException {
        List<String> suspects = fresh.stream().map(RemoteFolder::name).toList();
        for (Folder old : rules.tree().where(folder -> folder.isSelectable() && folder.exposure() != Exposure.SHOWN)) {
            if (!successors.containsKey(old)
                    && (gone.contains(old)
                            || wasReplaced(old)
                            || (!suspects.isEmpty() && !mayHoldMailOf(old, old.remoteName())))) {
                for (String suspect : Iterables.concat(suspects, knownNamesTakenBy(old))) {
                    inherited.putAll(suspect, rules.namesCovering(old));
                }
            }
        }
    }

    /** A restricted folder may also have been renamed to a name that another folder has just given up. */
    private List<String> knownNamesTakenBy(Folder restricted) throws ImapException {
        List<String> names = new ArrayList<>();
        for (Folder known : rules.tree()
                .where(folder -> folder.exposure() == Exposure.SHOWN
                        && !gone.contains(folder)
                        && !successors.containsKey(folder))) {
            long now = statusOf(known.remoteName());
            // While the restricted name still exists, a change of every UIDVALIDITY only means that the server has
            // migrated.
            if (now > 0
                    && now != known.checkpoint().uidValidity()
                    && known.role() != FolderRole.INBOX
                    && (now == restricted.checkpoint().uidValidity() || gone.contains(restricted))) {
                names.add(known.remoteName());
            }
        }
        return names;
    }

    private boolean wasReplaced(Folder folder) throws ImapException {
        long known = folder.checkpoint().uidValidity();
        long now = statusOf(folder.remoteName());
        return known != 0 && now > 0 && now != known;
    }

    private void pair(Folder old, RemoteFolder successor) {
        successors.put(old, successor);
        inherited.putAll(successor.name(), rules.namesCovering(old));
        gone.remove(old);
        fresh.remove(successor);
    }

    /** Some servers give every folder the same UIDVALIDITY. */
    private boolean mayHoldMailOf(Folder old, String name) throws ImapException {
        Map<Long, RemoteMailMetadata> sample =
                Maps.uniqueIndex(context.read(old, PlacementWriter::sample), RemoteMailMetadata::uid);
        if (sample.isEmpty()) {
            // An empty shown folder has nothing to pass on, and must not be matched with a renamed restricted one.
            return old.exposure() != Exposure.SHOWN;
        }
        try {
            List<RemoteMailMetadata> found = connection.examine(name).describe(sample.keySet());
            return !found.isEmpty()
                    && found.stream()
                            .allMatch(mail -> sample.get(mail.uid()) instanceof RemoteMailMetadata known
                                    && known.sizeBytes() == mail.sizeBytes()
                                    && known.receivedAt().equals(mail.receivedAt()));
        } catch (ImapException failure) {
            failure.rethrowUnlessRefusal();
            return false;
        }
    }

    private long uidValidityOf(RemoteFolder folder) throws ImapException {
        if (!uidValidities.containsKey(folder)) {
            uidValidities.put(folder, folder.selectable() ? statusOf(folder.name()) : -1);
        }
        return uidValidities.getOrDefault(folder, -1L);
    }

    private long statusOf(String name) throws ImapException {
        return connection.findStatus(name).map(FolderState::uidValidity).orElse(-1L);
    }
}
