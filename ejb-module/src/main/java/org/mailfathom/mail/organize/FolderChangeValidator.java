package org.mailfathom.mail.organize;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.text.Normalizer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.mailfathom.mail.config.AccountSettings;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderExposureRules;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.mail.imap.RemoteFolder;
import org.mailfathom.mail.organize.FolderChange.Verb;
import org.mailfathom.platform.core.Refusal;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.core.UntrustedTextCleaner;

/** Checks which folders a tool may make, rename and delete. Its refusals do not tell a hidden or excluded folder from a special one. */
record FolderChangeValidator(AccountSettings account, FolderTree tree) {
    static final int MAX_PATH_LENGTH = 250;
    private static final int MAX_DEPTH = 10;

    /** Normalizes and checks a path. Levels are separated by "/", and spaces around each are dropped. */
    static String pathOf(String argument, String typed) {
        List<String> levels = Splitter.on('/')
                .trimResults()
                .splitToList(CharMatcher.is('/').trimFrom(Normalizer.normalize(typed.strip(), Normalizer.Form.NFC)));
        String path = String.join("/", levels);
        if (path.length() > MAX_PATH_LENGTH || levels.size() > MAX_DEPTH) {
            throw Refusal.invalidArgument(
                    argument + " takes up to " + MAX_PATH_LENGTH + " characters, in up to " + MAX_DEPTH + " levels.");
        }
        // * and % are LIST's wildcards; ~ and # lead into other namespaces (RFC 9051 §5.1).
        if (!UntrustedTextCleaner.line(path).equals(path)
                || path.matches("(?is)role:.*|[~#].*|.*[*%\\\\].*")
                || levels.stream().anyMatch(level -> level.matches("\\.*"))) {
            throw Refusal.invalidArgument(
                    argument
                            + " must be a path such as Clients/North: no level that is empty or only dots, no control character, none of * % \\, and no ~, # or role: at its start.");
        }
        return path;
    }

    /** Also finds a parent of a shown folder that holds no mail itself, since the path has revealed it. */
    Folder existing(String name) {
        return tree.shown(name)
                .or(() -> tree.find(
                        name,
                        folder -> folder.exposure() == Folder.Exposure.SHOWN
                                && tree.descendantsOf(folder).stream().anyMatch(Folder::isShown)))
                .orElseThrow(() -> tree.find(name, Folder::isReadable).isPresent()
                        ? conflict(
                                "The mail server has deleted that folder. It goes once its mail has been deleted from the mirror.")
                        : Refusal.notFound("No such folder. Use a path from list_accounts."));
    }

    /** Finds the nearest existing folder above a path. */
    Optional<Folder> parentOf(String path) {
        return FolderTree.pathAndParents(path).stream()
                .skip(1)
                .flatMap(
                        above -> tree.find(above, folder -> !folder.remoteName().isEmpty()).stream())
                .findFirst();
    }

    void check(FolderChange change) {
        if (change.verb() != Verb.CREATE) {
            Folder folder = tree.withId(change.folderId())
                    .filter(found -> found.path().equals(change.path()))
                    .orElseThrow(() -> conflict("That folder has been renamed or deleted."));
            List<Folder> below = tree.descendantsOf(folder).stream()
                    .filter(one -> !(one.isDeletedOnServer() && one.isReadable()))
                    .toList();
            if (Stream.concat(Stream.of(folder), below.stream())
                    .anyMatch(one -> one.role() != null || one.exposure() != Folder.Exposure.SHOWN)) {
                throw conflict("That folder is special, or holds a special one, and cannot be renamed or deleted.");
            }
            if (change.verb() == Verb.DELETE && !below.isEmpty()) {
                throw conflict("That folder has folders within it. Delete or rename those first.");
            }
            if (change.verb() == Verb.RENAME) {
                checkRename(folder, below, change.newPath());
            }
        }
        if (change.verb() != Verb.DELETE) {
            checkFree(change.newPath(), change.folderId());
        }
    }

    private void checkRename(Folder folder, List<Folder> below, String newPath) {
        if (Texts.caseless(newPath).startsWith(Texts.caseless(folder.path()) + "/") || newPath.equals(folder.path())) {
            throw Refusal.invalidArgument("newName is the folder itself, or lies within it.");
        }
        // Otherwise a rename could throw away any number of mails with no review.
        if (FolderRole.ofPath(newPath).isPresent()
                || (parentOf(newPath).filter(tree::isJunkOrTrash).isPresent() && !tree.isJunkOrTrash(folder))) {
            throw conflict(
                    "A folder cannot be given a special one's name, or be put into junk or trash. Move its mail instead.");
        }
        // Deleted mail of a hidden or excluded folder is out of sight only while it lies in junk or trash.
        boolean restricts =
                !account.hiddenFolders().isEmpty() || !account.excludedFolders().isEmpty();
        if (restricts
                && tree.isJunkOrTrash(folder)
                && parentOf(newPath).filter(tree::isJunkOrTrash).isEmpty()) {
            throw conflict("That folder cannot be taken out of junk or trash. Move its mail instead.");
        }
        below.forEach(child ->
                checkFree(newPath + child.path().substring(folder.path().length()), child.id()));
    }

    private void checkFree(String path, long ownId) {
        var fresh = new Folder(
                account.id(),
                new RemoteFolder(path, path, FolderRole.ofPath(path).orElse(null), true));
        var rules = new FolderExposureRules(
                account,
                FolderTree.of(
                        Stream.concat(tree.all().stream(), Stream.of(fresh)).toList()));
        if (rules.exposureOf(fresh) != Folder.Exposure.SHOWN) {
            throw conflict("That name cannot be used. Choose another.");
        }
        if (tree.find(
                        path,
                        folder ->
                                folder.id() != ownId && (folder.isSelectable() || (ownId != 0 && !folder.isReadable())))
                .isPresent()) {
            throw conflict("There is a folder of that name already.");
        }
    }

    private static Refusal conflict(String advice) {
        return Refusal.of(Refusal.Code.CONFLICT, advice);
    }
}
