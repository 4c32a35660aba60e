package org.mailfathom.mail.accounts;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mailfathom.mail.MailApp;
import org.mailfathom.mail.config.MailServerSettings;
import org.mailfathom.platform.core.Texts;
import org.mailfathom.platform.database.DiskSpace;
import org.mailfathom.platform.database.Transaction;

/** What is stored about one configured account. */
@Entity
@Table(name = "account")
public class Account {
    @Id
    private String id;

    @Column(name = "member_name")
    private String member;

    private @Nullable String login;

    /** Counted up by SQL, under the row's lock. */
    @Column(updatable = false)
    private long revision;

    private @Nullable String problems;

    @Column(name = "local_only")
    private boolean local;

    private boolean imported;

    @SuppressWarnings("UnusedVariable") // read by JPQL
    private boolean erased;

    /** The newest parser that all its mail has been given to, or is being given to. */
    @SuppressWarnings("UnusedVariable") // read by JPQL
    private int parser;

    @SuppressWarnings("UnusedVariable") // read by SQL, in AccountNameRegistry
    private @Nullable String address;

    @SuppressWarnings("UnusedVariable") // read by SQL, in AccountNameRegistry
    private @Nullable String mailbox;

    protected Account() {}

    public static Account find(Transaction transaction, String id) {
        return transaction.entities().find(Account.class, id);
    }

    /** The accounts that were last a member's, and have not been erased. */
    public static List<String> unerasedIdsOf(Transaction transaction, String member) {
        return transaction
                .entities()
                .createQuery(
                        "select a.id from Account a where a.member = :member and a.erased = false order by a.id",
                        String.class)
                .setParameter("member", member)
                .getResultList();
    }

    public static List<Account> withOlderParser(Transaction transaction) {
        return transaction
                .entities()
                .createQuery("select a from Account a where a.parser < :current and a.erased = false", Account.class)
                .setParameter("current", MailApp.PARSER_VERSION)
                .getResultList();
    }

    public void useCurrentParser() {
        parser = MailApp.PARSER_VERSION;
    }

    /** Keeps nothing but its id, its member and its revision, which the index has followed. */
    public void erase() {
        erased = true;
        imported = false;
        address = null;
        mailbox = null;
        login = null;
        problems = null;
    }

    public String id() {
        return id;
    }

    public String member() {
        return member;
    }

    public long revision() {
        return revision;
    }

    public List<SyncProblem> problems() {
        return SyncProblem.read(problems);
    }

    /** With the one problem that cannot be stored. */
    public List<SyncProblem> problemsOn(DiskSpace disk) {
        return SyncProblem.withThoseOf(disk, problems());
    }

    public void report(List<SyncProblem> current) {
        problems = SyncProblem.stored(current);
    }

    /** Notes a successful login, and says whether the last one was to another mailbox. */
    public boolean recordLogin(MailServerSettings server) {
        String before = login;
        login = loginOf(server);
        return before != null && !before.equals(login);
    }

    static String loginOf(MailServerSettings server) {
        return Texts.caseless(server.username() + " at " + server.host());
    }

    public boolean isLocal() {
        return local;
    }

    public boolean hasUnfinishedImport() {
        return SyncProblem.showUnfinishedImport(problems());
    }

    public boolean holdsImportedMail() {
        return imported;
    }
}
