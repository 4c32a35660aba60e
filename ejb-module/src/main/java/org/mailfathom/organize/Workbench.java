package org.mailfathom.organize;

import jakarta.inject.Inject;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.mailfathom.database.Database;
import org.mailfathom.database.Transaction;
import org.mailfathom.imap.FolderState;
import org.mailfathom.kernel.Component;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.FolderTree;
import org.mailfathom.mailbox.Placements;
import org.mailfathom.mailbox.Revisions;
import org.mailfathom.mailbox.Whereabouts;
import org.mailfathom.review.Bulk;
import org.mailfathom.review.Mutation;
import org.mailfathom.sync.Workers;
import org.mailfathom.sync.WriteLines;

/** What a change to emails works with. */
@Component
public final class Workbench {
    final WriteLines lines;
    final Workers mirrors;
    final Clock clock;
    private final Database database;

    @Inject
    public Workbench(Database database, WriteLines lines, Workers mirrors, Clock clock) {
        this.database = database;
        this.lines = lines;
        this.mirrors = mirrors;
        this.clock = clock;
    }

    FolderTree folders(String accountId) {
        return database.call(transaction -> FolderTree.of(transaction, List.of(accountId)));
    }

    Map<Long, Whereabouts> whereabouts(Collection<? extends EmailItem> items) {
        return database.call(transaction ->
                Whereabouts.of(transaction, items.stream().map(item -> item.key).toList()));
    }

    FolderState stateOf(Folder folder) {
        return database.call(transaction -> new Placements(transaction, folder).knownState());
    }

    Map<Long, Long> emailsAt(Folder folder, Collection<Long> uids) {
        return database.call(transaction -> new Placements(transaction, folder).emailsByUid(uids));
    }

    /** Tells the mirror what the server has just said of a folder, if they speak of the same UIDs. */
    void note(Transaction transaction, Folder folder, long uidValidity, Consumer<Placements> change) {
        Revisions.lock(transaction, folder.accountId());
        if (folder.in(transaction) instanceof Folder current
                && current.checkpoint().uidValidity() == uidValidity) {
            change.accept(new Placements(transaction, current));
        }
    }

    void audit(Transaction transaction, Bulk<?> bulk, List<Mutation> mutations) {
        Mutation.record(transaction, bulk.action(), mutations, clock.instant());
    }
}
