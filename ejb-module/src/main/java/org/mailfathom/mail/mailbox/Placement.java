package org.mailfathom.mail.mailbox;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.DraftId;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.mail.imap.RemoteFolder;
import org.mailfathom.platform.database.Transaction;

/**
 * One occurrence of a stored email in a folder on the server.
 *
 * @param discards it is in junk or trash, or in a subfolder of them
 * @param retired its UID is no longer valid, and the folder has not been scanned again yet
 * @param draftId set for the server's copy of a draft that a tool has saved
 */
public record Placement(
        long folderId,
        String path,
        Folder.Exposure exposure,
        @Nullable FolderRole role,
        boolean isLabel,
        boolean discards,
        long uidValidity,
        long uid,
        boolean retired,
        MailFlags flags,
        @Nullable DraftId draftId) {

    /** By the keys of their emails. */
    static ListMultimap<Long, Placement> of(Transaction transaction, Collection<Long> keys) {
        ListMultimap<Long, Placement> places = ArrayListMultimap.create();
        transaction.forEachAmong(
                """
                select p.email_id, f.id, f.path, f.exposure, f.folder_role, p.uid_validity, p.uid, p.retired_at is not null,
                    p.seen, p.flagged, p.keywords,
                    case when f.folder_role = 'DRAFTS' then (select min(c.draft_id) from draft_copy c
                        where c.folder_id = p.folder_id and c.uid_validity = p.uid_validity and c.uid = p.uid) end,
                    f.kind, f.discards
                from placement p left join folder f on f.id = p.folder_id where p.email_id = any(?) order by f.id, p.uid""",
                row -> places.put(
                        row.getLong(1),
                        new Placement(
                                row.getLong(2),
                                row.getString(3),
                                Folder.Exposure.valueOf(row.getString(4)),
                                row.getString(5) instanceof String role ? FolderRole.valueOf(role) : null,
                                RemoteFolder.Kind.valueOf(row.getString(13)) == RemoteFolder.Kind.LABEL,
                                row.getBoolean(14),
                                row.getLong(6),
                                row.getLong(7),
                                row.getBoolean(8),
                                MailFlags.of(row.getBoolean(9), row.getBoolean(10), row.getString(11)),
                                row.getString(12) instanceof String draft ? new DraftId(draft) : null)),
                keys);
        if (places.values().stream().anyMatch(Placement::isKept)) {
            // What was kept of a mail that has only been moved is still there for a while.
            for (List<Placement> ofOne : Multimaps.asMap(places).values()) {
                if (ofOne.stream().anyMatch(Placement::isListed)) {
                    ofOne.removeIf(Placement::isKept);
                }
            }
        }
        return places;
    }

    /** The placements of one email that tools may see. If there is none, the email does not exist for them. */
    static List<Placement> shownAmong(List<Placement> places, boolean wasHidden) {
        boolean discarded = places.stream().anyMatch(Placement::discards)
                && places.stream()
                        .allMatch(placement -> placement.discards()
                                || !placement.isFolder()
                                || placement.exposure() == Folder.Exposure.EXCLUDED);
        // Deleting a hidden mail moves it to the trash, which must not reveal it.
        if ((discarded && wasHidden)
                || places.stream().anyMatch(placement -> placement.exposure() == Folder.Exposure.HIDDEN)) {
            return List.of();
        }
        boolean excluded = places.stream()
                .anyMatch(placement -> placement.exposure() == Folder.Exposure.EXCLUDED && !placement.isView());
        return places.stream()
                .filter(placement -> placement.exposure() == Folder.Exposure.SHOWN && !(excluded && placement.isView()))
                // Proton keeps junk and trash in All Mail and under their labels, where a default search would find
                // them.
                .filter(placement -> !discarded || placement.discards())
                .toList();
    }

    /** The server has deleted the mail, and {@link KeptMail} has kept it here. */
    public boolean isKept() {
        return uidValidity == KeptMail.UID_VALIDITY;
    }

    /** The server lists the mail here, as far as the mirror follows it. */
    boolean isListed() {
        return !retired && exposure != Folder.Exposure.EXCLUDED;
    }

    public boolean isView() {
        return role != null && role.isView();
    }

    /** It is in Sent or in Drafts. */
    public boolean isSentOrDraft() {
        return role == FolderRole.SENT || role == FolderRole.DRAFTS;
    }

    /** Neither a view nor a label, which only show mail that lies elsewhere. */
    public boolean isFolder() {
        return !isView() && !isLabel;
    }
}
