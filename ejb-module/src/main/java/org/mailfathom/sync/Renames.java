package org.mailfathom.sync;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.mailfathom.imap.ImapConnection;
import org.mailfathom.imap.ImapFault;
import org.mailfathom.imap.RemoteFolder;
import org.mailfathom.imap.RemoteMail;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.Folder.Exposure;
import org.mailfathom.mailbox.FolderRules;
import org.mailfathom.mailbox.FolderTree;
import org.mailfathom.mailbox.Placements;

/**
 * Works out which new folder is which vanished one. IMAP has no word for a rename: all that a client sees is one
 * name gone and another there. Most servers keep UIDVALIDITY and the UIDs.
 */
final class Renames {
    private final Workshop workshop;
    private final ImapConnection connection;
    private final FolderRules rules;
    private final List<Folder> gone;
    private final List<RemoteFolder> fresh;
    private final Map<Folder, RemoteFolder> successors = new LinkedHashMap<>();
    private final SetMultimap<RemoteFolder, String> inherited = LinkedHashMultimap.create();
    private final Set<Folder> guessed = new HashSet<>();
    private final Map<RemoteFolder, Long> uidValidities = new HashMap<>();

    Renames(
            Workshop workshop,
            ImapConnection connection,
            FolderRules rules,
            List<Folder> gone,
            List<RemoteFolder> fresh)
            throws ImapFault {
        this.workshop = workshop;
        this.connection = connection;
        this.rules = rules;
        this.gone = new ArrayList<>(gone);
        this.fresh = new ArrayList<>(fresh);
        if (!fresh.isEmpty()) {
            recognise();
            guessRestricted();
        }
    }

    /** The stored folders that go on under a new name. */
    Map<Folder, RemoteFolder> successors() {
        return successors;
    }

    /** The names in the configuration that are to cover a folder because of what it was, or may have been. */
    Set<String> inheritedBy(RemoteFolder folder) {
        return inherited.get(folder);
    }

    private void recognise() throws ImapFault {
        for (Folder old : List.copyOf(gone)) {
            List<RemoteFolder> candidates = new ArrayList<>();
            for (RemoteFolder folder : fresh) {
                if (old.isSelectable()
                        && uidValidityOf(folder) == old.checkpoint().uidValidity()
                        && mayHoldMailOf(old, folder)) {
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
        List<String> before = FolderTree.upwards(child.path());
        List<String> after = FolderTree.upwards(renamed.path());
        for (int level = 1; level < Math.min(before.size(), after.size()); level++) {
            String from = before.get(level);
            String to = after.get(level);
            Optional<Folder> parent = gone.stream()
                    .filter(folder -> !folder.isSelectable() && folder.path().equals(from))
                    .findAny();
            Optional<RemoteFolder> heir = fresh.stream()
                    .filter(folder -> !folder.selectable() && folder.path().equals(to))
                    .findAny();
            if (parent.isPresent() && heir.isPresent()) {
                pair(parent.get(), heir.get());
            }
        }
    }

    /**
     * A restricted folder whose mail has left its name, and is not recognised elsewhere, may be any new folder. They
     * are all restricted: to hide too much is a nuisance, and to show too much is a leak.
     */
    private void guessRestricted() throws ImapFault {
        List<RemoteFolder> suspects = List.copyOf(fresh);
        for (Folder old : rules.tree().where(folder -> folder.isSelectable() && folder.exposure() != Exposure.SHOWN)) {
            if (!suspects.isEmpty() && (gone.contains(old) || (!successors.containsKey(old) && wasReplaced(old)))) {
                suspects.forEach(folder -> inherited.putAll(folder, rules.namesCovering(old)));
                // Its placements go on hiding their mail until the heir has been read.
                Optional<RemoteFolder> heir =
                        fresh.stream().filter(RemoteFolder::selectable).findFirst();
                if (gone.contains(old) && heir.isPresent()) {
                    pair(old, heir.get());
                    guessed.add(old);
                }
            }
        }
    }

    /** Its successor is a guess, so its UIDs must not be taken for the successor's. */
    boolean isGuessed(Folder old) {
        return guessed.contains(old);
    }

    private boolean wasReplaced(Folder folder) throws ImapFault {
        long known = folder.checkpoint().uidValidity();
        return known != 0 && statusOf(folder.remoteName()) != known;
    }

    private void pair(Folder old, RemoteFolder successor) {
        successors.put(old, successor);
        inherited.putAll(successor, rules.namesCovering(old));
        gone.remove(old);
        fresh.remove(successor);
    }

    /** Some servers give every folder the same UIDVALIDITY. */
    private boolean mayHoldMailOf(Folder old, RemoteFolder folder) throws ImapFault {
        Map<Long, RemoteMail> sample = Maps.uniqueIndex(workshop.read(old, Placements::sample), RemoteMail::uid);
        if (sample.isEmpty()) {
            return true;
        }
        try {
            List<RemoteMail> found = connection.examine(folder.name()).describe(sample.keySet());
            return !found.isEmpty()
                    && found.stream()
                            .allMatch(mail -> sample.get(mail.uid()) instanceof RemoteMail known
                                    && known.sizeBytes() == mail.sizeBytes()
                                    && known.receivedAt().equals(mail.receivedAt()));
        } catch (ImapFault fault) {
            fault.rethrowUnlessRefusal();
            return false;
        }
    }

    private long uidValidityOf(RemoteFolder folder) throws ImapFault {
        if (!uidValidities.containsKey(folder)) {
            uidValidities.put(folder, folder.selectable() ? statusOf(folder.name()) : -1);
        }
        return uidValidities.getOrDefault(folder, -1L);
    }

    private long statusOf(String name) throws ImapFault {
        try {
            return connection.status(name).uidValidity();
        } catch (ImapFault fault) {
            fault.rethrowUnlessRefusal();
            return -1;
        }
    }
}
