package org.mailfathom.imap;

import jakarta.mail.Flags;
import java.util.Optional;
import org.eclipse.angus.mail.imap.protocol.FLAGS;

/**
 * A mail as a change finds it, without a download.
 *
 * @param deleted some client has marked it so
 * @param mark its copy in another folder has the same; 0 where it was not asked for
 */
public record Sighting(MailFlags flags, boolean deleted, long mark) {
    static final String MARK_ITEMS = " RFC822.SIZE BODY.PEEK[HEADER.FIELDS (MESSAGE-ID DATE SUBJECT)]";

    static Optional<Sighting> of(Fetched mail) {
        return mail.item(FLAGS.class)
                .map(flags -> new Sighting(
                        MailFlags.of(flags),
                        flags.contains(Flags.Flag.DELETED),
                        mail.fingerprint().orElse(0L)));
    }
}
