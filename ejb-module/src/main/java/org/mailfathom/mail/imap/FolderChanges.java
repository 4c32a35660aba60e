package org.mailfathom.mail.imap;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;

/**
 * What has changed in a folder since an earlier state (RFC 7162).
 *
 * @param changed the new mail, and the mail whose flags have changed
 * @param vanished empty without QRESYNC, where only the folder's count shows that mail is gone
 */
public record FolderChanges(UidFlags changed, RangeSet<Long> vanished) {

    /** The UIDs that may differ from the earlier state, as ranges that hold their lower end and not their upper one. */
    public RangeSet<Long> touched() {
        RangeSet<Long> touched = TreeRangeSet.create(vanished);
        changed.forEach((uid, flags) -> touched.add(Range.closedOpen(uid, uid + 1)));
        return touched;
    }

    public UidFlags applyTo(UidFlags earlier) {
        return earlier.with(changed).where(uid -> !vanished.contains(uid));
    }
}
