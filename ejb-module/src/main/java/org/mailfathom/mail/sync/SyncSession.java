package org.mailfathom.mail.sync;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Comparators;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.mailfathom.mail.accounts.Account;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.imap.ImapConnection;
import org.mailfathom.mail.imap.ImapException;
import org.mailfathom.mail.mailbox.KeptMail;
import org.mailfathom.mail.mailbox.PlacementWriter;
import org.mailfathom.mail.sync.FolderScan.Depth;
import org.mailfathom.platform.core.WakeUpSignal;

/**
 * Syncs one account for as long as one connection lasts. It scans all folders at each poll interval, downloads the
 * queued mail, and otherwise idles in the inbox. During long work it keeps checking the inbox.
 */
final class SyncSession {
    private static final Duration INBOX_CHECK_INTERVAL = Duration.ofMillis(1_500);
    /** A check reopens the inbox, which takes seconds if it is very large, so the interval grows with its size. */
    private static final int MAILS_PER_INTERVAL_MILLISECOND = 40;

    private static final Duration RESCAN_DELAY = Duration.ofSeconds(2);
    private static final Duration PURGE_DELAY_AFTER_BULK = Duration.ofMinutes(1);
    private static final Duration PURGE_INTERVAL = Duration.ofHours(6);

    private final SyncContext context;
    private final AccountSettings account;
    private final ImapConnection connection;
    private final SyncProgress progress;
    private final WakeUpSignal signal;
    private final Queue<SyncRequest> requests;
    private final AccountFolderScanner scanner;
    private final MailDownloader downloader;
    private final BulkDownloader bulk;
    private Instant passBegan = Instant.EPOCH;
    private Instant nextPass = Instant.EPOCH;
    private Instant nextInboxCheck = Instant.EPOCH;
    private Instant nextPurge = Instant.EPOCH;

    SyncSession(
            SyncContext context,
            AccountSettings account,
            ImapConnection connection,
            SyncProgress progress,
            WakeUpSignal signal,
            Queue<SyncRequest> requests) {
        this.requests = requests;
        this.context = context;
        this.account = account;
        this.connection = connection;
        this.progress = progress;
        this.signal = signal;
        this.bulk = new BulkDownloader(context, account, connection);
        this.scanner = new AccountFolderScanner(context, account, connection, progress, bulk);
        this.downloader = new MailDownloader(context, account, connection);
    }

    void run() throws ImapException, IOException {
        resetIfMailboxChanged();
        try (bulk) {
            syncUntilStopped();
        }
    }

    private void syncUntilStopped() throws ImapException, IOException {
        while (!signal.isStopped()) {
            context.availability.requireNotThrottled(account.id());
            progress.running();
            serveRequests();
            if (scanner.takeRemovals() || !now().isBefore(nextPass)) {
                scanAllFolders();
            } else if (!now().isBefore(nextInboxCheck)) {
                scanInbox(Depth.QUICK);
            }
            Instant askedAt = now();
            boolean downloaded = download();
            if (downloadInBulk() || downloaded) {
                progress.resetFailures();
            } else if (!scanner.hasRemovals()) {
                waitForChanges(checkCompletion(askedAt));
                progress.resetFailures();
            }
        }
    }

    /**
     * Serves the waiting requests. Each stays in the queue until it is done, so that it survives a broken connection.
     */
    private void serveRequests() throws ImapException, IOException {
        for (SyncRequest request = requests.peek(); request != null; request = requests.peek()) {
            List<Folder> folders = scan(request);
            if (needsPass(request)
                    || (request.extent() == SyncRequest.Extent.AND_WHERE_MAIL_WENT && scanner.takeRemovals())) {
                scanAllFolders();
            }
            finish(request, folders);
        }
    }

    /** A scan of all folders can take minutes, so the requests that need none are served between two folders. */
    private void serveQuickRequests() throws ImapException, IOException {
        for (SyncRequest request : List.copyOf(requests)) {
            if (request.extent() == SyncRequest.Extent.THESE && !needsPass(request)) {
                finish(request, scan(request));
            }
        }
    }

    /** A folder that is not stored has just been created by a change, as Sent is for the first sent mail. */
    private boolean needsPass(SyncRequest request) {
        FolderTree tree = context.folders(account.id());
        return request.extent() == SyncRequest.Extent.ALL
                || request.folderIds().stream().anyMatch(id -> tree.withId(id).isEmpty());
    }

    private List<Folder> scan(SyncRequest request) throws ImapException, IOException {
        List<Folder> folders = context.folders(account.id())
                .where(folder -> folder.isShown() && request.folderIds().contains(folder.id()));
        for (Folder folder : folders) {
            scanFolder(folder, Depth.QUICK);
        }
        return folders;
    }

    private void finish(SyncRequest request, List<Folder> scanned) throws ImapException, IOException {
        download();
        for (Folder folder : scanned) {
            if (!scanner.failures().isFailing(folder) && context.read(folder, PlacementWriter::hasObsoleteRetired)) {
                context.change(
                        folder, placements -> context.dropRetired(placements, Instant.ofEpochMilli(Long.MAX_VALUE)));
            }
        }
        try {
            context.indexer.advance(account.id());
        } catch (IOException indexOutOfReach) {
            // The sync has not failed. The indexer's own thread reports the failure and catches up.
            context.indexer.wake();
        }
        requests.remove(request);
        request.end(true);
    }

