package org.mailfathom.mail.imap;

/**
 * The UIDs and flags that the server listed for a folder.
 *
 * @param provesGoneFrom an unlisted UID from this one up has been expunged; below it, absence proves nothing
 */
public record FolderUidListing(UidFlags flagsByUid, Extent extent, long provesGoneFrom) {

    public enum Extent {
        /** Not listed yet, or not under this UIDVALIDITY. */
        NONE,
        /** Fewer than the server counts, for no reason that it gave. */
        PARTIAL,
        /** Only the newest, as the server's MESSAGELIMIT allows (RFC 9738). */
        LIMITED,
        /** Listed whole, but its older mail gets its placements only as it is downloaded. */
        UNFINISHED,
        WHOLE
    }
}
