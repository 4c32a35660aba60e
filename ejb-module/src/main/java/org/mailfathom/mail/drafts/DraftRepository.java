package org.mailfathom.mail.drafts;

import static jakarta.persistence.LockModeType.PESSIMISTIC_WRITE;

import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Optional;
import org.mailfathom.mail.DraftId;
import org.mailfathom.mail.compose.RevisionPrimaryKey;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.blobs.StoredFile;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/** Stores drafts, the attachments that they hold, and where their copies lie on the mail server. */
@Component
@Transactional
public class DraftRepository {
    private static final int MAX_OPEN = 1_000;

    /** In SQL, because placements are no entities. */
    private static final String GONE_FROM_THE_FOLDER = """
            select d.id from draft d
            join draft_copy c on c.draft_id = d.id and c.revision = d.revision
            join folder f on f.id = c.folder_id
            where d.account_id = ? and d.standing = 'OPEN' and f.exposure = 'SHOWN' and f.listing = 'WHOLE'
              and f.uid_validity = c.uid_validity and c.uid > 0 and c.uid < f.uid_next
              and not exists (
                select 1 from placement p
                where p.folder_id = c.folder_id and p.uid_validity = c.uid_validity and p.uid = c.uid)""";

    @PersistenceContext
    EntityManager entities;

    @Inject
    Database database;

    /** In SQL, because it commits with the result of the send, which may be stored while the server stops. */
    static void markSent(Transaction transaction, DraftId id) {
        transaction.update(
                "update draft set standing = 'SENT', content = null where id = ? and standing = 'OPEN'", id.value());
        FileStore.hold(transaction, id.value(), List.of());
    }

    public Draft get(DraftId id) {
        return Optional.ofNullable(entities.find(Draft.class, id.value())).orElseThrow(DraftId::notFound);
    }

    /** Gives the draft as it is once this transaction has its lock. */
    public Draft lock(DraftId id) {
        Draft draft = get(id);
        entities.refresh(draft, PESSIMISTIC_WRITE);
        return draft;
    }

    /** Counts the account's open drafts, without those that the mirror has seen leave the folder: mostly their owner has sent them. */
    public void requireCapacity(String accountId) {
        database.call(transaction ->
                        transaction.list(GONE_FROM_THE_FOLDER, row -> new DraftId(row.getString(1)), accountId))
                .forEach(id -> abandon(id, Draft.State.TAKEN_OVER));
        long open = entities.createQuery(
                        "select count(d) from Draft d where d.accountId = :account and d.state = :open", Long.class)
                .setParameter("account", accountId)
                .setParameter("open", Draft.State.OPEN)
                .getSingleResult();
        if (open >= MAX_OPEN) {
            throw Refusal.of(
                    Refusal.Code.LIMIT_EXCEEDED,
                    "Tools have " + MAX_OPEN + " drafts in that account. Delete some first.");
        }
    }

    /** Stores a new or locked draft after a change. It holds the files of its content, and no others. */
    public void store(Draft draft, List<StoredFile> files) {
        entities.persist(draft);
        database.run(transaction -> FileStore.hold(transaction, draft.id().value(), files));
    }

    /** Closes the draft and forgets its copies, which are then neither replaced nor removed on the mail server. */
    public void abandon(DraftId id, Draft.State end) {
        Draft draft = lock(id);
        draft.close(end);
        store(draft, List.of());
        copiesOf(id).forEach(entities::remove);
    }

    /** Oldest first. */
    public List<DraftCopy> copiesOf(DraftId id) {
        return entities.createQuery(
                        "select c from DraftCopy c where c.parentId = :id order by c.revision", DraftCopy.class)
                .setParameter("id", id.value())
                .getResultList();
    }

    public void storeCopy(DraftCopy copy) {
        entities.merge(copy);
    }

    public void forgetCopy(DraftId id, DraftCopy copy) {
        Optional.ofNullable(entities.find(DraftCopy.class, new RevisionPrimaryKey(id.value(), copy.revision())))
                .ifPresent(entities::remove);
    }

    public Optional<Folder> folderOf(DraftCopy copy) {
        return Optional.ofNullable(entities.find(Folder.class, copy.folderId())).filter(Folder::isSelectable);
    }
}
