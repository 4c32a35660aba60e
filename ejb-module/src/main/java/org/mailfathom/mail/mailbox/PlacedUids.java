package org.mailfathom.mail.mailbox;

import com.google.common.collect.RangeSet;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.mail.imap.UidFlags;
import org.mailfathom.platform.database.Transaction;

/**
 * Reads the UIDs of a folder's current placements, for a comparison with the server's. It uses SQL, since there may be
 * millions. No query has an ORDER BY, for which H2 would walk the folder from its start.
 */
public record PlacedUids(Transaction transaction, Folder folder) {

    /** H2 puts a long result into a file. */
    private static final int ROWS_PER_QUERY = 5_000;

    private static final String IN_RANGE =
            " from placement where folder_id = ? and uid_validity = ? and uid >= ? and uid < ?";

    public UidFlags all() {
        record Span(long count, long lowest, long highest) {}
        Span span = transaction
                .first(
                        "select count(*), min(uid), max(uid)" + IN_RANGE,
                        row -> new Span(row.getLong(1), row.getLong(2), row.getLong(3)),
                        parameters(0, Long.MAX_VALUE))
                .orElseThrow();
        long width = (span.highest() - span.lowest()) / (span.count() / ROWS_PER_QUERY + 1) + 1;
        var found = new UidFlags.Builder();
        for (long from = span.lowest(); from <= span.highest(); from += width) {
            read(from, from + width, found);
        }
        return found.build();
    }

    /** Each range holds its lower end, and not its upper one. */
    public UidFlags within(RangeSet<Long> ranges) {
        var found = new UidFlags.Builder();
        ranges.asRanges().forEach(range -> read(range.lowerEndpoint(), range.upperEndpoint(), found));
        return found.build();
    }

    /** It walks the folder's index. */
    public long countBelow(long uid) {
        return transaction
                .numbers("select count(*)" + IN_RANGE, parameters(0, uid))
                .getFirst();
    }

    private void read(long from, long below, UidFlags.Builder found) {
        transaction.forEach(
                "select uid, seen, flagged, keywords" + IN_RANGE,
                row -> found.put(row.getLong(1), MailFlags.of(row.getBoolean(2), row.getBoolean(3), row.getString(4))),
                parameters(from, below));
    }

    private @Nullable Object[] parameters(long from, long below) {
        return Transaction.values(folder.id(), folder.checkpoint().uidValidity(), from, below);
    }
}
