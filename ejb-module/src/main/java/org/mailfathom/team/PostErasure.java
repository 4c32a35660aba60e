package org.mailfathom.team;

import com.google.auto.service.AutoService;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.mailfathom.platform.actions.ActionCleanup;
import org.mailfathom.platform.actions.ActionErasure;
import org.mailfathom.platform.blobs.FileStore;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.erasure.MemberErasureEvent;
import org.mailfathom.platform.erasure.OwnedTable;
import org.mailfathom.platform.erasure.OwnedTables;
import org.mailfathom.platform.search.SimpleDocumentSearch;

/** Deletes posts for good: those of an erased member, and those whose deletion can no longer be undone. By SQL, since they may be thousands. */
@Component
@AutoService(OwnedTables.class)
public final class PostErasure implements OwnedTables {
    /** As long as an action can be undone. */
    static final Duration UNDO_RETENTION = Duration.ofDays(30);

    /** They are looked up on use, so that a server with no posts makes neither. */
    @Inject
    Instance<PostDocuments> documents;

    @Inject
    Instance<SimpleDocumentSearch> search;

    @Override
    public List<OwnedTable> tables() {
        return List.of(OwnedTable.ofMember("team_post").followingDefaultOwner().countedAs("postAndCommentCount"));
    }

    /** Holds the files that a post or comment had before its last edit, which is the only edit that can be undone. */
    static String undoHolderOf(String id) {
        return "g" + id.substring(1);
    }

    /** Deletes these posts and comments, the comments of those posts, and all their files. */
    static void deleteRows(Transaction transaction, List<String> ids) {
        for (String column : List.of("parent_id", "id")) {
            String rows = " from team_post where " + column + " = any(?)";
            transaction
                    .list("select id" + rows + " and (files <> '[]' or revision > 1)", row -> row.getString(1), ids)
                    .forEach(id -> {
                        FileStore.discard(transaction, id);
                        FileStore.discard(transaction, undoHolderOf(id));
                    });
            transaction.update("delete" + rows, ids);
        }
    }

    /** Takes their words and files out of every member's actions. An action that still waits becomes stale. */
    static void forgetActions(Transaction transaction, Instant now, Set<String> ids) {
        new ActionErasure(transaction, now)
                .forgetMatching(
                        PostActionKind.NAME,
                        null,
                        PostChange.class,
                        change -> ids.contains(change.target().postId())
                                || ids.contains(change.target().id()));
    }

    /** The comments that others wrote under the member's posts go too, since they answer and often quote them. */
    void eraseMember(@Observes MemberErasureEvent erasure) {
        Transaction transaction = erasure.transaction();
        List<String> own = transaction.list(
                "select id from team_post where member_name = ?", row -> row.getString(1), erasure.member());
        if (own.isEmpty()) {
            return;
        }
        List<Long> changed = transaction.numbers("""
                select serial from team_post where member_name = ? and parent_id is null
                union select p.serial from team_post c join team_post p on p.id = c.parent_id where c.member_name = ?""", erasure.member(), erasure.member());
        forgetActions(transaction, erasure.now(), Set.copyOf(own));
        deleteRows(transaction, own);
        search.get().changed(documents.get(), changed);
    }

    void deleteLongHidden(@Observes ActionCleanup.Running cleanup) {
        List<String> expired = cleanup.transaction()
                .list(
                        "select id from team_post where deleted_at < ?",
                        row -> row.getString(1),
                        cleanup.now().minus(UNDO_RETENTION).toEpochMilli());
        if (!expired.isEmpty()) {
            deleteRows(cleanup.transaction(), expired);
        }
    }
}
