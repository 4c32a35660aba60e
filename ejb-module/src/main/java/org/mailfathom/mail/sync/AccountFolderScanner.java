package org.mailfathom.mail.sync;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.Folder.Exposure;
import org.mailfathom.mail.folders.FolderExposureRules;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.FolderUidListing;
import org.mailfathom.mail.imap.ImapConnection;
import org.mailfathom.mail.imap.ImapException;
import org.mailfathom.mail.mailbox.PlacementWriter;
import org.mailfathom.mail.mailbox.RestrictedMailFingerprints;
import org.mailfathom.mail.sync.FolderScan.Depth;

/**
 * Scans an account's folders over one connection, and decides when it is safe to download. Mail may be stored only if
 * the hidden and excluded folders have been scanned since it was listed, since it might be a copy of their mail.
 */
final class AccountFolderScanner {
    private record Restriction(long folderId, Exposure exposure, boolean selectable, boolean discards) {}

    private final SyncContext context;
    private final AccountSettings account;
    private final ImapConnection connection;
    private final SyncProgress progress;
    private final BulkDownloader bulk;
    private final FolderFailures failures = new FolderFailures();
    private Set<Restriction> restrictions = Set.of();
    private boolean restrictionsStale = true;
    private boolean viewsStale = true;
    private boolean leavesOutDiscarded;
    private boolean sawRemoval;

    AccountFolderScanner(
            SyncContext context,
            AccountSettings account,
            ImapConnection connection,
            SyncProgress progress,
            BulkDownloader bulk) {
        this.bulk = bulk;
        this.progress = progress;
        this.context = context;
        this.account = account;
        this.connection = connection;
    }

    FolderFailures failures() {
        return failures;
    }

    FolderTree listFolders() throws ImapException {
        FolderTree tree = new FolderListSync(context, account).update(connection);
        Set<Restriction> now = tree.where(folder -> folder.exposure() != Exposure.SHOWN || folder.discards()).stream()
                .map(folder ->
                        new Restriction(folder.id(), folder.exposure(), folder.isSelectable(), folder.discards()))
                .collect(toSet());
        if (!now.equals(restrictions)) {
            restrictions = now;
            invalidateViews();
        }
        return tree;
    }

    /**
     * Scans one folder. If the server refuses it, that is recorded, and the other folders are still scanned.
     *
     * @return whether it has only queued the newest mail of a large shown folder, which is then to be scanned again
     */
    boolean scan(Folder stale, Depth depth) throws ImapException, IOException {
        context.availability.requireNotThrottled(account.id());
        Lock lock = context.folderLocks.of(stale.id());
        lock.lock();
        try {
            // It may have been renamed or deleted since the folders were listed.
            Folder folder = context.findFolder(stale.id()).orElse(null);
            if (folder == null) {
                return false;
            }

            FolderScan.Outcome outcome =
                    new FolderScan(context, connection, folder).run(depth, bulk, allowsBulk(folder));
            restrictionsStale |= outcome.added() && folder.exposure() == Exposure.SHOWN;
            if (outcome.added()
                    && !account.excludedFolders().isEmpty()
                    && (folder.isView() || folder.exposure() == Exposure.EXCLUDED)) {
                invalidateViews();
            }
            boolean discardsChanged = folder.discards() && (outcome.added() || outcome.removed());
            if (hasRestrictions()
                    && (discardsChanged
                            || (outcome.removed() && folder.exposure() != Exposure.SHOWN)
                            || (outcome.added() && folder.isView() && leavesOutDiscarded))) {
                invalidateViews();
            }
            sawRemoval |= outcome.removed();
            if (outcome.extent() != FolderUidListing.Extent.PARTIAL) {
                failures.succeeded(folder);
            } else if (depth == Depth.THOROUGH || !failures.isFailing(folder)) {
                failures.failed(folder, "the server counts more mail there than it lists");
            }
            return outcome.extent() == FolderUidListing.Extent.NONE;
        } catch (ImapException failure) {
            failure.rethrowUnlessRefusal();
            // Part of the scan may have been stored before the failure.
            invalidateViews();
            failures.failed(stale, failure.getMessage());
            return false;
        } finally {
            lock.unlock();
        }
    }

    /** Restricted mail is known, and left out of views, junk and trash, by placements. So these folders need them all at once. */
    boolean allowsBulk(Folder folder) {
        return folder.isShown() && !(hasRestrictions() && (folder.isView() || folder.discards()));
    }

    boolean hasRemovals() {
        return sawRemoval;
    }

    boolean hasRestrictions() {
        return !account.hiddenFolders().isEmpty() || !account.excludedFolders().isEmpty();
    }

    /** Whether mail has left a folder since this was last asked. It may have moved to any other. */
    boolean takeRemovals() {
        boolean saw = sawRemoval;
        sawRemoval = false;
        return saw;
    }

    /** Notes that the mail to leave out of views, junk and trash must be worked out again. */
    void invalidateViews() {
        viewsStale = true;
        restrictionsStale = true;
    }

