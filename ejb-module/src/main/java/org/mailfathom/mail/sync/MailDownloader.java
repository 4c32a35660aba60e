package org.mailfathom.mail.sync;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.io.ByteSource;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.imap.ImapConnection;
import org.mailfathom.mail.imap.ImapException;
import org.mailfathom.mail.imap.ReadOnlyFolder;
import org.mailfathom.mail.mailbox.DownloadQueue;
import org.mailfathom.mail.mailbox.DownloadedMail;
import org.mailfathom.mail.mailbox.EmailStore;
import org.mailfathom.mail.mailbox.PendingDownload;
import org.mailfathom.platform.encryption.ScratchFile;

/** Downloads an account's queued mail in batches, so that new mail never waits long behind old mail. */
final class MailDownloader {

    private static final Logger LOG = Logger.getLogger(MailDownloader.class.getName());
    private static final long BATCH_BYTES = ReadOnlyFolder.PIECE_BYTES;

    private final SyncContext context;
    private final AccountSettings account;
    private final ImapConnection connection;
    private final DownloadQuota quota;

    /** Doubles with each full batch: the first mails can then be searched within moments of a start. */
    private int batchSize = 32;

    private boolean atHiddenMail;

    MailDownloader(SyncContext context, AccountSettings account, ImapConnection connection) {
        this.context = context;
        this.account = account;
        this.connection = connection;
        this.quota = DownloadQuota.of(context.database, account, connection.isGmail());
    }

    long quotaForOlderMail() {
        return quota.remaining(context.clock.instant()).forOlderMail();
    }

    /** Whether the last batch was of hidden mail, which comes before all other. */
    boolean isAtHiddenMail() {
        return atHiddenMail;
    }

    /** Downloads one batch from outside the held folders. Returns false if nothing was due. */
    boolean fetchBatch(Set<Long> heldFolders) throws ImapException, IOException {
        atHiddenMail = false;
        Instant now = context.clock.instant();
        DownloadQuota.Remaining remaining = quota.remaining(now);
        List<PendingDownload> due = context.database.call(transaction -> context.downloadQueue(transaction, account)
                .next(
                        batchSize,
                        heldFolders,
                        now,
                        now.minus(DownloadQuota.RECENT),
                        remaining.forRecentMail(),
                        remaining.forOlderMail()));
        if (due.isEmpty()) {
            return false;
        }
        if (due.size() == batchSize) {
            batchSize = Math.min(2 * batchSize, EmailStore.MAX_BATCH_SIZE);
        }
        Map<Long, Folder> folders =
                Maps.uniqueIndex(context.folders(account.id()).all(), Folder::id);
        // A tool may have deleted a folder just now.
        List<PendingDownload> ready = withoutPossibleHiddenCopies(
                due.stream()
                        .filter(mail -> folders.containsKey(mail.folderId()))
                        .toList(),
                folders,
                now);
        List<PendingDownload> batch =
                batchOf(connection.isGmail() ? context.emails.placeKnownGmail(account.id(), ready) : ready, remaining);
        Map<PendingDownload, DownloadedMail> downloads = new LinkedHashMap<>();
        List<PendingDownload> tried = new ArrayList<>();
        ScratchFile scratch = batch.size() == 1 && isLarge(batch.getFirst()) ? context.rawStore.scratchFile() : null;
        try {
            for (List<PendingDownload> mails : Multimaps.asMap(Multimaps.index(batch, PendingDownload::folderId))
                    .values()) {
                tried.addAll(mails);
                fetch(requireNonNull(folders.get(mails.getFirst().folderId())), mails, scratch, downloads);
            }
        } catch (ImapException failure) {
            if (failure.backoff().isPresent()) {
                // Throttling does not count as a failed attempt for the mail that did not arrive.
                tried.retainAll(downloads.keySet());
            }
            throw failure;
        } finally {
            // Runs after a broken connection too: what arrived is stored, and the mail that broke it is postponed.
            store(tried, downloads, scratch);
        }
        return true;
    }

    /**
     * Postpones mail that may be a copy of hidden mail which is not stored yet. Otherwise tools would see it meanwhile.
     */
    private List<PendingDownload> withoutPossibleHiddenCopies(
            List<PendingDownload> due, Map<Long, Folder> folders, Instant now) {
        List<PendingDownload> hidden = due.stream()
                .filter(mail -> folders.get(mail.folderId()) instanceof Folder folder
                        && folder.exposure() == Folder.Exposure.HIDDEN)
                .toList();
        atHiddenMail = !hidden.isEmpty();
        if (atHiddenMail) {
            return hidden;
        }
        return context.database.call(transaction -> {
            DownloadQueue queue = context.downloadQueue(transaction, account);
            Set<Long> sizes = queue.sizesOfHiddenMail();
            queue.postpone(
                    due.stream()
                            .filter(mail -> sizes.contains(mail.sizeBytes()))
                            .toList(),
                    now.plus(context.syncSettings().poll()));
            return due.stream()
                    .filter(mail -> !sizes.contains(mail.sizeBytes()))
                    .toList();
        });
    }