    /** Drops all UIDs if the account's id now names another mailbox, whose UIDVALIDITY may be the same by chance. */
    private void resetIfMailboxChanged() {
        context.database.run(transaction -> {
            if (Account.find(transaction, account.id()).recordLogin(account.imap())) {
                for (Folder folder :
                        FolderTree.ofAccount(transaction, account.id()).all()) {
                    new PlacementWriter(transaction, folder).retireAll(now());
                    folder.resetUidValidity(0);
                }
            }
        });
    }

    private void scanAllFolders() throws ImapException, IOException {
        Instant began = now();
        FolderTree tree = scanner.listFolders();
        scanInbox(Depth.THOROUGH);
        download();
        for (Folder folder : tree.where(folder -> folder.isShown() && folder.role() != FolderRole.INBOX)) {
            scanFolder(folder, Depth.THOROUGH);
            serveQuickRequests();
            if (!now().isBefore(nextInboxCheck)) {
                scanInbox(Depth.QUICK);
                download();
                downloadInBulk();
            }
        }
        scanner.scanRestricted(scanner.hasRestrictions() ? scanner.listFolders() : tree, Depth.THOROUGH);
        context.database.run(transaction -> new KeptMail(transaction, account.id()).settle());
        context.indexer.wake();
        Set<Long> scanned = tree.all().stream().map(Folder::id).collect(toSet());
        context.database.run(transaction -> FolderTree.ofAccount(transaction, account.id())
                .where(folder -> folder.isShown()
                        && scanned.contains(folder.id())
                        && !scanner.failures().isFailing(folder))
                .forEach(folder -> folder.markSynchronized(began)));
        progress.connected();
        passBegan = began;
        nextPass = now().plus(context.syncSettings().poll());
    }

    private void scanInbox(Depth depth) throws ImapException, IOException {
        long mails = 0;
        for (Folder inbox : inbox().stream().toList()) {
            mails = inbox.checkpoint().messageCount();
            scanFolder(inbox, depth);
        }
        nextInboxCheck = now().plus(Comparators.max(
                INBOX_CHECK_INTERVAL, Duration.ofMillis(mails / MAILS_PER_INTERVAL_MILLISECOND)));
    }

    private void scanFolder(Folder folder, Depth depth) throws ImapException, IOException {
        if (scanner.scan(folder, depth)) {
            download();
            scanner.scan(folder, depth);
        }
    }

    /** Returns false if there is no such work. */
    private boolean downloadInBulk() throws ImapException, IOException {
        if (!bulk.hasWork()) {
            return false;
        }
        if (!downloader.isAtHiddenMail()) {
            Optional<Folder> toScanAgain = bulk.fetchBatch(scanner.foldersToHold(), scanner::allowsBulk);
            if (toScanAgain.isPresent()) {
                scanFolder(toScanAgain.get(), Depth.THOROUGH);
            }
        }
        // The purge reads every email, and would hold up the index.
        nextPurge = Comparators.max(nextPurge, now().plus(PURGE_DELAY_AFTER_BULK));
        return true;
    }

    private boolean download() throws ImapException, IOException {
        return downloader.fetchBatch(scanner.foldersToHold());
    }

    /** Returns when the next work is due. */
    private Instant checkCompletion(Instant askedAt) throws IOException {
        SyncFinalizer.Result result = new SyncFinalizer(context, account)
                .run(passBegan, askedAt, scanner.failures(), downloader.quotaForOlderMail());
        if (result.droppedAny()) {
            scanner.invalidateViews();
        }
        if (scanner.failures().hasNewFailure(context.folders(account.id())) || result.droppedAny()) {
            nextPass = Comparators.min(nextPass, now().plus(RESCAN_DELAY));
        }
        if (result.complete() && !now().isBefore(nextPurge)) {
            context.database.run(transaction -> new KeptMail(transaction, account.id()).dropReturned());
            context.emailPurger.run(account.id(), now());
            nextPurge = now().plus(PURGE_INTERVAL);
        }
        progress.caughtUp(result.problems(), nextPass);
        return Comparators.min(nextPass, result.nextRetry().orElse(nextPass));
    }

    private void waitForChanges(Instant until) throws ImapException, IOException {
        Duration left = Duration.between(now(), until);
        Optional<Folder> inbox = inbox().filter(folder -> !scanner.failures().isFailing(folder));
        if (!left.isPositive() || !requests.isEmpty()) {
            return;
        }
        if (inbox.isEmpty() || !connection.canIdle() || !progress.trustsIdle()) {
            signal.await(inbox.isEmpty() ? left : Comparators.min(left, INBOX_CHECK_INTERVAL));
            return;
        }
        Duration longestIdle = context.syncSettings().timeout().multipliedBy(2).dividedBy(3);
        progress.idleBegins();
        // Mail may have come while another folder was open, and IDLE would not mention it.
        boolean changed = !connection
                        .examine(inbox.get().remoteName())
                        .state()
                        .equals(inbox.get().checkpoint())
                || connection.idle(Comparators.min(left, longestIdle), context.timer);
        progress.idleEnded();
        if (changed) {
            scanInbox(Depth.THOROUGH);
        }
    }

    private Optional<Folder> inbox() {
        return context
                .folders(account.id())
                .where(folder -> folder.isShown() && folder.role() == FolderRole.INBOX)
                .stream()
                .findFirst();
    }

    private Instant now() {
        return context.clock.instant();
    }
}
