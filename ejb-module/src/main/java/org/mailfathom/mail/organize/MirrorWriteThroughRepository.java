package org.mailfathom.mail.organize;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.mailfathom.mail.actions.MutationAuditRecord;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.FolderState;
import org.mailfathom.mail.mailbox.EmailPlacements;
import org.mailfathom.mail.mailbox.EmailRevisions;
import org.mailfathom.mail.mailbox.KeptMail;
import org.mailfathom.mail.mailbox.PlacementWriter;
import org.mailfathom.mail.sync.ImapWriteConnections;
import org.mailfathom.mail.sync.SyncWorkers;
import org.mailfathom.platform.actions.ActionChunk;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/** Gives the changes to emails and folders their view of the mirror, and writes their results through to it. */
@Component
public final class MirrorWriteThroughRepository {
    @Inject
    ImapWriteConnections connections;

    @Inject
    SyncWorkers workers;

    @Inject
    Database database;

    @Inject
    Clock clock;

    @Inject
    Settings settings;

    Instant now() {
        return clock.instant();
    }

    FolderTree folders(String accountId) {
        return database.call(transaction -> FolderTree.of(transaction, List.of(accountId)));
    }

    Map<Long, EmailPlacements> placementsOf(Collection<? extends EmailActionItem> items) {
        List<Long> keys = items.stream().map(item -> item.key).toList();
        return database.call(transaction -> EmailPlacements.of(transaction, keys));
    }

    /** Leaves the mirror no copy of emails that have been deleted for good, where it would keep one. */
    void forget(Transaction transaction, String accountId, Collection<Long> emailKeys) {
        if (MailSettings.of(settings).keepsDeleted(accountId)) {
            new KeptMail(transaction, accountId).forget(emailKeys);
        }
    }

    FolderState stateOf(Folder folder) {
        return database.call(transaction -> new PlacementWriter(transaction, folder).knownState());
    }

    Map<Long, Long> emailsAt(Folder folder, Collection<Long> uids) {
        return database.call(transaction -> new PlacementWriter(transaction, folder).emailsByUid(uids));
    }

    /** Changes a folder's placements, unless the mirror has it under another UIDVALIDITY. */
    void update(Transaction transaction, Folder folder, long uidValidity, Consumer<PlacementWriter> change) {
        EmailRevisions.lock(transaction, folder.accountId());
        if (folder.in(transaction) instanceof Folder current
                && current.checkpoint().uidValidity() == uidValidity) {
            change.accept(new PlacementWriter(transaction, current));
        }
    }

    /** Stores a chunk's items, its mutations for the audit, and further writes, in one transaction. */
    void save(ActionChunk<?> chunk, List<MutationAuditRecord> mutations, Consumer<Transaction> writes) {
        chunk.save(writes.andThen(
                transaction -> MutationAuditRecord.record(transaction, chunk.action(), mutations, now())));
    }
}
