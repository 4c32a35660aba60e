package org.mailfathom.search;

import jakarta.inject.Inject;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.mailfathom.database.Database;
import org.mailfathom.kernel.Component;

/** The steps that refill a lost index from the database. New mail is indexed beside them, and does not wait. */
@Component
public final class IndexRebuild {
    private final Database database;
    private final MailIndex index;
    private final Indexer indexer;

    @Inject
    public IndexRebuild(Database database, MailIndex index, Indexer indexer) {
        this.database = database;
        this.index = index;
        this.indexer = indexer;
    }

    /** Where the rebuild stands, if one is due: the emails with a smaller key are still to come. */
    public OptionalLong position() {
        return index.store.progress(List.of()).rebuildBelow();
    }

    /** The next keys, in falling order. */
    public List<Long> keysBelow(long key, int most) {
        return database.call(transaction ->
                transaction.numbers("select id from email where id < ? order by id desc limit ?", key, most));
    }

    /** Takes in the next emails. */
    public void takeIn(List<Long> keys) throws IOException {

        index.change((writer, progress) -> {
            indexer.write(writer, keys);
            return progress.rebuilt(OptionalLong.of(keys.getLast()));
        });
    }

    public void finish() throws IOException {
        index.change((writer, progress) -> progress.rebuilt(OptionalLong.empty()));
        index.store.commit();
    }
}
