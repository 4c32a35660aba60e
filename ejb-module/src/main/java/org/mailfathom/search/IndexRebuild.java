package org.mailfathom.search;

import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.mailfathom.access.Admits;
import org.mailfathom.access.Caller;
import org.mailfathom.database.Database;

/** The steps that refill a lost index from the database. New mail is indexed beside them, and does not wait. */
@Stateless
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class IndexRebuild {
    @Inject
    Database database;

    @Inject
    MailIndex index;

    @Inject
    Indexer indexer;

    /** Where the rebuild stands, if one is due: the emails with a smaller key are still to come. */
    @Admits(Caller.Unprivileged.PROCESS)
    public OptionalLong position() {
        return index.progress().rebuildBelow();
    }

    /** The next keys, in falling order. */
    @Admits(Caller.Unprivileged.PROCESS)
    public List<Long> keysBelow(long key, int most) {
        return database.call(transaction ->
                transaction.numbers("select id from email where id < ? order by id desc limit ?", key, most));
    }

    /** Takes in the next emails. Accounts that have left the configuration are indexed too: they may come back. */
    @Admits(Caller.Unprivileged.PROCESS)
    public void takeIn(List<Long> keys) throws IOException {
        List<String> accounts =
                database.call(transaction -> transaction.list("select id from account", row -> row.getString(1)));
        index.change((writer, progress) -> {
            indexer.write(writer, keys, accounts);
            return progress.rebuilt(OptionalLong.of(keys.getLast()));
        });
    }

    @Admits(Caller.Unprivileged.PROCESS)
    public void finish() throws IOException {
        index.change((writer, progress) -> progress.rebuilt(OptionalLong.empty()));
        index.commit();
    }
}
