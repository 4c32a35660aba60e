package org.mailfathom.mail.accounts;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.mailfathom.platform.database.Transaction;

/**
 * What a list or a search needs to know of an {@link Account}. It is read by SQL, since every call does that, and an entity costs
 * several times as much.
 *
 * @param revision of the last change of one of its emails
 * @param isLocal it has no mail server
 */
public record AccountSnapshot(String id, long revision, boolean isLocal, List<SyncProblem> problems) {

    /** In the order of the ids, and each once. */
    public static List<AccountSnapshot> of(Transaction transaction, List<String> ids) {
        Map<String, AccountSnapshot> found = new HashMap<>();
        transaction.forEach(
                "select id, revision, local_only, problems from account where id = any(?)",
                row -> found.put(
                        row.getString(1),
                        new AccountSnapshot(
                                row.getString(1),
                                row.getLong(2),
                                row.getBoolean(3),
                                SyncProblem.read(row.getString(4)))),
                ids);
        return ImmutableSet.copyOf(ids).stream()
                .map(id -> requireNonNull(found.get(id), id))
                .toList();
    }

    public boolean hasUnfinishedImport() {
        return SyncProblem.showUnfinishedImport(problems);
    }
}
