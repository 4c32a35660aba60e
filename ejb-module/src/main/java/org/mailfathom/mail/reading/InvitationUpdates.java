package org.mailfathom.mail.reading;

import org.mailfathom.mail.mailbox.Email;
import org.mailfathom.mail.mime.ParsedMail;

/** Finds the later mails that move or cancel an email's events, since a reader who has only the invitation would miss them. */
public interface InvitationUpdates {
    /** Gives the mail with the later changes of each of its invitations. Call it outside a transaction. */
    ParsedMail addTo(Email email, ParsedMail mail);
}
