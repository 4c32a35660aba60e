package org.mailfathom.search;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermQuery;
import org.mailfathom.database.Database;
import org.mailfathom.imap.FolderRole;
import org.mailfathom.kernel.Component;
import org.mailfathom.kernel.Texts;
import org.mailfathom.mailbox.Folder;
import org.mailfathom.mailbox.FolderTree;

/** What the mail of some accounts shows of whom their owner knows. */
@Component
public final class Acquaintance {
    private final Database database;
    private final MailIndex index;

    @Inject
    public Acquaintance(Database database, MailIndex index) {
        this.database = database;
        this.index = index;
    }

    /** Takes an address or an {@code @domain}. Only Sent counts: anybody can put the owner into a From. */
    public boolean hasWrittenTo(List<String> accountIds, String recipient) {
        var either = new BooleanQuery.Builder();
        for (EmailDocument.Party party : List.of(EmailDocument.Party.TO, EmailDocument.Party.CC)) {
            either.add(
                    new TermQuery(new Term(party.addresses(), Texts.caseless(recipient))), BooleanClause.Occur.SHOULD);
        }
        return count(either.build(), treeOf(accountIds).where(folder -> folder.role() == FolderRole.SENT)) > 0;
    }

    /** How many mails have come from a domain, outside junk and trash. */
    public int mailsFrom(List<String> accountIds, String domain) {
        FolderTree tree = treeOf(accountIds);
        return count(
                new TermQuery(new Term(EmailDocument.Party.FROM.addresses(), "@" + domain)),
                tree.where(folder -> !tree.discards(folder)));
    }

    /** The domains that pass a test, of all that these accounts' mail names, and perhaps others'. The methods above say whose they are. */
    public Set<String> domains(List<String> accountIds, Predicate<String> test) {
        return index.read(view -> {
            Set<String> found = new TreeSet<>();
            for (EmailDocument.Party party : EmailDocument.Party.values()) {
                view.domainsIn(party.addresses(), accountIds).stream()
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
        return index.read(view -> view.count(IndexQuery.both(query, StandingQuery.inFolders(folders))));
    }
}
