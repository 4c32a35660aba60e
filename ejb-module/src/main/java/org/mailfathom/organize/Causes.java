package org.mailfathom.organize;

import org.mailfathom.review.Setback;

/** Why an email was not changed. */
final class Causes {
    static final Setback GONE = new Setback("gone", "Deleted, or out of reach, since it was chosen.");
    static final Setback CHANGED_SINCE =
            new Setback("changed_since", "Somebody has moved or changed it since, so it was left alone.");
    static final Setback READ_ONLY = new Setback("read_only", "It is imported mail, which takes no change.");
    static final Setback ALREADY_THERE = new Setback("already_there", "It is there already.");
    static final Setback OWN_WRITING = new Setback(
            "sent_or_draft",
            "Sent mail and drafts stay where they are, unless their folder is named. A draft that a tool saved always does.");
    static final Setback NOT_IN_TRASH = new Setback("not_in_trash", "It is not in the trash.");
    static final Setback MARKED = new Setback("marked_deleted", "Another mail client has marked it as deleted.");
    static final Setback NO_FOLDER =
            new Setback("folder_gone", "Its folder, or the one that it was to go to, is gone.");
    static final Setback NOT_KEPT =
            new Setback("not_kept", "The mail server does not keep such a flag or keyword in that folder.");
    static final Setback OTHERS_MARKED = new Setback(
            "others_marked_deleted",
            "Nothing was expunged: another client has marked other mail in that folder as deleted, and this server would expunge that too."
                    + " Expunge or unmark it there, and ask again.");
    static final Setback LOCKED = new Setback("folder_read_only", "The mail server lets no mail leave that folder.");
    static final Setback ORIGINAL_STAYS = new Setback(
            "original_stays", "It was copied, but its original could not be expunged safely, and is still there.");
    static final Setback NOT_REMOVED = new Setback("not_removed", "The mail server did not expunge it.");
    static final Setback NOT_FOUND_AFTER = new Setback(
            "not_found_after", "The mail server was asked to bring it over, and it was not found there afterwards.");
    static final Setback WAITING = new Setback(
            "moved", "Some of the mail has moved, or its folder has changed, and the mirror has yet to find it.");

    private Causes() {}
}
