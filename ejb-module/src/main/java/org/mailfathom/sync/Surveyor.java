package org.mailfathom.sync;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import org.mailfathom.config.AccountSettings;
import org.mailfathom.imap.ImapConnection;
import org.mailfathom.imap.ImapFault;
import org.mailfathom.imap.Listing;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.Folder.Exposure;
import org.mailfathom.mailbox.FolderTree;
import org.mailfathom.sync.FolderSurvey.Depth;

/**
 * Surveys an account's folders over one connection, and knows when it is safe to download. Mail may be stored only
 * once the hidden and excluded folders have been read after it was listed: else it might be a copy of theirs.
 */
final class Surveyor {
    private record Restriction(long folderId, Exposure exposure, boolean selectable) {}

    private final Workshop workshop;
    private final AccountSettings account;
    private final ImapConnection connection;
    private final Findings findings = new Findings();
    private Set<Restriction> restrictions = Set.of();
    private boolean restrictionsStale = true;
    private boolean viewsStale = true;
    private boolean sawRemoval;

    Surveyor(Workshop workshop, AccountSettings account, ImapConnection connection) {
        this.workshop = workshop;
        this.account = account;
        this.connection = connection;
    }

    Findings findings() {
        return findings;
    }

    FolderTree listFolders() throws ImapFault {
        FolderTree tree = new FolderList(workshop, account).update(connection);
        Set<Restriction> now = tree.where(folder -> folder.exposure() != Exposure.SHOWN).stream()
                .map(folder -> new Restriction(folder.id(), folder.exposure(), folder.isSelectable()))
                .collect(toSet());
        if (!now.equals(restrictions)) {
            restrictions = now;
            reconsiderViews();
        }
        return tree;
    }

    /** One folder's refusal is noted, and stops no other. */
    void survey(Folder stale, Depth depth) throws ImapFault {
        // It may have been renamed or dropped since the pass began.
        Folder folder = workshop.database
                .call(transaction -> Optional.ofNullable(transaction.entities().find(Folder.class, stale.id())))
                .orElse(null);
        if (folder == null) {
            return;
        }
        Lock lock = workshop.folderLocks.of(folder.id());
        lock.lock();
        try {
            FolderSurvey.Outcome outcome = new FolderSurvey(workshop, connection, folder).run(depth);
            restrictionsStale |= outcome.added() && folder.exposure() == Exposure.SHOWN;
            if (outcome.added()
                    && !account.excludedFolders().isEmpty()
                    && (folder.isView() || folder.exposure() == Exposure.EXCLUDED)) {
                reconsiderViews();
            }
            sawRemoval |= outcome.removed();
            if (outcome.extent() != Listing.Extent.PARTIAL) {
                findings.ok(folder);
            } else if (depth == Depth.THOROUGH || !findings.isFailing(folder)) {
                findings.failed(folder, "the server counts more mail there than it lists");
            }
        } catch (ImapFault fault) {
            fault.rethrowUnlessRefusal();
            // Part of it may have been stored before the fault.
            reconsiderViews();
            findings.failed(folder, fault.getMessage());
        } finally {
            lock.unlock();
        }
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

    /** Placements have changed in a way that a view's left-out mail may depend on. */
    void reconsiderViews() {
        viewsStale = true;
        restrictionsStale = true;
    }

    void surveyRestricted(FolderTree tree, Depth depth) throws ImapFault {
        List<Folder> views = tree.where(folder -> folder.isView() && folder.isShown());
        // An excluded view takes nothing out of the others: it holds what they hold.
        List<Folder> excluded = tree.where(
                folder -> folder.isSelectable() && folder.exposure() == Exposure.EXCLUDED && !folder.isView());
        for (Folder folder : tree.where(folder -> folder.isSelectable() && folder.exposure() != Exposure.SHOWN)) {
            if (folder.exposure() == Exposure.HIDDEN || (!views.isEmpty() && excluded.contains(folder))) {
                survey(folder, depth);
            } else if (depth == Depth.THOROUGH) {
                try {
                    new FolderSurvey(workshop, connection, folder).noteUidValidity();
                } catch (ImapFault fault) {
                    // People exclude the folders that their server will not open.
                    fault.rethrowUnlessRefusal();
                }
            }
        }
        if (viewsStale) {
            boolean allKnown = true;
            for (Folder folder :
                    views.isEmpty() || excluded.isEmpty() ? List.<Folder>of() : Iterables.concat(excluded, views)) {
                allKnown &= fingerprint(folder);
            }
            views.forEach(view -> workshop.change(view, placements -> placements.leaveOutMailOf(excluded)));
            viewsStale = !allKnown;
        }
        restrictionsStale = false;
    }

    private boolean fingerprint(Folder folder) throws ImapFault {
        String detail = "the server does not give the headers by which excluded mail is known";
        try {
            if (new FolderSurvey(workshop, connection, folder).fingerprint()) {
                return true;
            }
        } catch (ImapFault fault) {
            fault.rethrowUnlessRefusal();
            detail = fault.getMessage();
        }
        findings.failedForGood(folder, detail);
        return false;
    }

    /**
     * The folders whose mail may not be stored yet, because a folder that restricts it is not wholly known. The
     * restricted folders are first read again, if mail has been listed since.
     */
    Set<Long> foldersToHold() throws ImapFault {
        if (!hasRestrictions()) {
            return Set.of();
        }
        if (restrictionsStale) {
            surveyRestricted(listFolders(), Depth.GLANCE);
        }
        FolderTree tree = workshop.folders(account);
        Set<Exposure> unknown = tree
                .where(folder -> folder.isSelectable()
                        && (findings.isFailing(folder) || folder.listing() == Listing.Extent.LIMITED))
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