    void scanRestricted(FolderTree tree, Depth depth) throws ImapException, IOException {
        var rules = new FolderExposureRules(account, tree);
        List<Folder> views = tree.where(folder -> folder.isView() && folder.isShown());
        // An excluded view restricts no other folder, since it only shows their mail.
        List<Folder> excluded = tree.where(folder -> folder.isSelectable()
                && folder.exposure() == Exposure.EXCLUDED
                && !folder.isView()
                && rules.isExcludedByName(folder));
        for (Folder folder : tree.where(folder -> folder.isSelectable() && folder.exposure() != Exposure.SHOWN)) {
            if (folder.exposure() == Exposure.HIDDEN || (!views.isEmpty() && excluded.contains(folder))) {
                scan(folder, depth);
            } else if (excluded.contains(folder)) {
                scanIfItOpens(folder, depth);
            } else if (depth == Depth.THOROUGH && rules.isExcludedByName(folder)) {
                new FolderScan(context, connection, folder).noteUidValidity();
            }
        }
        if (viewsStale) {
            viewsStale = !leaveOutRestrictedMail(tree, views, excluded);
        }
        restrictionsStale = false;
    }

    /**
     * Without a view, an excluded folder is listed only to recognize its mail in junk and trash. A failure is then not
     * reported, since people exclude the folders that their server cannot open.
     */
    private void scanIfItOpens(Folder folder, Depth depth) throws ImapException, IOException {
        boolean opens = progress.excludedScanBegins(folder.id());
        if (opens) {
            scan(folder, folder.listing() == FolderUidListing.Extent.WHOLE ? Depth.QUICK : depth);
            opens = !failures.isFailing(folder);
            if (viewsStale) {
                fingerprint(folder);
            }
            failures.succeeded(folder);
            progress.excludedScanEnded(folder.id());
        }
        if (!opens && depth == Depth.THOROUGH) {
            new FolderScan(context, connection, context.read(folder, PlacementWriter::folder)).noteUidValidity();
        }
    }

    /**
     * Handles junk and trash first, since a view may hold their mail too. Returns whether the server gave every
     * fingerprint.
     */
    private boolean leaveOutRestrictedMail(FolderTree tree, List<Folder> views, List<Folder> excluded)
            throws ImapException {
        boolean allKnown = fingerprint(views.isEmpty() ? List.of() : excluded);
        Set<Long> restricted = hasRestrictions()
                ? context.database.call(
                        transaction -> new RestrictedMailFingerprints(transaction, account.id()).withThoseIn(excluded))
                : Set.of();
        List<Folder> discarding = tree.where(folder -> folder.isShown() && folder.discards() && !folder.isView());
        allKnown &= fingerprint(restricted.isEmpty() ? List.of() : discarding);
        Set<Long> discarded = new HashSet<>();
        discarding.forEach(folder ->
                context.change(folder, placements -> discarded.addAll(placements.leaveOutOfJunkOrTrash(restricted))));
        leavesOutDiscarded = !discarded.isEmpty();
        allKnown &= fingerprint(excluded.isEmpty() && discarded.isEmpty() ? List.of() : views);
        views.forEach(view -> context.change(view, placements -> placements.leaveOutMailOf(excluded, discarded)));
        return allKnown;
    }

    private boolean fingerprint(List<Folder> folders) throws ImapException {
        boolean all = true;
        for (Folder folder : folders) {
            all &= fingerprint(folder);
        }
        return all;
    }

    private boolean fingerprint(Folder folder) throws ImapException {
        String detail = "the server does not give the headers by which excluded mail is known";
        try {
            if (new FolderScan(context, connection, folder).fingerprint()) {
                return true;
            }
        } catch (ImapException failure) {
            failure.rethrowUnlessRefusal();
            detail = failure.getMessage();
        }
        failures.failedPersistently(folder, detail);
        return false;
    }

    /**
     * The folders whose mail may not be stored yet, because a folder that restricts it is not fully scanned. The
     * restricted folders are first scanned again if mail has been listed since.
     */
    Set<Long> foldersToHold() throws ImapException, IOException {
        if (!hasRestrictions()) {
            return Set.of();
        }
        if (restrictionsStale) {
            scanRestricted(listFolders(), Depth.QUICK);
        }
        FolderTree tree = context.folders(account.id());
        Set<Exposure> unknown = tree
                .where(folder -> folder.isSelectable()
                        && (failures.isFailing(folder) || folder.listing() == FolderUidListing.Extent.LIMITED))
                .stream()
                .map(Folder::exposure)
                .collect(toSet());
        return tree
                .where(folder -> folder.isShown()
                        && (unknown.contains(Exposure.HIDDEN)
                                || (folder.isView() && (viewsStale || unknown.contains(Exposure.EXCLUDED)))))
                .stream()
                .map(Folder::id)
                .collect(toSet());
    }
}
