package org.mailfathom.mail.search;

import static java.util.stream.Collectors.toSet;

import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.accounts.AccountSnapshot;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.database.Transaction;
import org.mailfathom.platform.search.index.IndexProgress;
import org.mailfathom.platform.search.index.IndexQueries;

/**
 * The accounts and folders that one call looks at, as they were when it began.
 *
 * @param folders the shown folders that are looked at
 * @param progress of the index, taken before any view of it, which is therefore at least as new
 * @param withdrawn the keys of the emails that the index may still hold, and that no tool may see any more
 */
record MailSearchScope(
        List<AccountSnapshot> accounts,
        FolderTree tree,
        List<Folder> folders,
        IndexProgress progress,
        List<Long> withdrawn) {

    /** Whether the mirror holds all the mail of these accounts. */
    static boolean isFullyMirrored(Transaction transaction, List<String> accountIds) {
        return of(transaction, accountIds, IndexProgress.of(Map.of()), account -> List.of())
                .isFullyMirrored();
    }

    static MailSearchScope of(
            Transaction transaction,
            List<String> ids,
            IndexProgress progress,
            Function<AccountSnapshot, List<Long>> withdrawn) {
        // The folders before the revisions: what made a folder complete is then among what the index must cover.
        FolderTree tree = FolderTree.readOnly(transaction, ids);
        List<AccountSnapshot> accounts = AccountSnapshot.of(transaction, ids);
        List<Long> keys =
                accounts.stream().flatMap(withdrawn.andThen(List::stream)).toList();
        return new MailSearchScope(accounts, tree, tree.where(Folder::isReadable), progress, keys);
    }

    /** The mail in these folders. Hidden mail is left out at once, even while the index has yet to drop it. */
    Query within(List<Folder> some) {
        return new BooleanQuery.Builder()
                .add(IndexQueries.inPartitions(accountIds()), Occur.FILTER)
                .add(EmailDocumentState.inFolders(some), Occur.FILTER)
                .add(IndexQueries.withKeys(withdrawn), Occur.MUST_NOT)
                .build();
    }

    static boolean isEmpty(@Nullable List<String> names) {
        return names == null || names.isEmpty();
    }

    MailSearchScope narrowedTo(List<String> names) {
        Set<Folder> named = new LinkedHashSet<>();
        for (String name : names) {
            List<Folder> found = named(name);
            // Until an account's folders have been listed, any name may turn out to exist.
            if (found.isEmpty() && accounts.stream().allMatch(this::isListed)) {
                throw Refusal.notFound(
                        "No such folder. Use a path from list_accounts, or role:inbox, role:sent, role:junk or another role that it shows.");
            }
            named.addAll(found);
        }
        return new MailSearchScope(accounts, tree, List.copyOf(named), progress, withdrawn);
    }

    /** Where two folders differ only in case, the exact spelling decides. */
    List<Folder> named(String name) {
        List<Folder> found = tree.where(folder -> folder.isReadable() && folder.isNamed(name));
        Set<String> exact = found.stream()
                .filter(folder -> folder.path().equals(name))
                .map(Folder::accountId)
                .collect(toSet());
        return found.stream()
                .filter(folder -> folder.path().equals(name) || !exact.contains(folder.accountId()))
                .toList();
    }

    MailSearchScope of(AccountSnapshot account) {
        return new MailSearchScope(
                List.of(account),
                tree,
                folders.stream()
                        .filter(folder -> folder.accountId().equals(account.id()))
                        .toList(),
                progress,
                withdrawn);
    }

    List<String> accountIds() {
        return accounts.stream().map(AccountSnapshot::id).toList();
    }

    MirrorFreshness freshness() {
        List<Folder> mirrored = mirroredFolders();
        // Imported mail does not age. Its time, that of the import, counts only where there is no other.
        List<Folder> dated = mirrored.isEmpty() ? folders : mirrored;
        boolean allSynchronized = accounts.stream().allMatch(this::isListed)
                && dated.stream().allMatch(folder -> folder.synchronizedAt().isPresent());
        Optional<Instant> oldest = dated.stream()
                .flatMap(folder -> folder.synchronizedAt().stream())
                .min(Comparator.naturalOrder());
        boolean indexed = accounts.stream().allMatch(account -> progress.covers(account.id(), account.revision()));
        return new MirrorFreshness(allSynchronized ? oldest.orElse(null) : null, indexed && isFullyMirrored());
    }

    private boolean isFullyMirrored() {
        return accounts.stream().allMatch(this::isListed)
                && mirroredFolders().stream().allMatch(Folder::isComplete);
    }

    private List<Folder> mirroredFolders() {
        Set<String> local = accounts.stream()
                .filter(AccountSnapshot::isLocal)
                .map(AccountSnapshot::id)
                .collect(toSet());
        return folders.stream()
                .filter(folder -> !local.contains(folder.accountId()) && !folder.isDeletedOnServer())
                .toList();
    }

    private boolean isListed(AccountSnapshot account) {
        return account.isLocal()
                ? !account.hasUnfinishedImport()
                : tree.all().stream().anyMatch(folder -> folder.accountId().equals(account.id()));
    }
}
