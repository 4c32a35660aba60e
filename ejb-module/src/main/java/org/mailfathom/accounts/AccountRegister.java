package org.mailfathom.accounts;

import jakarta.inject.Inject;
import java.util.Set;
import org.mailfathom.config.AccountSettings;
import org.mailfathom.config.Settings;
import org.mailfathom.database.Database;
import org.mailfathom.database.Transaction;
import org.mailfathom.kernel.Component;

/** Gives each configured member and account its row. One that leaves the configuration keeps its row and its mail. */
@Component
public final class AccountRegister {
    private final Settings settings;
    private final Database database;

    @Inject
    public AccountRegister(Settings settings, Database database) {
        this.settings = settings;
        this.database = database;
    }

    public void update() {
        database.run(transaction -> {
            Set<String> known = Set.copyOf(transaction.list("select name from member", row -> row.getString(1)));
            transaction.batch(
                    "insert into member (name) values (?)",
                    settings.members().stream()
                            .filter(member -> !known.contains(member.name()))
                            .toList(),
                    member -> Transaction.values(member.name()));
            for (AccountSettings configured : settings.accounts()) {
                Account account = transaction.entities().find(Account.class, configured.id());
                if (account == null) {
                    transaction.entities().persist(new Account(configured.id(), configured.member()));
                } else {
                    account.belongTo(configured.member());
                }
            }
        });
    }
}
