package org.mailfathom.mailbox;

import java.util.List;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mime.ParsedMail;

/**
 * The queue of new mail that may be a bounce, a complaint or a wish to unsubscribe. Unlike {@link Arrivals} it has also what
 * comes with a rewind or in a new folder, since none of these may be missed.
 */
public record ReturnedMail(Transaction transaction) {
    private static final int OPENING = 40;

    static boolean mayBe(ParsedMail mail) {
        return mail.traits().report()
                || Texts.caseless(mail.envelope().subject() + " "
                                + Texts.abbreviated(mail.body().text(), OPENING))
                        .contains("unsubscribe");
    }

    void note(List<Long> keys) {
        transaction.batch("insert into returned_mail (email_id) values (?)", keys, key -> Transaction.values(key));
    }

    public List<Long> next(int most) {
        return transaction.numbers("select email_id from returned_mail order by email_id limit ?", most);
    }

    /** Says whether it was still there. */
    public boolean take(long key) {
        return transaction.update("delete from returned_mail where email_id = ?", key) == 1;
    }
}
