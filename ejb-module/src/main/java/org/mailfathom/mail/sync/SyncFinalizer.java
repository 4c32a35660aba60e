package org.mailfathom.mail.sync;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.mailfathom.mail.accounts.SyncProblem;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderExposureRules;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.FolderUidListing;
import org.mailfathom.mail.mailbox.DownloadQueue.Backlog;
import org.mailfathom.mail.mailbox.PlacementWriter;

/**
 * Runs when nothing is left to download: marks the complete folders, drops retired placements and lists the problems.
 */
record SyncFinalizer(SyncContext context, AccountSettings account) {
    /** A mail that has failed this often is reported, and no longer keeps its folder's retired placements. */
    static final int MAX_DOWNLOAD_ATTEMPTS = 3;

    record Result(List<SyncProblem> problems, Optional<Instant> nextRetry, boolean complete, boolean droppedAny) {}

    /**
     * @param passBegan when the last scan of all folders began
     * @param askedAt when the downloader last queried for due mail
     * @param quota the bytes that the download limit leaves for older mail
     */
    Result run(Instant passBegan, Instant askedAt, FolderFailures failures, long quota) {
        Result result = context.database.call(transaction -> {
            FolderTree tree = FolderTree.ofAccount(transaction, account.id());
            Map<Long, Backlog> backlog =
                    context.downloadQueue(transaction, account).backlogByFolder();
            Predicate<Folder> beingRead = folder -> failures.isFailing(folder)
                    || (backlog.get(folder.id()) instanceof Backlog pending
                            && pending.fewestAttempts() < MAX_DOWNLOAD_ATTEMPTS);
            boolean restrictionsKnown = tree.all().stream()
                    .noneMatch(folder -> folder.exposure() != Folder.Exposure.SHOWN
                            && (failures.isFailing(folder) || backlog.containsKey(folder.id())));
            // A view that holds the trash too would show such mail while its copy in the trash is not known.
            boolean discardsKnown =
                    tree.all().stream().noneMatch(folder -> folder.isShown() && (folder.isView() || folder.isLabel()))
                            || tree.where(Folder::discards).stream().noneMatch(beingRead);

            List<SyncProblem> problems = new ArrayList<>(failures.problems(tree));
            boolean droppedAny = false;
            for (Folder folder : tree.all()) {
                Backlog pending = backlog.get(folder.id());
                folder.markOutstanding(pending != null);
                boolean shown = folder.exposure() == Folder.Exposure.SHOWN;
                var placements = new PlacementWriter(transaction, folder);
                if (placements.hasRetired()
                        && (shown
                                ? folder.listing() == FolderUidListing.Extent.WHOLE && !beingRead.test(folder)
                                : restrictionsKnown && discardsKnown)) {
                    // Only a scan that began after a mail left a restricted folder has seen where it went.
                    droppedAny |=
                            context.dropRetired(placements, shown ? Instant.ofEpochMilli(Long.MAX_VALUE) : passBegan);
                }
                if (pending != null && pending.mostAttempts() >= MAX_DOWNLOAD_ATTEMPTS) {
                    problems.add(new SyncProblem(
                            SyncProblem.Kind.MAIL_UNREADABLE,
                            "The server lists mail in " + folder.path() + " that it does not hand over."));
                }
            }
            if (backlog.values().stream().anyMatch(pending -> pending.largestBytes() > quota)) {
                problems.add(new SyncProblem(
                        SyncProblem.Kind.DOWNLOAD_LIMIT,
                        "Mail is waiting for room under dailyDownloadLimit, which holds for any 24 hours."));
            }
            var rules = new FolderExposureRules(account, tree);
            rules.namesCoveringNothing().forEach(name -> problems.add(rules.problemWith(name)));
            return new Result(
                    problems,
                    backlog.isEmpty()
                            ? Optional.empty()
                            : context.downloadQueue(transaction, account).nextRetry(askedAt),
                    tree.isComplete(),
                    droppedAny);
        });
        context.indexer.wake();
        return result;
    }
}
