package org.mailfathom.mail.mailbox;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.mailfathom.mail.EmailId;
import org.mailfathom.platform.database.Transaction;

/**
 * An email's placements, for bulk changes. It loads nothing of the mail itself.
 *
 * @param shown the placements that tools may see
 */
public record EmailPlacements(long key, EmailId id, String accountId, List<Placement> places, List<Placement> shown) {
    /** Loads the stored emails among these keys. */
    public static Map<Long, EmailPlacements> of(Transaction transaction, Collection<Long> keys) {
        ListMultimap<Long, Placement> places = Placement.of(transaction, keys);
        return Maps.uniqueIndex(
                transaction.listAmong(
                        "select id, public_id, account_id, was_hidden from email where id = any(?)",
                        row -> {
                            List<Placement> all = places.get(row.getLong(1));
                            return new EmailPlacements(
                                    row.getLong(1),
                                    new EmailId(row.getString(2)),
                                    row.getString(3),
                                    all,
                                    Placement.shownAmong(all, row.getBoolean(4)));
                        },
                        keys),
                EmailPlacements::key);
    }

    public boolean isVisible() {
        return !shown.isEmpty();
    }

    /** Tools see it, but the server has deleted it. */
    public boolean isOnlyInMirror() {
        return isVisible() && shown.stream().allMatch(Placement::isKept);
    }

    public boolean isIn(long folderId) {
        return places.stream().anyMatch(placement -> placement.folderId() == folderId && !placement.isKept());
    }

    /** Its placements there that the server lists now, the newest last. */
    public List<Placement> currentIn(long folderId) {
        return places.stream()
                .filter(placement -> placement.folderId() == folderId && !placement.retired())
                .toList();
    }
}
