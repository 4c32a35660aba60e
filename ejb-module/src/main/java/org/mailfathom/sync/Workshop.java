package org.mailfathom.sync;

import static java.util.Objects.requireNonNullElse;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.mailfathom.config.AccountSettings;
import org.mailfathom.config.Settings;
import org.mailfathom.database.Database;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.Component;
import org.mailfathom.mailbox.EmailStore;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.FolderTree;
import org.mailfathom.mailbox.Placements;
import org.mailfathom.mailbox.Purge;
import org.mailfathom.mailbox.RawStore;
import org.mailfathom.mailbox.WantedMail;
import org.mailfathom.search.Indexer;

/** What the mirror of every account works with. */
@Component
public final class Workshop {
    final Settings settings;
    final Database database;
    final EmailStore emails;
    final RawStore rawStore;
    final Purge purge;
    final Indexer indexer;
    final Clock clock;

    @Inject
    public Workshop(
            Settings settings,
            Database database,
            EmailStore emails,
            RawStore rawStore,
            Purge purge,
            Indexer indexer,
            Clock clock) {
        this.settings = settings;
        this.database = database;
        this.emails = emails;
        this.rawStore = rawStore;
        this.purge = purge;
        this.indexer = indexer;
        this.clock = clock;
    }

    FolderTree folders(AccountSettings account) {
        return database.call(transaction -> FolderTree.of(transaction, List.of(account.id())));
    }

    /** Changes one folder and its placements together, and has the index follow. */
    void change(Folder folder, Consumer<Placements> change) {
        database.run(transaction -> change.accept(new Placements(transaction, folder.in(transaction))));
        indexer.wake();
    }

    <T> T read(Folder folder, Function<Placements, T> reading) {
        return database.call(transaction -> reading.apply(new Placements(transaction, folder.in(transaction))));
    }

    WantedMail wanted(Transaction transaction, AccountSettings account) {
        LocalDate earliest = requireNonNullElse(account.earliestDate(), LocalDate.of(-9999, 1, 1));
        return new WantedMail(
                transaction,
                account.id(),
                earliest.atStartOfDay(settings.server().timeZone()).toInstant());
    }
}
