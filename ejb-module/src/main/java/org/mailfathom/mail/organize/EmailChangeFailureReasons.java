package org.mailfathom.mail.organize;

import org.mailfathom.platform.actions.ActionFailureReason;

/** The reasons for which an email is not changed. */
final class EmailChangeFailureReasons {
    static final ActionFailureReason GONE =
            new ActionFailureReason("gone", "It has been deleted, or has gone out of reach, since it was chosen.");
    static final ActionFailureReason CHANGED_SINCE =
            new ActionFailureReason("changed_since", "Somebody has moved or changed it since, so it was left alone.");
    static final ActionFailureReason READ_ONLY =
            new ActionFailureReason("read_only", "It is imported mail, which is read-only.");
    static final ActionFailureReason ONLY_IN_MIRROR = new ActionFailureReason(
            "only_in_mirror",
            "The mail server has deleted it. The mirror's copy can be read, answered, forwarded and deleted, but not moved or marked.");
    static final ActionFailureReason ALREADY_THERE = new ActionFailureReason("already_there", "It is there already.");
    static final ActionFailureReason OWN_WRITING = new ActionFailureReason(
            "sent_or_draft",
            "Sent mail and drafts stay where they are, unless their folder is named. A draft that a tool saved always does.");
    static final ActionFailureReason NOT_IN_TRASH = new ActionFailureReason("not_in_trash", "It is not in the trash.");
    static final ActionFailureReason MARKED =
            new ActionFailureReason("marked_deleted", "Another mail client has marked it as deleted.");
    static final ActionFailureReason NO_FOLDER =
            new ActionFailureReason("folder_gone", "Its folder, or the one that it was to go to, is gone.");
    static final ActionFailureReason NOT_KEPT =
            new ActionFailureReason("not_kept", "The mail server does not keep such a flag or keyword in that folder.");
    static final ActionFailureReason OTHERS_MARKED = new ActionFailureReason(
            "others_marked_deleted",
            "Nothing was expunged: another client has marked other mail in that folder as deleted, and this server would expunge that too."
                    + " Expunge or unmark it there, and ask again.");
    static final ActionFailureReason LOCKED =
            new ActionFailureReason("folder_read_only", "The mail server lets no mail leave that folder.");
    static final ActionFailureReason ORIGINAL_STAYS = new ActionFailureReason(
            "original_stays", "It was copied, but its original could not be expunged safely, and is still there.");
    static final ActionFailureReason NOT_REMOVED =
            new ActionFailureReason("not_removed", "The mail server did not expunge it.");
    static final ActionFailureReason NOT_FOUND_AFTER = new ActionFailureReason(
            "not_found_after",
            "The mail server was asked to move or copy it, and it was not found in the destination afterwards.");
    static final ActionFailureReason WAITING = new ActionFailureReason(
            "moved", "Some of the mail has moved, or its folder has changed, and the mirror has yet to find it.");

    private EmailChangeFailureReasons() {}
}
