package org.mailfathom.mail.folders;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.SpellingHints;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Transaction;

/** The stored folders of some accounts, with their hierarchy. */
public final class FolderTree {
    private record AccountPath(String accountId, String path) {}

    private final List<Folder> folders;
    private final ListMultimap<AccountPath, Folder> bySpot;

    private FolderTree(List<Folder> folders) {
        this.folders = folders;
        this.bySpot = Multimaps.index(folders, folder -> new AccountPath(folder.accountId(), folder.path()));
    }

    public static FolderTree of(Transaction transaction, Collection<String> accountIds) {
        if (accountIds.isEmpty()) {
            return new FolderTree(List.of());
        }
        List<Folder> folders = transaction
                .entities()
                .createQuery("select f from Folder f where f.accountId in :accounts", Folder.class)
                .setParameter("accounts", accountIds)
                .getResultList();
        return of(folders);
    }

    /** The same for a caller that only reads: a change of one of its folders is not stored. */
    public static FolderTree readOnly(Transaction transaction, Collection<String> accountIds) {
        return of(accountIds.isEmpty() ? List.of() : Folder.copiesOf(transaction, accountIds));
    }

    public static FolderTree ofAccount(Transaction transaction, String accountId) {
        return of(transaction, List.of(accountId));
    }

    public static FolderTree of(List<Folder> folders) {
        Comparator<Folder> inboxFirst = Comparator.comparing((Folder folder) -> folder.role() != FolderRole.INBOX)
                .thenComparing(Folder::path, String.CASE_INSENSITIVE_ORDER);
        return new FolderTree(folders.stream().sorted(inboxFirst).toList());
    }

    /** The inbox first, then by path. */
    public List<Folder> all() {
        return folders;
    }

    public List<Folder> where(Predicate<Folder> condition) {
        return folders.stream().filter(condition).toList();
    }

    /** The paths from this one up to the top: "a/b", then "a". */
    public static List<String> pathAndParents(String path) {
        List<String> paths = new ArrayList<>(List.of(path));
        for (int slash = path.lastIndexOf('/'); slash > 0; slash = path.lastIndexOf('/', slash - 1)) {
            paths.add(path.substring(0, slash));
        }
        return paths;
    }

    /** The folder and those above it. */
    public Stream<Folder> withAncestors(Folder folder) {
        return pathAndParents(folder.path()).stream()
                .flatMap(path -> bySpot.get(new AccountPath(folder.accountId(), path)).stream());
    }

    /** Whether it is junk or trash, or a subfolder of them, which is where clients move a deleted folder. */
    public boolean isJunkOrTrash(Folder folder) {
        return withAncestors(folder).map(Folder::role).anyMatch(role -> role != null && role.discards());
    }

    /** The folder with that role, or one within it. */
    public boolean isWithin(Folder folder, FolderRole role) {
        return withAncestors(folder).anyMatch(above -> above.role() == role);
    }

    /** The folders below it, whether or not tools may know of them. */
    public List<Folder> descendantsOf(Folder folder) {
        return where(other ->
                other.accountId().equals(folder.accountId()) && other.path().startsWith(folder.path() + "/"));
    }

    /** Finds a folder that tools may see. If two differ only in case, the exact spelling decides. */
    public Optional<Folder> shown(String name) {
        return find(name, Folder::isShown);
    }

    public Optional<Folder> find(String name, Predicate<Folder> condition) {
        return folders.stream()
                .filter(folder -> folder.isNamed(name) && condition.test(folder))
                .min(Comparator.comparing(folder -> !folder.path().equals(name)));
    }

    /** The folder that has a role, whether or not tools may know of it. */
    public Optional<Folder> withRole(FolderRole role) {
        return folders.stream()
                .filter(folder -> folder.isSelectable() && folder.role() == role)
                .findFirst();
    }

    /** Finds any folder, for an operator. If two differ only in case, the exact spelling decides. */
    public Folder named(String name) {
        return find(name, folder -> true)
                .orElseThrow(() -> Refusal.invalidArgument("No such folder. "
                        + Texts.abbreviated(SpellingHints.hint(name, Lists.transform(folders, Folder::path)), 300)));
    }

    public Optional<Folder> withId(long id) {
        return folders.stream().filter(folder -> folder.id() == id).findAny();
    }

    /** Whether every mirrored folder is complete. */
    public boolean isComplete() {
        return where(Folder::isMirrored).stream().allMatch(Folder::isComplete);
    }
}
