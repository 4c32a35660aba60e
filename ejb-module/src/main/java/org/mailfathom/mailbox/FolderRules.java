package org.mailfathom.mailbox;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.stream.Stream;
import org.mailfathom.accounts.Problem;
import org.mailfathom.config.AccountSettings;
import org.mailfathom.imap.RemoteFolder;
import org.mailfathom.kernel.Spelling;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mailbox.Folder.Exposure;

/** An account's {@code exclude} and {@code hidden}, held against its folders. A name covers all below it. */
public record FolderRules(AccountSettings account, FolderTree tree) {

    /** Hidden wins over excluded too: only mail that is mirrored can be hidden in its other folders. */
    public Exposure exposureOf(Folder folder) {
        if (account.hiddenFolders().stream().anyMatch(name -> covers(name, folder))) {
            return Exposure.HIDDEN;
        }
        return isExcludedByName(folder) || holdsNoMail(folder) ? Exposure.EXCLUDED : Exposure.SHOWN;
    }

    public boolean isExcludedByName(Folder folder) {
        return account.excludedFolders().stream().anyMatch(name -> covers(name, folder));
    }

    private boolean holdsNoMail(Folder folder) {
        return tree.lineOf(folder).anyMatch(above -> above.kind() == RemoteFolder.Kind.NOT_MAIL)
                && account.includedFolders().stream().noneMatch(name -> covers(name, folder));
    }

    public List<String> namesCovering(Folder folder) {
        return names().filter(name -> covers(name, folder)).toList();
    }

    /** Most likely misspelled, so that the folder which was meant lies open. */
    public List<String> namesCoveringNothing() {
        return Stream.concat(names(), account.includedFolders().stream())
                .filter(name -> tree.all().stream().noneMatch(folder -> covers(name, folder)))
                .toList();
    }

    public Problem problemWith(String unmatched) {
        String hint =
                Spelling.hint(unmatched, tree.all().stream().map(Folder::path).toList());
        return new Problem(
                Problem.Kind.CONFIGURATION,
                "\"" + unmatched + "\" under folders matches no folder. " + Texts.abbreviated(hint, 300));
    }

    private Stream<String> names() {
        return Stream.concat(account.excludedFolders().stream(), account.hiddenFolders().stream())
                .distinct();
    }

    private boolean covers(String name, Folder folder) {
        String path = Texts.caseless(CharMatcher.is('/').trimFrom(name));
        // A parent need not be listed, so its path is looked for too.
        return FolderTree.upwards(Texts.caseless(folder.path())).contains(path)
                || tree.lineOf(folder)
                        .anyMatch(above -> above.isNamed(name)
                                || above.followedNames().stream().anyMatch(name::equalsIgnoreCase));
    }
}
