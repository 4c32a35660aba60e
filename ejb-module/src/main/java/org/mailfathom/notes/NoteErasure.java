package org.mailfathom.notes;

import com.google.auto.service.AutoService;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import java.util.List;
import org.mailfathom.platform.actions.ActionErasure;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.erasure.MemberErasureEvent;
import org.mailfathom.platform.erasure.OwnedTable;
import org.mailfathom.platform.erasure.OwnedTables;

/** Declares the tables of notes, and removes an erased member from the notes and the actions of others. */
@Component
@AutoService(OwnedTables.class)
public final class NoteErasure implements OwnedTables {
    @Inject
    NoteRepository notes;

    @Inject
    NoteWriter writer;

    @Override
    public List<OwnedTable> tables() {
        return List.of(
                OwnedTable.ofMember("note").followingDefaultOwner().countedAs("noteCount"),
                OwnedTable.sharedWithMember("note"),
                OwnedTable.ofMember("note_reader"),
                OwnedTable.ofMember("note_import").followingDefaultOwner(),
                OwnedTable.ofMember("note_revision").followingDefaultOwner().keepingRows("true"));
    }

    /** What they wrote as an admin into another member's note is that note's text, and stays without their name. */
    void eraseMember(@Observes MemberErasureEvent erasure) {
        Transaction transaction = erasure.transaction();
        String member = erasure.member();
        new ActionErasure(transaction, erasure.now())
                .forget(transaction.list(
                        "select a.id from note n join action a on a.source = n.note_id where n.member_name = ? and a.member_name <> n.member_name",
                        row -> row.getString(1),
                        member));
        transaction
                .list(
                        "select note_id from note where position(' ' || cast(? as varchar) || ' ' in ' ' || shared_with || ' ') > 0",
                        row -> row.getString(1),
                        member)
                .forEach(noteId -> notes.lock(noteId).ifPresent(note -> {
                    writer.share(note, note.audience().notSharingWith(List.of(member)));
                    // Otherwise each flush would compare all the notes before this one.
                    transaction.entities().flush();
                    transaction.entities().detach(note);
                }));
        transaction.update(
                "update note_revision r set member_name = null where r.member_name = ? and not exists (select 1 from note n where n.id = r.note_key and n.member_name = r.member_name)",
                member);
    }
}
