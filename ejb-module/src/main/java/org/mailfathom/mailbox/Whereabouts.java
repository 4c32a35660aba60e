package org.mailfathom.mailbox;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.EmailId;

/**
 * Where an email lies, for changes to thousands. It reads nothing of the mail itself.
 *
 * @param shown those of its places that tools may see
 */
public record Whereabouts(long key, EmailId id, String accountId, List<Place> places, List<Place> shown) {
    /** Those that are stored, by their keys. */
    public static Map<Long, Whereabouts> of(Transaction transaction, Collection<Long> keys) {
        ListMultimap<Long, Place> places = Place.of(transaction, keys);
        return Maps.uniqueIndex(
                transaction.list(
                        "select id, public_id, account_id, was_hidden from email where id = any(?)",
                        row -> {
                            List<Place> all = places.get(row.getLong(1));
                            return new Whereabouts(
                                    row.getLong(1),
                                    new EmailId(row.getString(2)),
                                    row.getString(3),
                                    all,
                                    Place.shownAmong(all, row.getBoolean(4)));
                        },
                        keys),
                Whereabouts::key);
    }

    public boolean isVisible() {
        return !shown.isEmpty();
    }

    public boolean liesIn(long folderId) {
        return places.stream().anyMatch(place -> place.folderId() == folderId);
    }

    /** Its placements there that the server lists now, the newest last. */
    public List<Place> currentIn(long folderId) {
        return places.stream()
                .filter(place -> place.folderId() == folderId && !place.retired())
                .toList();
    }
}
