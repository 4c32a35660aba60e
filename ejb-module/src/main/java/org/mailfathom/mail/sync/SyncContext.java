package org.mailfathom.mail.sync;

import static java.util.Objects.requireNonNullElse;

import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import org.mailfathom.mail.accounts.Account;
import org.mailfathom.mail.accounts.LoginSecret;
import org.mailfathom.mail.accounts.LoginSecrets;
import org.mailfathom.mail.accounts.OAuthTokenUnavailableException;
import org.mailfathom.mail.accounts.SyncProblem;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.config.SyncSettings;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.ImapConnection;
import org.mailfathom.mail.imap.ImapException;
import org.mailfathom.mail.mailbox.DeletedEmailPurger;
import org.mailfathom.mail.mailbox.DownloadQueue;
import org.mailfathom.mail.mailbox.EmailRevisions;
import org.mailfathom.mail.mailbox.EmailStore;
import org.mailfathom.mail.mailbox.EmailsStoredEvent;
import org.mailfathom.mail.mailbox.KeptMail;
import org.mailfathom.mail.mailbox.PlacementWriter;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.mail.search.MailIndexer;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.database.Transaction;

/** The services and shared state that the sync of every account uses. */
@Component
public final class SyncContext {
    @Inject
    Settings settings;

    @Inject
    Database database;

    @Inject
    EmailStore emails;

    @Inject
    RawMailStore rawStore;

    @Inject
    DeletedEmailPurger emailPurger;

    @Inject
    MailIndexer indexer;

    @Inject
    LoginSecrets logins;

    @Inject
    ImapAvailability availability;

    @Inject
    Event<EmailsStoredEvent> emailsStored;

    @Inject
    ScheduledExecutorService timer;

    @Inject
    Clock clock;

    final FolderLocks folderLocks = new FolderLocks();

    /** Those of all accounts that have work. */
    final Set<Object> bulkDownloads = ConcurrentHashMap.newKeySet();

    interface Connector {
        ImapConnection with(LoginSecret secret) throws ImapException;
    }

    /** Logs in. A token may be revoked before it expires, so a rejected one is replaced once. */
    ImapConnection connect(AccountSettings account, Connector connector)
            throws ImapException, OAuthTokenUnavailableException {
        LoginSecret secret = logins.secretFor(account, account.imap());
        try {
            return connector.with(secret);
        } catch (ImapException failure) {
            if (!secret.isToken() || failure.kind() != ImapException.Kind.LOGIN_REJECTED) {
                throw failure;
            }
            logins.discard(account, secret);
            return connector.with(logins.secretFor(account, account.imap()));
        }
    }

    /** Removes the placements of expunged UIDs. */
    void removeExpunged(PlacementWriter placements, List<Long> uids) {
        keeperOf(placements).ifPresent(kept -> kept.keepExpunged(placements.folder(), uids));
        placements.remove(uids, clock.instant());
    }

    /** Drops the placements that were retired before that time, and returns whether there were any. */
    boolean dropRetired(PlacementWriter placements, Instant before) {
        keeperOf(placements).ifPresent(kept -> kept.keepRetired(placements.folder(), before));
        return placements.dropRetired(before);
    }

    /** Present if the account has {@code keepDeleted}. It locks the account, so that no other folder's mail changes meanwhile. */
    Optional<KeptMail> keeperOf(PlacementWriter placements) {
        String accountId = placements.folder().accountId();
        if (!MailSettings.of(settings).keepsDeleted(accountId)) {
            return Optional.empty();
        }
        EmailRevisions.lock(placements.transaction(), accountId);
        return Optional.of(new KeptMail(placements.transaction(), accountId));
    }

    SyncSettings syncSettings() {
        return SyncSettings.of(settings);
    }

    FolderTree folders(String accountId) {
        return database.call(transaction -> FolderTree.ofAccount(transaction, accountId));
    }

    Optional<Folder> findFolder(long id) {
        return database.call(
                transaction -> Optional.ofNullable(transaction.entities().find(Folder.class, id)));
    }

    void announceStored(String accountId) {
        indexer.wake();
        emailsStored.fire(new EmailsStoredEvent(accountId));
    }

    List<SyncProblem> problemsOf(String accountId) {
        return database.call(transaction -> Account.find(transaction, accountId).problems());
    }

    /**
     * Changes a folder and its placements in one transaction, and wakes the indexer. Does nothing for a deleted folder.
     */
    void change(Folder folder, Consumer<PlacementWriter> change) {
        database.run(transaction -> {
            if (folder.in(transaction) instanceof Folder current) {
                change.accept(new PlacementWriter(transaction, current));
            }
        });
        indexer.wake();
    }

    <T> T read(Folder folder, Function<PlacementWriter, T> reading) {
        return database.call(transaction ->
                reading.apply(new PlacementWriter(transaction, requireNonNullElse(folder.in(transaction), folder))));
    }

    DownloadQueue downloadQueue(Transaction transaction, AccountSettings account) {
        return DownloadQueue.of(transaction, account, settings.server().timeZone());
    }
}
