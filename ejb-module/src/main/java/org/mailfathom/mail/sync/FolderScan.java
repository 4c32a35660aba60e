package org.mailfathom.mail.sync;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.imap.FolderChanges;
import org.mailfathom.mail.imap.FolderState;
import org.mailfathom.mail.imap.FolderUidListing;
import org.mailfathom.mail.imap.FolderUidListing.Extent;
import org.mailfathom.mail.imap.ImapConnection;
import org.mailfathom.mail.imap.ImapException;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.mail.imap.ReadOnlyFolder;
import org.mailfathom.mail.imap.RemoteMailMetadata;
import org.mailfathom.mail.imap.UidFlags;
import org.mailfathom.mail.mailbox.PlacedUids;
import org.mailfathom.mail.mailbox.PlacementWriter;

/** Compares one folder's placements with what the server lists, and stores the difference. It downloads no mail. */
record FolderScan(SyncContext context, ImapConnection connection, Folder folder) {
    private static final int PLACEMENTS_PER_COMMIT = 2_000;
    private static final int NEWEST_MAILS = 32;
    private static final int MIN_MAILS_FOR_BULK = 250;
    private static final int MIN_MAILS_FOR_HEAD_START = 1_000;

    enum Depth {
        /** Compares only the folder's STATUS numbers. Without CONDSTORE these do not show a changed flag. */
        QUICK,
        THOROUGH
    }

    /** The extent is {@code NONE} if only the newest mail has been queued, and the folder is to be scanned again. */
    record Outcome(Extent extent, boolean added, boolean removed) {}

    /** Placements, and what the server lists in their place. Both may leave out the UIDs on which they agree. */
    private record Comparison(UidFlags stored, FolderUidListing listing) {}

    /** @param inBulk whether much older mail may be left to the bulk download */
    Outcome run(Depth depth, BulkDownloader bulk, boolean inBulk) throws ImapException, IOException {
        FolderState known = folder.checkpoint();
        boolean continued = inBulk && folder.listing() == Extent.UNFINISHED && bulk.hasWorkIn(folder);
        boolean listed = continued || (folder.listing() != Extent.NONE && folder.listing() != Extent.UNFINISHED);
        boolean numbersSuffice = depth == Depth.QUICK || (known.tracksFlags() && folder.listing() != Extent.PARTIAL);
        if (listed && numbersSuffice && connection.status(folder.remoteName()).equals(known)) {
            return new Outcome(folder.listing(), false, false);
        }
        UidFlags unplaced = bulk.withdraw(folder.id());
        ReadOnlyFolder open = connection.examine(folder.remoteName());
        FolderState state = open.state();
        boolean restarted = state.uidValidity() != known.uidValidity();
        if (restarted) {
            restart(state);
        }
        long firstUidOfArrivals = restarted ? Long.MAX_VALUE : firstUidOfArrivals();
        if (inBulk && firstUidOfArrivals == Long.MAX_VALUE && addNewest(open)) {
            return new Outcome(Extent.NONE, true, false);
        }
        boolean incremental = !restarted
                && (continued || folder.listing() == Extent.WHOLE)
                && known.tracksFlags()
                && state.highestModSeq() >= known.highestModSeq();
        Comparison comparison = incremental ? compareChanges(open, unplaced) : compareAll(open);
        UidFlags stored = comparison.stored();
        FolderUidListing listing = comparison.listing();
        boolean removed = updateStored(stored, listing);

        UidFlags fresh = listing.flagsByUid().where(uid -> stored.flagsOf(uid) == null);
        // Without UIDNEXT, older mail could not be told from arrivals. After a partial listing, the server may never
        // describe some mail, which only a scan reports.
        UidFlags older =
                inBulk && state.uidNext() > 0 && listing.extent() == Extent.WHOLE && folder.listing() != Extent.PARTIAL
                        ? leftToBulk(fresh, firstUidOfArrivals)
                        : UidFlags.NONE;
        boolean allAdded = add(open, fresh.highest(fresh.size() - older.size()), firstUidOfArrivals);
        // The checkpoint is stored last, so that the next scan repeats the comparison after a stop at any earlier
        // point.
        Extent extent = !older.isEmpty() ? Extent.UNFINISHED : allAdded ? listing.extent() : Extent.PARTIAL;
        if (!state.equals(known) || extent != folder.listing()) {
            context.change(folder, placements -> {
                // A rewind that began during an incremental scan still needs a full listing.
                if (!incremental || placements.folder().listing() != Extent.NONE) {
                    placements.folder().markListed(state, extent);
                }
            });
        }
        if (!older.isEmpty()) {
            bulk.add(new UnplacedMail(folder.id(), state.uidValidity(), older, allAdded));
        }
        return new Outcome(extent, !fresh.isEmpty(), removed);
    }

    private Comparison compareAll(ReadOnlyFolder open) throws ImapException {
        return new Comparison(readPlaced(PlacedUids::all), open.list());
    }

