package org.mailfathom.mail.sync;

import com.google.common.base.Stopwatch;
import com.google.common.io.ByteSource;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.imap.FolderUidListing.Extent;
import org.mailfathom.mail.imap.ImapConnection;
import org.mailfathom.mail.imap.ImapException;
import org.mailfathom.mail.imap.ReadOnlyFolder;
import org.mailfathom.mail.imap.RemoteMailMetadata;
import org.mailfathom.mail.imap.UidFlags;
import org.mailfathom.mail.mailbox.DownloadQueue;
import org.mailfathom.mail.mailbox.DownloadedMail;
import org.mailfathom.mail.mailbox.EmailBatch;
import org.mailfathom.mail.mailbox.PlacementWriter;

/**
 * Downloads the mail that a scan has left without placements, so that each placement is written once, with its email.
 * One batch is parsed on other threads while the one before it is committed and the next is fetched. Whatever cannot
 * simply be downloaded now goes into the {@link DownloadQueue}, which has the rules for waiting and retrying.
 */
final class BulkDownloader implements Closeable {

    private static final int MIN_BATCH_SIZE = 125;

    private static final long MIN_BATCH_BYTES = 1 << 20;

    /** On a slow connection the batches stay small, since new mail and requests wait for the one that is being fetched. */
    private static final Duration FETCH_TIME = Duration.ofSeconds(1);

    private record Batch(Folder folder, List<RemoteMailMetadata> mails, EmailBatch<RemoteMailMetadata> emails) {}

    private final SyncContext context;
    private final AccountSettings account;
    private final ImapConnection connection;
    private final Map<Long, UnplacedMail> byFolder = new LinkedHashMap<>();
    private @Nullable Batch parsing;
    private int batchSize = MIN_BATCH_SIZE;

    BulkDownloader(SyncContext context, AccountSettings account, ImapConnection connection) {
        this.context = context;
        this.account = account;
        this.connection = connection;
    }

    boolean hasWork() {
        return !byFolder.isEmpty();
    }

    boolean hasWorkIn(Folder folder) {
        return byFolder.containsKey(folder.id());
    }

    void add(UnplacedMail mail) {
        byFolder.put(mail.folderId(), mail);
        context.bulkDownloads.add(this);
    }

    /** Ends the work on a folder, and returns the UIDs that still have no placement. */
    UidFlags withdraw(long folderId) throws IOException {
        if (parsing != null && parsing.folder().id() == folderId) {
            commit(null);
        }
        UnplacedMail left = byFolder.remove(folderId);
        if (byFolder.isEmpty()) {
            context.bulkDownloads.remove(this);
        }
        return left == null ? UidFlags.NONE : left.uids();
    }

    /**
     * Takes one batch of the folder whose next mail is likely the newest.
     *
     * @param allowed the folders that may still be downloaded in bulk, which a rename can change
     * @return that folder, if it is to be scanned again
     */
    Optional<Folder> fetchBatch(Set<Long> heldFolders, Predicate<Folder> allowed) throws ImapException, IOException {
        if (!hasWork()) {
            return Optional.empty();
        }
        UnplacedMail unplaced = Collections.max(byFolder.values(), Comparator.comparing(UnplacedMail::reached));
        Folder folder = context.findFolder(unplaced.folderId())
                .filter(found -> found.listing() == Extent.UNFINISHED)
                .orElse(null);
        if (folder == null || !allowed.test(folder)) {
            // It has been deleted, rewound or moved. A restricted folder is scanned before any more mail is stored.
            withdraw(unplaced.folderId());
            return Optional.ofNullable(folder).filter(Folder::isShown);
        }
        boolean readable = false;
        try {
            ReadOnlyFolder open = connection.reuse(folder.remoteName());
            if (open.state().uidValidity() == unplaced.uidValidity()) {
                fetchBatch(folder, open, unplaced, downloadable(folder, heldFolders));
                readable = true;
            }
        } catch (ImapException failure) {
            failure.rethrowUnlessRefusal();
        }
        if (readable && !unplaced.isEmpty()) {
            return Optional.empty();
        }
        withdraw(folder.id());
        boolean whole = readable && unplaced.wasAllDescribed();
        context.change(folder, placements -> {
            if (placements.folder().listing() == Extent.UNFINISHED) {
                placements.folder().markListed(placements.folder().checkpoint(), whole ? Extent.WHOLE : Extent.PARTIAL);
            }
        });
        return whole ? Optional.empty() : Optional.of(folder);
    }

