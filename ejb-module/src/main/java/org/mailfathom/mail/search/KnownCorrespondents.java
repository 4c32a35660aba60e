package org.mailfathom.mail.search;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.lucene.search.Query;
import org.mailfathom.mail.folders.Folder;
import org.mailfathom.mail.folders.FolderTree;
import org.mailfathom.mail.imap.FolderRole;
import org.mailfathom.platform.core.Component;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.Database;
import org.mailfathom.platform.search.index.IndexQueries;

/** Tells from the mail of some accounts whom their owner has written to or heard from. */
@Component
public final class KnownCorrespondents {
    @Inject
    Database database;

    @Inject
    MailIndexer indexer;

    /** Takes an address or an {@code @domain}. Only Sent counts: anybody can put the owner into a From. */
    public boolean hasWrittenTo(List<String> accountIds, String recipient) {
        Query either =
                IndexQueries.anyOf(Stream.of(EmailDocument.Party.TO, EmailDocument.Party.CC, EmailDocument.Party.BCC)
                        .map(party -> IndexQueries.term(party.addresses(), Texts.addressKey(recipient)))
                        .toList());
        return count(either, treeOf(accountIds).where(folder -> folder.role() == FolderRole.SENT)) > 0;
    }

    /** How many mails have come from a domain, outside junk and trash. */
    public int mailsFrom(List<String> accountIds, String domain) {
        FolderTree tree = treeOf(accountIds);
        return count(
                IndexQueries.term(EmailDocument.Party.FROM.addresses(), "@" + domain),
                tree.where(folder -> !tree.isJunkOrTrash(folder)));
    }

    /** The domains in these accounts' mail that pass a test. It may include other accounts' too, so check each with the methods above. */
    public Set<String> domains(List<String> accountIds, Predicate<String> test) {
        return indexer.index().read(reader -> {
            Set<String> found = new TreeSet<>();
            for (EmailDocument.Party party : EmailDocument.Party.values()) {
                reader.valuesWithPrefix(party.addresses(), "@", IndexQueries.inPartitions(accountIds)).stream()
                        .map(value -> value.substring(1))
                        .filter(test)
                        .forEach(found::add);
            }
            return found;
        });
    }

    private FolderTree treeOf(List<String> accountIds) {
        return database.call(transaction -> FolderTree.of(transaction, accountIds));
    }

    private int count(Query query, List<Folder> folders) {
        return indexer.index()
                .read(reader -> reader.count(IndexQueries.both(query, EmailDocumentState.inFolders(folders))));
    }
}
