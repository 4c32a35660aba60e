package org.mailfathom.mail.search;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;
import org.mailfathom.mail.accounts.AccountSnapshot;
import org.mailfathom.mail.config.MailScope;
import org.mailfathom.mail.mailbox.VisibleEmail;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.search.index.IndexProgress;

/** Works out the {@link MailSearchScope} of each call. */
@Component
public final class MailSearchScopes {
    /** The emails that were withdrawn by the changes of an account after one revision, up to another. */
    private record Checked(long after, long until, List<Long> withdrawn) {}

    /** While the index is behind, every call asks which emails have been withdrawn in the gap. */
    private final Cache<String, Checked> lastChecks = CacheBuilder.newBuilder()
            .maximumSize(64)
            .expireAfterWrite(Duration.ofSeconds(10))
            .build();

    @Inject
    MailIndexer indexer;

    /** How far one account can be relied on, as a tool would be told. */
    public MirrorFreshness freshnessOf(Transaction transaction, String accountId) {
        return of(transaction, new MailScope(List.of(accountId), true), EmailFilters.NONE)
                .freshness();
    }

    /** Whatever the caller cannot reach gets the same answer as what does not exist. */
    MailSearchScope of(Transaction transaction, MailScope reach, EmailFilters filters) {
        List<String> ids = filters.accounts() instanceof List<String> named && !named.isEmpty()
                ? named.stream().map(reach::account).toList()
                : reach.accounts();
        IndexProgress progress = indexer.index().progress(ids);
        MailSearchScope whole = MailSearchScope.of(
                transaction,
                ids,
                progress,
                account -> withdrawnIn(transaction, account, progress.revisionOf(account.id())));
        return filters.folders() instanceof List<String> named && !named.isEmpty() ? whole.narrowedTo(named) : whole;
    }

    private List<Long> withdrawnIn(Transaction transaction, AccountSnapshot account, long indexed) {
        if (account.revision() <= indexed) {
            return List.of();
        }
        Checked last = lastChecks.getIfPresent(account.id());
        long from = indexed;
        if (last != null && last.after() <= indexed) {
            if (last.until() >= account.revision()) {
                return last.withdrawn();
            }
            // In a first sync the gap has thousands of emails, and none is withdrawn. One that was may have come back
            // since.
            from = last.withdrawn().isEmpty() ? Math.max(indexed, last.until()) : indexed;
        }
        List<Long> withdrawn = VisibleEmail.withdrawnAfter(transaction, account.id(), from);
        lastChecks.put(account.id(), new Checked(indexed, account.revision(), withdrawn));
        return withdrawn;
    }
}