    /** The queue keeps to the download limit, and finds the mail that Gmail has under another label. */
    private Predicate<RemoteMailMetadata> downloadable(Folder folder, Set<Long> heldFolders) {
        if (heldFolders.contains(folder.id())
                || connection.isGmail()
                || DownloadQuota.of(context.database, account, false).limit() > 0) {
            return mail -> false;
        }
        return context.database.call(transaction -> {
            DownloadQueue queue = context.downloadQueue(transaction, account);
            Instant earliest = queue.earliest();
            Set<Long> hiddenSizes = queue.sizesOfHiddenMail();
            return mail -> mail.sizeBytes() <= ReadOnlyFolder.PIECE_BYTES
                    && !mail.receivedAt().isBefore(earliest)
                    && !hiddenSizes.contains(mail.sizeBytes());
        });
    }

    private void fetchBatch(
            Folder folder, ReadOnlyFolder open, UnplacedMail unplaced, Predicate<RemoteMailMetadata> downloadable)
            throws ImapException, IOException {
        // The accounts share the memory for batches.
        long maxBytes = Math.max(
                MIN_BATCH_BYTES,
                EmailBatch.MAX_BYTES * batchSize / EmailBatch.MAX_SIZE / Math.max(1, context.bulkDownloads.size()));
        var fetching = Stopwatch.createStarted();
        List<RemoteMailMetadata> mails =
                unplaced.take(open, batchSize, maxBytes, mail -> downloadable.test(mail) ? mail.sizeBytes() : 0);
        Map<Long, byte[]> bodies = new HashMap<>();
        try {
            open.fetchWhole(
                    mails.stream()
                            .filter(downloadable)
                            .map(RemoteMailMetadata::uid)
                            .toList(),
                    bodies::put);
            adaptBatchSize(fetching.elapsed());
        } finally {
            // Runs after a broken connection too: what arrived is stored, and the queue finds the mail that broke it.
            store(folder, mails, bodies);
        }
    }

    private void adaptBatchSize(Duration fetchTime) {
        if (fetchTime.compareTo(FETCH_TIME) < 0) {
            batchSize = Math.min(EmailBatch.MAX_SIZE, 2 * batchSize);
        } else if (fetchTime.compareTo(FETCH_TIME.multipliedBy(2)) > 0) {
            batchSize = Math.max(MIN_BATCH_SIZE, batchSize / 2);
        }
    }

    private void store(Folder folder, List<RemoteMailMetadata> mails, Map<Long, byte[]> bodies) throws IOException {
        Map<RemoteMailMetadata, DownloadedMail> downloads = new LinkedHashMap<>();
        List<RemoteMailMetadata> others = new ArrayList<>();
        for (RemoteMailMetadata mail : mails) {
            if (bodies.get(mail.uid()) instanceof byte[] bytes && bytes.length > 0) {
                downloads.put(mail, DownloadedMail.whole(ByteSource.wrap(bytes), mail.receivedAt(), null));
            } else {
                others.add(mail);
            }
        }
        enqueue(folder, others);
        commit(
                downloads.isEmpty()
                        ? null
                        : new Batch(
                                folder,
                                List.copyOf(downloads.keySet()),
                                context.emails.prepare(account.id(), downloads)));
    }

    private void enqueue(Folder folder, List<RemoteMailMetadata> mails) {
        if (!mails.isEmpty()) {
            context.change(folder, placements -> placements.add(mails, mail -> null));
        }
    }

    /** Commits the batch that is being parsed, and lets the next take its place. */
    private void commit(@Nullable Batch next) throws IOException {
        Batch batch = parsing;
        parsing = next;
        if (batch == null) {
            return;
        }
        try {
            batch.emails().commit((transaction, keys) -> {
                if (batch.folder().in(transaction) instanceof Folder current) {
                    new PlacementWriter(transaction, current).addDownloaded(keys);
                }
                return keys.values();
            });
        } catch (IOException | RuntimeException | VirtualMachineError failure) {
            // One mail may be the cause, and would stop every later attempt. The queue tries each by itself.
            try {
                enqueue(batch.folder(), batch.mails());
            } catch (RuntimeException alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
        context.announceStored(account.id());
    }

    @Override
    public void close() throws IOException {
        context.bulkDownloads.remove(this);
        commit(null);
    }
}
