package org.mailfathom.sync;

import static java.util.Objects.requireNonNullElse;

import jakarta.inject.Inject;
import java.time.Clock;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.mailfathom.accounts.Logins;
import org.mailfathom.accounts.Proof;
import org.mailfathom.accounts.TokenFault;
import org.mailfathom.config.AccountSettings;
import org.mailfathom.config.Settings;
import org.mailfathom.database.Database;
import org.mailfathom.database.Transaction;
import org.mailfathom.imap.ImapConnection;
import org.mailfathom.imap.ImapFault;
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
    final Logins logins;
    final Clock clock;
    final FolderLocks folderLocks = new FolderLocks();
    final ServerAvailability availability;

    interface Opening {
        ImapConnection with(Proof proof) throws ImapFault;
    }

    @Inject
    public Workshop(
            Settings settings,
            Database database,
            EmailStore emails,
            RawStore rawStore,
            Purge purge,
            Indexer indexer,
            Logins logins,
            Clock clock) {
        this.logins = logins;
        this.settings = settings;
        this.database = database;
        this.emails = emails;
        this.rawStore = rawStore;
        this.purge = purge;
        this.indexer = indexer;
        this.clock = clock;
        this.availability = new ServerAvailability(clock);
    }

    /** A token may be withdrawn before its time, so a rejected one is followed by one fresh one. */
    ImapConnection connect(AccountSettings account, Opening opening) throws ImapFault, TokenFault {
        Proof proof = logins.proofFor(account, account.imap());
        try {
            return opening.with(proof);
        } catch (ImapFault fault) {
            if (!proof.isToken() || fault.kind() != ImapFault.Kind.LOGIN_REJECTED) {
                throw fault;
            }
            logins.discard(account, proof);
            return opening.with(logins.proofFor(account, account.imap()));
        }
    }

    FolderTree folders(AccountSettings account) {
        return database.call(transaction -> FolderTree.of(transaction, List.of(account.id())));
    }

    /** Changes one folder and its placements together, and has the index follow. A folder that has been deleted is passed over. */
    void change(Folder folder, Consumer<Placements> change) {
        database.run(transaction -> {
            if (folder.in(transaction) instanceof Folder current) {
                change.accept(new Placements(transaction, current));
            }
        });
        indexer.wake();
    }

    <T> T read(Folder folder, Function<Placements, T> reading) {
        return database.call(transaction ->
                reading.apply(new Placements(transaction, requireNonNullElse(folder.in(transaction), folder))));
    }

    WantedMail wanted(Transaction transaction, AccountSettings account) {
        return WantedMail.of(transaction, account, settings.server().timeZone());
    }
}
