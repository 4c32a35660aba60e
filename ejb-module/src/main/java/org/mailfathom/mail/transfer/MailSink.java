package org.mailfathom.mail.transfer;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import org.mailfathom.mail.imap.MailFlags;
import org.mailfathom.mail.outlook.OutlookItem;

/** Takes what the reader of a file finds in it. */
interface MailSink {
    /** Writes one mail's bytes, and may stop soon after {@code maxBytes}. */
    interface Content {
        void writeTo(OutputStream out, long maxBytes) throws IOException;
    }

    void add(Content mail, String folder, MailFlags flags, Instant receivedAt) throws IOException;

    /** Reports mail that could not be imported whole. The reason is a clause. */
    void fail(String reason);

    /** Counts an item that is no mail. */
    void leaveOut(OutlookItem.Kind kind);
}