    /** Reads only the placements that the changes touch. If the count then does not add up, it compares all. */
    private Comparison compareChanges(ReadOnlyFolder open, UidFlags unplaced) throws ImapException {
        FolderChanges changes =
                open.changesSince(folder.checkpoint().highestModSeq()).orElse(null);
        if (changes == null) {
            return compareAll(open);
        }
        FolderState known = folder.checkpoint();
        FolderState state = open.state();
        RangeSet<Long> touched = changes.touched();
        touched.add(Range.closedOpen(known.uidNext(), known.uidNext() == 0 ? 0 : Long.MAX_VALUE));
        UidFlags stored = readPlaced(placed -> placed.within(touched));
        UidFlags listed = changes.applyTo(unplaced.with(stored));
        long arrived = state.countOf(listed) - known.countOf(listed);
        // The placements need no counting if the server's own numbers show that no mail has left.
        boolean addsUp = (folder.listing() == Extent.WHOLE
                        && known.uidNext() > 0
                        && known.messageCount() + arrived == state.messageCount()
                        && arrived == state.countOf(changes.changed()) - known.countOf(changes.changed()))
                || countPlaced(state) - state.countOf(stored) + state.countOf(listed) == state.messageCount();
        return addsUp ? new Comparison(stored, new FolderUidListing(listed, Extent.WHOLE, 0)) : compareAll(open);
    }

    private long countPlaced(FolderState state) {
        return readPlaced(placed -> placed.countBelow(state.uidNext() == 0 ? Long.MAX_VALUE : state.uidNext()));
    }

    private <T> T readPlaced(Function<PlacedUids, T> reading) {
        return context.read(
                folder, placements -> reading.apply(new PlacedUids(placements.transaction(), placements.folder())));
    }

    /** Queues the newest mail of a folder that has no placement yet, and takes long to list. Returns whether there was any. */
    private boolean addNewest(ReadOnlyFolder open) throws ImapException {
        if (open.state().messageCount() < MIN_MAILS_FOR_HEAD_START
                || open.state().uidNext() <= NEWEST_MAILS
                || countPlaced(open.state()) > 0) {
            return false;
        }
        List<RemoteMailMetadata> newest = open.describeNewest(NEWEST_MAILS);
        if (!newest.isEmpty()) {
            context.change(folder, placements -> placements.add(newest, mail -> null));
        }
        return !newest.isEmpty();
    }

    /** The newest mail and all arrivals are queued at once. */
    private static UidFlags leftToBulk(UidFlags fresh, long firstUidOfArrivals) {
        UidFlags old = fresh.below(firstUidOfArrivals);
        return old.size() < MIN_MAILS_FOR_BULK
                ? UidFlags.NONE
                : old.below(old.highest(NEWEST_MAILS).getLast());
    }

    /** Removes the placements that are gone, and changes the flags of the others. Returns whether any were gone. */
    private boolean updateStored(UidFlags stored, FolderUidListing listing) {
        List<Long> gone = new ArrayList<>();
        Map<Long, MailFlags> changed = new LinkedHashMap<>();
        stored.forEach((uid, flags) -> {
            MailFlags listed = listing.flagsByUid().flagsOf(uid);
            if (listed == null && uid >= listing.provesGoneFrom()) {
                gone.add(uid);
            } else if (listed != null && !listed.equals(flags)) {
                changed.put(uid, listed);
            }
        });
        for (List<Long> uids : Lists.partition(gone, PLACEMENTS_PER_COMMIT)) {
            context.change(folder, placements -> context.removeExpunged(placements, uids));
        }
        for (List<Long> uids : Iterables.partition(changed.keySet(), PLACEMENTS_PER_COMMIT)) {
            context.change(
                    folder,
                    placements -> placements.changeFlags(Maps.toMap(uids, uid -> requireNonNull(changed.get(uid)))));
        }
        return !gone.isEmpty();
    }

    /** Stores the UIDVALIDITY of an excluded folder that is not listed, by which a rename of it is detected. */
    void noteUidValidity() throws ImapException {
        connection
                .findStatus(folder.remoteName())
                .filter(state -> state.uidValidity() != folder.checkpoint().uidValidity())
                .ifPresent(this::restart);
    }

    /** Fetches the missing fingerprints, which identify a mail's copies in other folders. Returns whether all came. */
    boolean fingerprint() throws ImapException {
        boolean all = true;
        for (List<Long> uids :
                Lists.partition(context.read(folder, PlacementWriter::withoutFingerprint), PLACEMENTS_PER_COMMIT)) {
            Map<Long, Long> fingerprints = connection.reuse(folder.remoteName()).fingerprints(uids);
            context.change(folder, placements -> placements.setFingerprints(fingerprints));
            all &= fingerprints.size() == uids.size();
        }
        return all;
    }

    private void restart(FolderState state) {
        context.change(folder, placements -> {
            placements.retireAll(context.clock.instant());
            placements.folder().resetUidValidity(state.uidValidity());
        });
    }

    private long firstUidOfArrivals() {
        long next = folder.checkpoint().uidNext();
        return !folder.isShown() || (next == 0 && folder.listing() != Extent.WHOLE) ? Long.MAX_VALUE : next;
    }

    /** Adds placements for these UIDs. Returns whether the server described them all. */
    private boolean add(ReadOnlyFolder open, List<Long> uids, long firstUidOfArrivals) throws ImapException {
        int added = 0;
        for (List<Long> some : Lists.partition(uids, PLACEMENTS_PER_COMMIT)) {
            List<RemoteMailMetadata> mails = open.describe(some);
            context.change(
                    folder,
                    placements -> placements.add(
                            mails, mail -> mail.uid() >= firstUidOfArrivals ? context.clock.instant() : null));
            added += mails.size();
        }
        return added == uids.size();
    }
}
