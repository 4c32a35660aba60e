package org.mailfathom.sync;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.mailfathom.config.AccountSettings;
import org.mailfathom.database.Transaction;
import org.mailfathom.imap.ImapConnection;
import org.mailfathom.imap.ImapFault;
import org.mailfathom.imap.RemoteFolder;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.FolderRules;
import org.mailfathom.mailbox.FolderTree;
import org.mailfathom.mailbox.Placements;

/** Keeps an account's stored folders equal to the server's list, and under the configuration's rules. */
record FolderList(Workshop workshop, AccountSettings account) {

    FolderTree update(ImapConnection connection) throws ImapFault {
        Map<String, RemoteFolder> listed = Maps.uniqueIndex(connection.folders(), RemoteFolder::name);
        FolderTree stored = workshop.folders(account);
        Set<String> known = stored.all().stream().map(Folder::remoteName).collect(toSet());
        List<RemoteFolder> fresh = listed.values().stream()
                .filter(folder -> !known.contains(folder.name()))
                .toList();
        List<Folder> gone = new ArrayList<>();
        for (Folder folder : stored.all()) {
            RemoteFolder remote = listed.get(folder.remoteName());
            boolean missing = remote == null || (folder.isSelectable() && !remote.selectable());
            if (missing && isGone(connection, folder)) {
                gone.add(folder);
            }
        }
        var rules = new FolderRules(account, stored);
        var renames = new Renames(workshop, connection, rules, gone, fresh);
        workshop.database.run(transaction -> {
            for (Folder before : stored.all()) {
                Folder folder = before.in(transaction);
                RemoteFolder successor = renames.successors().get(before);
                if (successor != null) {
                    folder.describeAs(successor);
                    folder.follow(renames.inheritedBy(successor.name()));

                } else if (gone.contains(before)) {
                    drop(new Placements(transaction, folder), rules.namesCovering(before));
                } else if (listed.get(folder.remoteName()) instanceof RemoteFolder remote
                        && (remote.selectable() || !folder.isSelectable())) {
                    folder.describeAs(remote);
                    folder.follow(renames.inheritedBy(remote.name()));
                }
            }
            for (RemoteFolder remote : fresh) {
                if (!renames.successors().containsValue(remote)) {
                    var folder = new Folder(account.id(), remote);
                    folder.follow(renames.inheritedBy(remote.name()));
                    transaction.entities().persist(folder);
                }
            }
            applyRules(transaction);
        });
        workshop.indexer.wake();
        return workshop.folders(account);
    }

    /** A restricted folder goes on restricting until its mail has been looked for in the others. */
    private void drop(Placements placements, List<String> coveringNames) {
        if (coveringNames.isEmpty() || placements.isEmpty()) {
            placements.dropAll();
            placements.transaction().entities().remove(placements.folder());
        } else {
            placements.retireAll(workshop.clock.instant());
            placements.folder().follow(coveringNames);
            placements.folder().vanish();
        }
    }

    /** Needs no server: a folder that was hidden while the server was stopped is hidden before the first call. */
    void applyRules(Transaction transaction) {
        transaction.entities().flush();
        var rules = new FolderRules(account, FolderTree.of(transaction, List.of(account.id())));
        for (Folder folder : rules.tree().all()) {
            Folder.Exposure allowed = rules.exposureOf(folder);
            if (folder.exposure() != allowed) {
                new Placements(transaction, folder).expose(allowed);
            }
        }
    }

    /** A list may be cut short. A folder is gone only when the server also denies it by name. */
    private static boolean isGone(ImapConnection connection, Folder folder) throws ImapFault {
        if (!folder.isSelectable()) {
            return true;
        }
        try {
            connection.status(folder.remoteName());
            return false;
        } catch (ImapFault fault) {
            fault.rethrowUnlessRefusal();
            return !fault.isTemporary();
        }
    }
}
