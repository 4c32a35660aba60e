package org.mailfathom.sync;

import static java.util.stream.Collectors.toSet;

import java.util.HashSet;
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
import org.mailfathom.mailbox.FolderRules;
import org.mailfathom.mailbox.FolderTree;
import org.mailfathom.mailbox.Placements;
import org.mailfathom.mailbox.RestrictedFingerprints;
import org.mailfathom.sync.FolderSurvey.Depth;

/**
 * Surveys an account's folders over one connection, and knows when it is safe to download. Mail may be stored only
 * once the hidden and excluded folders have been read after it was listed: else it might be a copy of theirs.
 */
final class Surveyor {
    private record Restriction(long folderId, Exposure exposure, boolean selectable, boolean discards) {}

    private final Workshop workshop;
    private final AccountSettings account;
    private final ImapConnection connection;
    private final SyncProgress progress;
    private final Findings findings = new Findings();
    private Set<Restriction> restrictions = Set.of();
    private boolean restrictionsStale = true;
    private boolean viewsStale = true;
    private boolean leavesOutDiscarded;
    private boolean sawRemoval;

    Surveyor(Workshop workshop, AccountSettings account, ImapConnection connection, SyncProgress progress) {
        this.progress = progress;
        this.workshop = workshop;
        this.account = account;
        this.connection = connection;
    }

    Findings findings() {
        return findings;
    }

    FolderTree listFolders() throws ImapFault {
        FolderTree tree = new FolderList(workshop, account).update(connection);
        Set<Restriction> now = tree.where(folder -> folder.exposure() != Exposure.SHOWN || folder.discards()).stream()
                .map(folder ->
                        new Restriction(folder.id(), folder.exposure(), folder.isSelectable(), folder.discards()))
                .collect(toSet());
        if (!now.equals(restrictions)) {
            restrictions = now;
            reconsiderViews();
        }
        return tree;
    }

    /** One folder's refusal is noted, and stops no other. */
    void survey(Folder stale, Depth depth) throws ImapFault {
        workshop.availability.requireNotThrottled(account.id());
        Lock lock = workshop.folderLocks.of(stale.id());
        lock.lock();
        try {
            // It may have been renamed or dropped since the pass began.
            Folder folder = workshop.database
                    .call(transaction ->
                            Optional.ofNullable(transaction.entities().find(Folder.class, stale.id())))
                    .orElse(null);
            if (folder == null) {
                return;
            }
            FolderSurvey.Outcome outcome = new FolderSurvey(workshop, connection, folder).run(depth);
            restrictionsStale |= outcome.added() && folder.exposure() == Exposure.SHOWN;
            if (outcome.added()
                    && !account.excludedFolders().isEmpty()
                    && (folder.isView() || folder.exposure() == Exposure.EXCLUDED)) {
                reconsiderViews();
            }
            boolean discardsChanged = folder.discards() && (outcome.added() || outcome.removed());
            if (hasRestrictions()
                    && (discardsChanged
                            || (outcome.removed() && folder.exposure() != Exposure.SHOWN)
                            || (outcome.added() && folder.isView() && leavesOutDiscarded))) {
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
            findings.failed(stale, fault.getMessage());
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

    /** Placements have changed in a way that the left-out mail of a view, of junk or of trash may depend on. */
    void reconsiderViews() {
        viewsStale = true;
        restrictionsStale = true;
    }

    void surveyRestricted(FolderTree tree, Depth depth) throws ImapFault {
        var rules = new FolderRules(account, tree);
        List<Folder> views = tree.where(folder -> folder.isView() && folder.isShown());
        // An excluded view takes nothing out of the others: it holds what they hold.
        List<Folder> excluded = tree.where(folder -> folder.isSelectable()
                && folder.exposure() == Exposure.EXCLUDED
                && !folder.isView()
                && rules.isExcludedByName(folder));
        for (Folder folder : tree.where(folder -> folder.isSelectable() && folder.exposure() != Exposure.SHOWN)) {
            if (folder.exposure() == Exposure.HIDDEN || (!views.isEmpty() && excluded.contains(folder))) {
                survey(folder, depth);
            } else if (excluded.contains(folder)) {
                surveyIfItOpens(folder, depth);
            } else if (depth == Depth.THOROUGH && rules.isExcludedByName(folder)) {
                noteUidValidity(folder);
            }
        }
        if (viewsStale) {
            viewsStale = !leaveOutRestrictedMail(tree, views, excluded);
        }
        restrictionsStale = false;
    }

    /**
     * With no view to hold its mail, an excluded folder is listed only to know that mail in junk and trash. A fault is then no
     * problem: people exclude the folders that their server will not open.
     */
    private void surveyIfItOpens(Folder folder, Depth depth) throws ImapFault {
        boolean opens = progress.excludedSurveyBegins(folder.id());
        if (opens) {
            survey(folder, folder.listing() == Listing.Extent.WHOLE ? Depth.GLANCE : depth);
            opens = !findings.isFailing(folder);
            if (viewsStale) {
                fingerprint(folder);
            }
            findings.ok(folder);
            progress.excludedSurveyEnded(folder.id());
        }
        if (!opens && depth == Depth.THOROUGH) {
            noteUidValidity(workshop.read(folder, Placements::folder));
        }
    }

    private void noteUidValidity(Folder folder) throws ImapFault {
        try {
            new FolderSurvey(workshop, connection, folder).noteUidValidity();
        } catch (ImapFault fault) {
            fault.rethrowUnlessRefusal();
        }
    }

    /** Of junk and trash first, since a view may hold their mail too. Says whether the server gave every fingerprint. */
    private boolean leaveOutRestrictedMail(FolderTree tree, List<Folder> views, List<Folder> excluded)
            throws ImapFault {
        boolean allKnown = fingerprint(views.isEmpty() ? List.of() : excluded);
        Set<Long> restricted = hasRestrictions()
                ? workshop.database.call(
                        transaction -> new RestrictedFingerprints(transaction, account.id()).withThoseIn(excluded))
                : Set.of();
        List<Folder> discarding = tree.where(folder -> folder.isShown() && folder.discards() && !folder.isView());
        allKnown &= fingerprint(restricted.isEmpty() ? List.of() : discarding);
        Set<Long> discarded = new HashSet<>();
        discarding.forEach(folder ->
                workshop.change(folder, placements -> discarded.addAll(placements.leaveOutOfJunkOrTrash(restricted))));
        leavesOutDiscarded = !discarded.isEmpty();
        allKnown &= fingerprint(excluded.isEmpty() && discarded.isEmpty() ? List.of() : views);
        views.forEach(view -> workshop.change(view, placements -> placements.leaveOutMailOf(excluded, discarded)));
        return allKnown;
    }

    private boolean fingerprint(List<Folder> folders) throws ImapFault {
        boolean all = true;
        for (Folder folder : folders) {
            all &= fingerprint(folder);
        }
        return all;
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
