package org.mailfathom.mail.imap;

/**
 * The STATUS numbers that show whether a folder has changed.
 *
 * @param uidNext 0 if the server does not report it
 * @param highestModSeq 0 without CONDSTORE (RFC 7162); a changed flag then changes none of these numbers
 */
public record FolderState(long uidValidity, long uidNext, long highestModSeq, int messageCount) {

    public FolderState {
        uidValidity = Math.max(uidValidity, 0);
        uidNext = Math.max(uidNext, 0);
        highestModSeq = Math.max(highestModSeq, 0);
    }

    public boolean tracksFlags() {
        return highestModSeq > 0;
    }

    /** How many of these UIDs were there when the state was taken. */
    public long countOf(UidFlags uids) {
        return (uidNext == 0 ? uids : uids.below(uidNext)).size();
    }
}
