package org.mailfathom.mail.maintenance;

import com.google.common.collect.ImmutableMap;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.accounts.Account;
import org.mailfathom.mail.accounts.AccountNameRegistry;
import org.mailfathom.mail.config.MailSettings;
import org.mailfathom.mail.mailbox.EmailErasureEvent;
import org.mailfathom.mail.mailbox.ErasableEmails;
import org.mailfathom.mail.mailbox.RawMailStore;
import org.mailfathom.mail.search.MailIndexer;
import org.mailfathom.mail.sync.SyncWorkers;
import org.mailfathom.platform.access.Caller;
import org.mailfathom.platform.config.Settings;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.erasure.CompactionEvent;
import org.mailfathom.platform.erasure.OwnedRows;
import org.mailfathom.platform.erasure.ResourceErasureEvent;
import org.mailfathom.platform.maintenance.ErasureTargetResolver;
import org.mailfathom.platform.maintenance.MemberErasureParticipant;

/** Erases emails and removed accounts in batches, each in the caller's transaction. */
@Component
public final class EmailEraser implements MemberErasureParticipant {
    private static final int BATCH_SIZE = 1_000;

    @Inject
    Settings settings;

    @Inject
    RawMailStore rawStore;

    @Inject
    MailIndexer indexer;

    @Inject
    SyncWorkers workers;

    @Inject
    Event<EmailErasureEvent> emailErasures;

    @Inject
    Event<ResourceErasureEvent> accountErasures;

    @Inject
    Clock clock;

    @Override
    public Map<String, ?> preview(Transaction transaction, String member) {
        List<String> accounts = Account.unerasedIdsOf(transaction, member);
        ErasableEmails.Size size = accounts.stream()
                .map(account -> ErasableEmails.all(transaction, account).size())
                .reduce(ErasableEmails.Size.ZERO, ErasableEmails.Size::plus);
        return ImmutableMap.of(
                "accounts", accounts, "erasableEmailCount", size.count(), "erasableByteCount", size.sizeBytes());
    }

    /** A removed member's accounts have left the configuration with them, and are erased one after another. */
    @Override
    public Batch eraseBatch(Transaction transaction, String member) {
        List<String> accounts = Account.unerasedIdsOf(transaction, member);
        if (accounts.isEmpty()) {
            return Batch.EMPTY;
        }
        Batch batch = eraseAccountBatch(mailOfRemoved(transaction, accounts.getFirst()));
        return new Batch(batch.erasedCount(), batch.more() || accounts.size() > 1, batch.afterCommit());
    }

    /** All mail of an account that has left the configuration. Refuses any other account. */
    ErasableEmails mailOfRemoved(Transaction transaction, @Nullable String named) {
        Caller.credential().grant().requireWholeServer();
        String account = ErasureTargetResolver.resolve(
                "account",
                named,
                new AccountNameRegistry().removed(transaction, settings.live()),
                MailSettings.of(settings).accountIds());
        if (!workers.isStoppedOnAllNodes(account)) {
            throw Refusal.of(Refusal.Code.CONFLICT, "That account's mirror is still stopping. Try again in a moment.");
        }
        return ErasableEmails.all(transaction, account);
    }

    /** Erases a batch of a removed account's emails, and everything else of it with the last batch. */
    Batch eraseAccountBatch(ErasableEmails all) {
        return eraseBatch(all, true);
    }

    Batch eraseEmailBatch(ErasableEmails erasable) {
        return eraseBatch(erasable, false);
    }

    private Batch eraseBatch(ErasableEmails erasable, boolean wholeAccount) {
        Transaction transaction = erasable.transaction();
        String accountId = erasable.accountId();
        List<ErasableEmails.Identity> found = erasable.next(BATCH_SIZE + 1);
        List<ErasableEmails.Identity> batch = found.subList(0, Math.min(found.size(), BATCH_SIZE));
        boolean more = found.size() > BATCH_SIZE;
        var erasure = new EmailErasureEvent(transaction, accountId, batch, new HashSet<>(), clock.instant());
        emailErasures.fire(erasure);
        transaction.entities().flush();
        erasable.erase(batch);
        try {
            if (wholeAccount && !more) {
                accountErasures.fire(
                        new ResourceErasureEvent(transaction, MailSettings.ACCOUNTS, accountId, clock.instant()));
                new OwnedRows(transaction).deleteForResource(MailSettings.ACCOUNTS, accountId);
                Account.find(transaction, accountId).erase();
                rawStore.deleteFilesOf(accountId);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Batch(batch.size(), more, () -> removeFromIndex(erasure.keys()));
    }

    private void removeFromIndex(List<Long> keys) {
        try {
            indexer.indexNow(keys);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void deleteStrayFiles(@Observes CompactionEvent compaction) throws IOException {
        rawStore.deleteStrayFiles();
    }
}
