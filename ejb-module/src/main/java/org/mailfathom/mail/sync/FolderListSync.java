package org.mailfathom.mail.sync;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import org.mailfathom.mail.accounts.Account;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderExposureRules;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.ImapConnection;
import org.mailfathom.mail.imap.ImapException;
import org.mailfathom.mail.imap.RemoteFolder;
import org.mailfathom.mail.mailbox.ImportedMailStore;
import org.mailfathom.mail.mailbox.KeptMail;
import org.mailfathom.mail.mailbox.PlacementWriter;
import org.mailfathom.platform.database.Transaction;

/** Keeps an account's stored folders equal to the server's list, and applies the configured folder rules to them. */
record FolderListSync(SyncContext context, AccountSettings account) {

    FolderTree update(ImapConnection connection) throws ImapException {
        Lock lock = context.folderLocks.ofList(account.id());
        lock.lock();
        try {
            return compare(connection);
        } finally {
            lock.unlock();
        }
    }

    private FolderTree compare(ImapConnection connection) throws ImapException {
        Map<String, RemoteFolder> listed = Maps.uniqueIndex(connection.folders(), RemoteFolder::name);
        FolderTree stored = context.folders(account.id());
        Set<String> known = stored.all().stream().map(Folder::remoteName).collect(toSet());
        List<RemoteFolder> fresh = listed.values().stream()
                .filter(folder -> !known.contains(folder.name()))
                .toList();
        List<Folder> gone = new ArrayList<>();
        for (Folder folder : stored.all()) {
            RemoteFolder remote = listed.get(folder.remoteName());
            boolean missing = remote == null || (folder.isSelectable() && !remote.selectable());
            // A list may be cut short. A folder is gone only when the server also denies it by name.
            if (missing && (!folder.isSelectable() || connection.confirmsMissing(folder.remoteName()))) {
                gone.add(folder);
            }
        }
        // A parent that holds no mail has no STATUS. It stays as long as its children do, since it carries followed
        // names.
        Set<Folder> denied = Set.copyOf(gone);
        gone.removeIf(folder -> !folder.isSelectable()
                && !folder.remoteName().isEmpty()
                && stored.descendantsOf(folder).stream()
                        .anyMatch(child -> child.isSelectable() && !denied.contains(child)));
        var rules = new FolderExposureRules(account, stored);
        var renames = new FolderRenameDetector(context, connection, rules, gone, fresh);
        context.database.run(transaction -> {
            for (Folder before : stored.all()) {
                Folder folder = before.in(transaction);
                RemoteFolder successor = renames.successors().get(before);
                if (successor != null) {
                    folder.updateFrom(successor);
                    folder.follow(renames.inheritedBy(successor.name()));

                } else if (gone.contains(before)) {
                    var placements = new PlacementWriter(transaction, folder);
                    List<String> covering = rules.namesCovering(before);
                    if (covering.isEmpty() && (folder.isSelectable() || placements.hasRetired())) {
                        context.keeperOf(placements).ifPresent(kept -> kept.keepAll(folder));
                    }
                    drop(placements, covering);
                } else if (listed.get(folder.remoteName()) instanceof RemoteFolder remote
                        && (remote.selectable() || !folder.isSelectable())) {
                    folder.updateFrom(remote);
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
        context.indexer.wake();
        return context.folders(account.id());
    }

    /**
     * Deletes a folder. A hidden or excluded one keeps restricting its mail until the other folders have been scanned
     * for it. Any folder stays for as long as it holds kept mail.
     */
    void drop(PlacementWriter placements, List<String> coveringNames) {
        Folder folder = placements.folder();
        boolean restricts = !coveringNames.isEmpty() && !placements.isEmpty();
        // Each pass comes by a folder that stays, and should not read all its kept mail.
        if (!folder.isDeletedOnServer() || placements.hasRetired()) {
            if (restricts) {
                placements.retireAll(context.clock.instant());
            } else {
                placements.dropAll();
            }
        }
        if (restricts || !placements.isEmpty()) {
            folder.follow(coveringNames);
            folder.markDeletedOnServer();
        } else {
            placements.transaction().entities().remove(folder);
        }
    }

    /**
     * Applies new account settings without a connection, so that a folder which was hidden during a stop is hidden before the
     * first call.
     */
    void applySettings() {
        context.database.run(transaction -> {
            applyRules(transaction);
            FolderTree tree = FolderTree.ofAccount(transaction, account.id());
            // An earlier earliestDate queues mail in folders that were complete.
            Set<Long> incomplete = context.downloadQueue(transaction, account)
                    .backlogByFolder()
                    .keySet();
            tree.where(folder -> incomplete.contains(folder.id())).forEach(folder -> folder.markOutstanding(true));
            if (account.isLocal()) {
                Account row = Account.find(transaction, account.id());
                if (!row.hasUnfinishedImport()) {
                    row.report(ImportedMailStore.problemsOf(account, tree));
                }
            }
        });
        context.indexer.wake();
    }

    void applyRules(Transaction transaction) {
        transaction.entities().flush();
        var rules = new FolderExposureRules(account, FolderTree.ofAccount(transaction, account.id()));
        for (Folder folder : rules.tree().all()) {
            Folder.Exposure allowed = rules.exposureOf(folder);
            if (folder.exposure() != allowed) {
                new PlacementWriter(transaction, folder).expose(allowed);
            }
            if (folder.discards() != rules.tree().isJunkOrTrash(folder)) {
                new PlacementWriter(transaction, folder).markDiscarding(!folder.discards());
            }
        }
        mergeDeleted(transaction, rules.tree());
    }

    /** A folder that is made again under its old name takes over the mail that was kept of it. */
    private void mergeDeleted(Transaction transaction, FolderTree tree) {
        for (Folder deleted : tree.where(folder -> folder.isReadable() && folder.isDeletedOnServer())) {
            Optional<Folder> successor =
                    tree.shown(deleted.path()).filter(folder -> folder.path().equals(deleted.path()));
            if (successor.isPresent() && !new PlacementWriter(transaction, deleted).hasRetired()) {
                new KeptMail(transaction, account.id()).merge(deleted, successor.get());
                transaction.entities().remove(deleted);
            }
        }
    }
}