    /** Takes as much as fits into one batch. A large mail, or one that has failed before, is a batch by itself. */
    private List<PendingDownload> batchOf(List<PendingDownload> due, DownloadQuota.Remaining remaining) {
        List<PendingDownload> batch = new ArrayList<>();
        Set<Long> gmailIds = new HashSet<>();
        long bytesLeft = Math.min(BATCH_BYTES, remaining.forOlderMail());
        for (PendingDownload mail : due) {
            // Its other labels are placed from the store, once this one is there.
            if (connection.isGmail() && mail.fingerprint() != null && !gmailIds.add(mail.fingerprint())) {
                continue;
            }
            bytesLeft -= mail.sizeBytes();
            if (bytesLeft < 0 || mail.attempts() > 0) {
                return batch.isEmpty() ? List.of(mail) : batch;
            }
            batch.add(mail);
        }
        return batch;
    }

    private @Nullable Long gmailIdOf(PendingDownload mail) {
        return connection.isGmail() ? mail.fingerprint() : null;
    }

    private static boolean isLarge(PendingDownload mail) {
        return mail.sizeBytes() > ReadOnlyFolder.PIECE_BYTES;
    }

    private void fetch(
            Folder folder,
            List<PendingDownload> mails,
            @Nullable ScratchFile scratch,
            Map<PendingDownload, DownloadedMail> downloads)
            throws ImapException, IOException {
        PendingDownload first = mails.getFirst();
        try {
            ReadOnlyFolder open = connection.reuse(folder.remoteName());
            if (open.state().uidValidity() != first.uidValidity()) {
                // These UIDs now name other mail. The next scan replaces them.
                return;
            }
            if (first.sizeBytes() > EmailStore.MAX_MAIL_BYTES) {
                open.fetchHeaders(first.uid())
                        .ifPresent(headers -> downloads.put(
                                first,
                                new DownloadedMail(
                                        ByteSource.wrap(headers),
                                        true,
                                        first.sizeBytes(),
                                        first.receivedAt(),
                                        gmailIdOf(first))));
            } else if (scratch == null) {
                Map<Long, PendingDownload> byUid = Maps.uniqueIndex(mails, PendingDownload::uid);
                open.fetchWhole(byUid.keySet(), (uid, bytes) -> {
                    PendingDownload mail = requireNonNull(byUid.get(uid));
                    if (bytes.length > 0 || mail.sizeBytes() == 0) {
                        downloads.put(
                                mail, DownloadedMail.whole(ByteSource.wrap(bytes), mail.receivedAt(), gmailIdOf(mail)));
                    }
                });
            } else if (open.fetchInPieces(
                    first.uid(), first.sizeBytes(), 2 * EmailStore.MAX_MAIL_BYTES, scratch.sink())) {
                downloads.put(first, DownloadedMail.whole(scratch.source(), first.receivedAt(), gmailIdOf(first)));
            }
        } catch (ImapException failure) {
            failure.rethrowUnlessRefusal();
            LOG.fine(() -> "The server of account " + account.id() + " refused a fetch");
        }
    }

    private void store(
            List<PendingDownload> tried, Map<PendingDownload, DownloadedMail> downloads, @Nullable ScratchFile scratch)
            throws IOException {
        Instant now = context.clock.instant();
        List<PendingDownload> missing = new ArrayList<>(tried);
        try {
            long bytes = scratch == null ? 0 : scratch.source().size();
            for (DownloadedMail download : scratch == null ? downloads.values() : List.<DownloadedMail>of()) {
                bytes += download.bytes().size();
            }
            quota.spend(bytes, now);
            context.emails.store(
                    account.id(),
                    Maps.toMap(
                            tried.stream().filter(downloads::containsKey).toList(),
                            mail -> requireNonNull(downloads.get(mail))));
            missing.removeAll(downloads.keySet());
            if (!downloads.isEmpty()) {
                context.announceStored(account.id());
            }
        } finally {
            if (scratch != null) {
                scratch.close();
            }
            context.database.run(
                    transaction -> context.downloadQueue(transaction, account).failed(missing, now));
        }
    }
}
