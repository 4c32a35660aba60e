package org.mailfathom.mail.sync;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.ToLongFunction;
import org.mailfathom.mail.imap.ImapException;
import org.mailfathom.mail.imap.ReadOnlyFolder;
import org.mailfathom.mail.imap.RemoteMailMetadata;
import org.mailfathom.mail.imap.UidFlags;

/**
 * The mail of one folder that is listed and has no placement yet, highest UID first. It is only in memory: the folder's
 * listing stays unfinished meanwhile, so the next connection lists it again and finds what is still missing.
 */
final class UnplacedMail {

    private final long folderId;
    private final long uidValidity;
    private final Deque<RemoteMailMetadata> described = new ArrayDeque<>();
    private UidFlags untaken;
    private UidFlags undescribed;
    private boolean allDescribed;
    private Instant reached = Instant.MAX;

    UnplacedMail(long folderId, long uidValidity, UidFlags uids, boolean allDescribed) {
        this.allDescribed = allDescribed;
        this.folderId = folderId;
        this.uidValidity = uidValidity;
        this.untaken = uids;
        this.undescribed = uids;
    }

    long folderId() {
        return folderId;
    }

    long uidValidity() {
        return uidValidity;
    }

    UidFlags uids() {
        return untaken;
    }

    boolean isEmpty() {
        return described.isEmpty() && undescribed.isEmpty();
    }

    /** False once the server has left out a mail, which has usually been deleted since it was listed. */
    boolean wasAllDescribed() {
        return allDescribed;
    }

    /** The date of the mail that was taken last. The folder with the latest one goes on first. */
    Instant reached() {
        return reached;
    }

    /** Takes the next mails, up to a count and until their weights add up to a limit. */
    List<RemoteMailMetadata> take(
            ReadOnlyFolder open, int count, long maxWeight, ToLongFunction<RemoteMailMetadata> weight)
            throws ImapException {
        List<Long> uids = undescribed.highest(Math.max(0, count - described.size()));
        if (!uids.isEmpty()) {
            List<RemoteMailMetadata> mails = new ArrayList<>(open.describe(uids));
            mails.sort(Comparator.comparingLong(RemoteMailMetadata::uid));
            described.addAll(mails.reversed());
            allDescribed &= mails.size() == uids.size();
            undescribed = undescribed.below(uids.getLast());
        }
        List<RemoteMailMetadata> taken = new ArrayList<>();
        for (long left = maxWeight; left > 0 && taken.size() < count && !described.isEmpty(); ) {
            taken.add(described.removeFirst());
            left -= weight.applyAsLong(taken.getLast());
            reached = taken.getLast().receivedAt();
        }
        untaken = described.isEmpty()
                ? undescribed
                : untaken.below(described.getFirst().uid() + 1);
        return taken;
    }
}
