package org.mailfathom.mail.mailbox;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import java.util.List;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.mail.imap.UidFlags;
import org.mailfathom.platform.database.Transaction;

/** Reads the UIDs of a folder's current placements, for a comparison with the server's. It uses SQL, since there may be millions. */
public record PlacedUids(Transaction transaction, Folder folder) {

    /** H2 puts a long result into a file. */
    private static final int ROWS_PER_QUERY = 5_000;

    private static final String IN_RANGE =
            " from placement where folder_id = ? and uid_validity = ? and uid >= ? and uid < ?";

    public UidFlags all() {
        return within(ImmutableRangeSet.of(Range.closedOpen(0L, Long.MAX_VALUE)));
    }

    /** Each range holds its lower end, and not its upper one. */
    public UidFlags within(RangeSet<Long> ranges) {
        var found = new UidFlags.Builder();
        for (Range<Long> range : ranges.asRanges()) {
            List<Long> page = read(range.lowerEndpoint(), range.upperEndpoint(), found);
            while (page.size() == ROWS_PER_QUERY) {
                page = read(page.getLast() + 1, range.upperEndpoint(), found);
            }
        }
        return found.build();
    }

    public long countBelow(long uid) {
        return transaction
                .numbers(
                        "select count(*)" + IN_RANGE,
                        folder.id(),
                        folder.checkpoint().uidValidity(),
                        0,
                        uid)
                .getFirst();
    }

    private List<Long> read(long from, long below, UidFlags.Builder found) {
        return transaction.list(
                "select uid, seen, flagged, keywords" + IN_RANGE + " order by folder_id, uid_validity, uid limit "
                        + ROWS_PER_QUERY,
                row -> {
                    long uid = row.getLong(1);
                    found.put(uid, MailFlags.of(row.getBoolean(2), row.getBoolean(3), row.getString(4)));
                    return uid;
                },
                folder.id(),
                folder.checkpoint().uidValidity(),
                from,
                below);
    }
}
